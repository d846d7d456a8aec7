package claudecli

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"sidenote/backend/agent"
	"sidenote/backend/agent/watchdog"
	"sidenote/backend/events"
	"sidenote/backend/sandbox"
)

// defaultIdleLimits times out just before the CLI would repeat its request, at 300 s.
var defaultIdleLimits = watchdog.Limits{Warning: 15 * time.Second, Timeout: 290 * time.Second}

// Session is one running CLI. It implements agent.Session, agent.InfoWaiter, agent.ReadMarker and
// agent.ServerLister.
type Session struct {
	*cliProcess
	install       Installation
	spec          launchSpec
	idleLimits    watchdog.Limits
	tempDirectory string
	tunnel        *mcpTunnel
	searches      searchExclusions
	wrapper       *shellWrapper // nil if commands cannot be confined
	wrapperErr    error         // why wrapper is nil, unless the launch uses no sandbox

	cancelStartup context.CancelFunc
	initialized   chan struct{} // closed when info and startErr are set
	info          cliInfo
	startErr      error

	turnLock         *semaphore.Weighted // held during start-up, and while a user message awaits its result line
	totalCostUSD     float64             // guarded by turnLock
	hasTurnRequested atomic.Bool         // once it is set, priming would only delay that turn
	isPlanning       atomic.Bool
	subscription     atomic.Pointer[subscription]
}

// subscription receives the output lines that follow one user message.
type subscription struct {
	lines chan *outputLine
	done  chan struct{}
}

// startSession starts the CLI, and initializes it in the background.
func (in Installation) startSession(spec launchSpec) (*Session, error) {
	spec.isMCPManaged = hasManagedMCP()
	s := &Session{
		install:     in,
		spec:        spec,
		idleLimits:  defaultIdleLimits,
		initialized: make(chan struct{}),
		turnLock:    semaphore.NewWeighted(1),
	}
	stdout, err := s.spawnProcess()
	if err != nil {
		removeTempDirectory(s.tempDirectory)
		return nil, s.newError(failure{code: events.SpawnFailed, reason: err.Error()})
	}
	s.turnLock.TryAcquire(1) // it succeeds, since s is not shared yet
	startup := s.subscribe()
	go s.readLines(stdout, s.dispatchLine)
	ctx, cancel := context.WithCancel(context.Background())
	s.cancelStartup = cancel
	go s.runStartup(ctx, startup)
	return s, nil
}

func (s *Session) spawnProcess() (stdout *os.File, err error) {
	s.tempDirectory, err = os.MkdirTemp("", "sidenote-")
	if err != nil {
		return nil, err
	}
	var shellPrefix string
	if s.spec.usesSandbox {
		s.wrapper, s.wrapperErr = s.install.newShellWrapper(s.tempDirectory)
	}
	if s.wrapper != nil {
		shellPrefix = s.wrapper.path
	}
	args, err := s.spec.buildArguments(s.tempDirectory, shellPrefix)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(s.install.Path, args...)
	cmd.Env = slices.Concat(s.install.Env.Without("CLAUDECODE", "ANTHROPIC_LOG"), commonEnv, s.spec.env)
	if shellPrefix != "" {
		cmd.Env = append(cmd.Env, shellPrefixVariable+"="+shellPrefix) // in case the CLI drops its settings
	}
	cmd.Dir = s.spec.directory
	if cmd.Dir == "" {
		cmd.Dir = filepath.Join(s.tempDirectory, "empty")
		if err := os.Mkdir(cmd.Dir, 0o700); err != nil {
			return nil, err
		}
	}
	s.cliProcess, stdout, err = startProcess(cmd)
	if s.wrapper != nil {
		s.wrapper.sandbox.SetEnv(cmd.Env) // it now has the process tree's tag
	}
	if err != nil || s.spec.server == nil {
		return stdout, err
	}
	s.tunnel = newMCPTunnel(s.cliProcess)
	if _, err := s.spec.server.Connect(context.Background(), s.tunnel, nil); err != nil {
		s.tree.Stop(0)
		stdout.Close()
		return nil, err
	}
	return stdout, nil
}

// newError returns f as an *events.Error, in the message format of this launch.
func (s *Session) newError(f failure) error {
	return &events.Error{
		Code: f.code, Message: s.spec.formatFailure(f), Status: f.httpStatus, ExitCode: f.exitCode, Raw: f.raw,
	}
}

