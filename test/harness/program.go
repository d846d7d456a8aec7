package harness

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"sidenote/backend/events"
)

// Command returns a command that runs the windowless build with args, in h.
func (h Home) Command(t testing.TB, args ...string) *exec.Cmd {
	cmd := exec.Command(BuildCLI(t), args...)
	cmd.Env = h.Env
	cmd.Dir = h.Dir
	if h.userID != 0 {
		setCommandUser(cmd, h.userID)
	}
	return cmd
}

// Output is the result of a finished command.
type Output struct {
	Stdout, Stderr string
	Code           int
}

// Run runs the windowless build with args and stdin, and waits for it to exit.
func (h Home) Run(t testing.TB, stdin string, args ...string) Output {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := h.Command(t, args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return Output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// MustRun runs a command on vault, and fails the test unless its exit code is 0.
func (h Home) MustRun(t testing.TB, vault string, args ...string) Output {
	t.Helper()
	out := h.Run(t, "", append(args, "--vault", vault)...)
	if out.Code != 0 {
		t.Fatalf("%s: %+v", args, out)
	}
	return out
}

// ParseEvents parses the output of --json, and validates the order of the events.
func (o Output) ParseEvents(t testing.TB) (turn Turn) {
	t.Helper()
	for line := range strings.Lines(o.Stdout) {
		var e events.Event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatalf("%v in %q", err, line)
		}
		turn = append(turn, e)
	}
	if err := events.ValidateSequence(turn); err != nil || len(turn) == 0 {
		t.Fatalf("%v in the events:\n%s\n%s", err, o.Stdout, o.Stderr)
	}
	return turn
}

// Server is a running `sidenote serve`.
type Server struct {
	*Reader
	Cmd   *exec.Cmd
	Stdin io.WriteCloser

	mu     sync.Mutex
	stderr bytes.Buffer
}

// Serve starts `sidenote serve` on vault, and closes it in the test's cleanup.
func (h Home) Serve(t testing.TB, vault string, args ...string) *Server {
	t.Helper()
	s := &Server{Cmd: h.Command(t, append([]string{"serve", "--vault", vault}, args...)...)}
	eventStream := make(chan events.Event, 1024)
	s.Reader = &Reader{t: t, eventStream: eventStream, answer: s.Answer, stderr: s.Stderr}
	stdin, stdinErr := s.Cmd.StdinPipe()
	stdout, stdoutErr := s.Cmd.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr); err != nil {
		t.Fatal(err)
	}
	s.Stdin = stdin
	s.Cmd.Stderr = s
	if err := s.Cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(eventStream)
		scanner := bufio.NewScanner(stdout)
		scanner.Buffer(nil, 64<<20)
		for scanner.Scan() {
			var e events.Event
			if err := json.Unmarshal(scanner.Bytes(), &e); err != nil {
				t.Errorf("%v in %q", err, scanner.Text())
			}
			eventStream <- e
		}
	}()
	t.Cleanup(s.Close)
	return s
}

// Close stops any turn, and waits for the program to exit.
func (s *Server) Close() {
	s.Cancel()
	s.Stdin.Close()
	for range s.eventStream {
	}
	_ = s.Cmd.Wait() // a test may have killed it
}

func (s *Server) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stderr.Write(data)
}

// Stderr returns the program's stderr output so far.
func (s *Server) Stderr() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stderr.String()
}

// SendCommand writes command to the server's stdin as one JSON line.
func (s *Server) SendCommand(command map[string]any) {
	_ = json.NewEncoder(s.Stdin).Encode(command) // fails if a test has killed the server, which Next reports
}

func (s *Server) Send(text string) { s.SendCommand(map[string]any{"type": "Send", "text": text}) }
func (s *Server) Cancel()          { s.SendCommand(map[string]any{"type": "Cancel"}) }

func (s *Server) Answer(ask events.Ask, choice events.Choice) {
	s.SendCommand(map[string]any{"type": "Answer", "id": ask.ID, "choice": choice})
}

// RunTurn sends text, answers every approval with choice, and returns the turn's events.
func (s *Server) RunTurn(text string, choice events.Choice) Turn {
	s.t.Helper()
	s.Send(text)
	return s.FinishTurn(choice)
}