// subscribe directs output lines to a new subscription. The caller holds turnLock.
func (s *Session) subscribe() *subscription {
	sub := &subscription{lines: make(chan *outputLine), done: make(chan struct{})}
	s.subscription.Store(sub)
	return sub
}

// unsubscribeAndUnlock ends sub, and releases turnLock.
func (s *Session) unsubscribeAndUnlock(sub *subscription) {
	close(sub.done)
	s.turnLock.Release(1)
}

func (s *Session) dispatchLine(line *outputLine) {
	if line.Request.Subtype == "mcp_message" && s.tunnel != nil {
		s.tunnel.deliverMessage(line.RequestID, line.Request.Message)
		return
	}
	if line.Type == "system" && line.PermissionMode != "" {
		s.isPlanning.Store(line.PermissionMode == "plan")
	}
	sub := s.subscription.Load()
	select {
	case sub.lines <- line:
	case <-sub.done:
		s.rejectIfRequest(line)
	}
}

// rejectIfRequest fails a control request that belongs to no turn, which blocks its tool.
func (s *Session) rejectIfRequest(line *outputLine) {
	if line.Type == "control_request" {
		s.sendError(line.RequestID, "no turn is running")
	}
}

// WaitForInfo implements agent.InfoWaiter.
func (s *Session) WaitForInfo(ctx context.Context) (agent.SessionInfo, error) {
	select {
	case <-s.initialized:
		return agent.SessionInfo{
			Version: s.info.Version, Credential: s.info.getCredential(),
			Models: s.info.Models, Commands: s.info.Commands,
		}, s.startErr
	case <-ctx.Done():
		return agent.SessionInfo{}, ctx.Err()
	}
}

// IsAlive reports whether the CLI is still running.
func (s *Session) IsAlive() bool {
	select {
	case <-s.tree.Done():
		return false
	default:
		return true
	}
}

// ListServers implements agent.ServerLister.
func (s *Session) ListServers(ctx context.Context) ([]agent.ServerStatus, error) {
	if _, err := s.WaitForInfo(ctx); err != nil {
		return nil, err
	}
	var result mcpStatusResult
	err := s.roundTrip(ctx, hostRequest{Subtype: "mcp_status"}, &result)
	return result.Servers, err
}

// MarkRead implements agent.ReadMarker, so that an Edit of the file needs no Read first.
func (s *Session) MarkRead(absolutePath string) {
	info, err := os.Stat(absolutePath)
	if err != nil {
		return // the CLI then requires a Read, which reports the error
	}
	modTimeMS := info.ModTime().UnixMilli()
	s.sendRequest(hostRequest{Subtype: "seed_read_state", Path: absolutePath, ModTimeMS: &modTimeMS})
}

// Terminate ends the CLI, with SIGTERM first. The caller must still call Close.
func (s *Session) Terminate() { s.tree.Stop(time.Second) }

// Close ends the CLI and its descendants, and waits for that. It logs a failure to remove files, and returns nil.
func (s *Session) Close() error {
	s.cancelStartup()
	select {
	case <-s.initialized:
		s.closeStdin() // the CLI then saves its transcript and exits
		s.waitOrTerminate(time.Second)
	default:
		s.tree.Stop(0)
	}
	<-s.exited
	<-s.initialized // start-up may have a process of its own
	removeTempDirectory(s.tempDirectory)
	if s.spec.newSessionID != "" && !s.hasTurnRequested.Load() {
		s.removeTranscript()
	}
	return nil
}

// removeTranscript deletes the transcript of a session that was only primed, which `claude --resume` would list.
func (s *Session) removeTranscript() {
	pattern := filepath.Join(s.install.getConfigDirectory(), "projects", "*", s.spec.newSessionID+".jsonl")
	transcripts, _ := filepath.Glob(pattern) // a directory name that is no valid pattern leaves an empty transcript
	for _, transcript := range transcripts {
		if err := os.Remove(transcript); err != nil {
			slog.Warn("remove the transcript of an unused session", "err", err)
		}
	}
}

func removeTempDirectory(directory string) {
	if err := sandbox.RemoveDirectory(directory); err != nil {
		slog.Warn("remove the CLI's temporary directory", "err", err)
	}
}
