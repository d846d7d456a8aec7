package conversation

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"sidenote/backend/agent"
	"sidenote/backend/events"
	"sidenote/backend/vault"
)

// sessionRunner holds at most one session of a conversation's provider. It replaces the session when that has ended,
// or was started with another configuration.
type sessionRunner struct {
	conversation *Conversation
	provider     agent.Provider
	capabilities agent.Capabilities

	turnLock      *semaphore.Weighted // held during a start, a turn or a stop
	current       atomic.Pointer[activeSession]
	lostSessionID string // a session that the agent cannot resume; guarded by turnLock
}

// activeSession is a session and the configuration that it was started with.
type activeSession struct {
	agent.Session
	config       agent.SessionConfig
	needsSummary bool // it knows nothing of the earlier turns; guarded by turnLock
}

func newSessionRunner(c *Conversation, provider agent.Provider) *sessionRunner {
	return &sessionRunner{
		conversation: c, provider: provider, capabilities: provider.Capabilities(), turnLock: semaphore.NewWeighted(1),
	}
}

func (r *sessionRunner) buildConfig(setup Setup) agent.SessionConfig {
	c := r.conversation
	config := agent.SessionConfig{
		Model:        setup.Model,
		Effort:       setup.Effort,
		SystemPrompt: setup.System,
		KeepWarm:     c.manager.options.KeepWarm,
		NoSandbox:    setup.NoSandbox,
		ReadHistory:  func() ([]events.Event, error) { return c.log.Read(0, math.MaxInt) },
		BuildMessage: buildLoggedMessage,
	}
	if c.hasTools(setup) {
		config.Tools = c.tools
	}
	return config
}

func (c *Conversation) hasTools(setup Setup) bool { return c.kind == events.KindAgent || setup.Tools }

// ensureSession returns a session that suits setup. r.turnLock is held.
func (r *sessionRunner) ensureSession(ctx context.Context, setup Setup) (*activeSession, error) {
	config := r.buildConfig(setup)
	if session := r.current.Load(); session != nil {
		reusable, err := session.canReuse(ctx, config)
		if err != nil {
			return nil, err
		}
		if reusable {
			return session, nil
		}
		r.closeSession()
	}
	if r.capabilities.CanResume {
		config.Resume = r.findResumePoint()
	}
	startsEmpty := config.Resume.SessionID == "" && !r.capabilities.ReplaysHistory
	if startsEmpty {
		r.conversation.reads.clear()
	}
	started, err := r.provider.StartSession(ctx, config)
	if err != nil {
		return nil, err
	}
	_, lastInit := events.FindLast[events.Init](r.conversation.log)
	hadContext := lastInit.Session != "" || lastInit.Model != "" && !r.capabilities.CanResume
	session := &activeSession{Session: started, config: config, needsSummary: startsEmpty && hadContext}
	r.current.Store(session)
	return session, nil
}

func (s *activeSession) canReuse(ctx context.Context, config agent.SessionConfig) (bool, error) {
	if checker, ok := s.Session.(agent.ReuseChecker); ok {
		return checker.CanReuse(ctx, config)
	}
	return s.config.Model == config.Model && s.config.Effort == config.Effort &&
		s.config.SystemPrompt == config.SystemPrompt && s.config.Tools == config.Tools, nil
}

// findResumePoint returns where the agent's stored session continues, or the zero value if it cannot.
func (r *sessionRunner) findResumePoint() agent.ResumePoint {
	log := r.conversation.log
	initHeader, lastInit := events.FindLast[events.Init](log)
	if lastInit.Session == "" || lastInit.Session == r.lostSessionID {
		return agent.ResumePoint{}
	}
	point := agent.ResumePoint{SessionID: lastInit.Session, HadModel: hasRecentModelChoice(log)}
	forkHeader, _ := events.FindLast[events.Forked](log)
	if forkHeader.Seq <= initHeader.Seq {
		return point
	}
	for _, done := range events.Backward[events.Done](log) {
		if done.Anchor != "" && r.capabilities.CanFork {
			point.ForkAnchor = done.Anchor
			return point
		}
	}
	return agent.ResumePoint{}
}

// hasRecentModelChoice reports whether either of the last two prompts names a model: the last may be only starting.
func hasRecentModelChoice(log *events.Log) bool {
	promptCount := 0
	for _, prompt := range events.Backward[events.Prompt](log) {
		promptCount++
		if prompt.Model != "" || promptCount == 2 {
			return prompt.Model != ""
		}
	}
	return false
}

// discardIfLost closes session and returns true if err says that it could not resume. r.turnLock is held.
func (r *sessionRunner) discardIfLost(session *activeSession, err error) bool {
	if !errors.Is(err, agent.ErrSessionLost) || session.config.Resume.SessionID == "" {
		return false
	}
	r.lostSessionID = session.config.Resume.SessionID
	if r.current.Load() == session {
		r.closeSession()
	}
	return true
}

// closeSession closes the current session, if any. r.turnLock is held.
func (r *sessionRunner) closeSession() {
	if session := r.current.Swap(nil); session != nil {
		logError("close agent session", session.Close())
	}
}

// stopSession waits for any turn, then closes the session. The next turn starts another.
func (r *sessionRunner) stopSession() {
	_ = r.turnLock.Acquire(context.Background(), 1) // fails only if its context ends
	defer r.turnLock.Release(1)
	r.closeSession()
}

// prepareSession starts a session ahead of a turn, and publishes what is known of it as State.CLI.
func (r *sessionRunner) prepareSession(ctx context.Context) {
	c := r.conversation
	if r.turnLock.Acquire(ctx, 1) != nil {
		return
	}
	var info agent.SessionInfo
	session, err := r.ensureSession(ctx, c.State().Setup)
	if err == nil {
		if preparer, ok := session.Session.(agent.Preparer); ok {
			info, err = preparer.Prepare(ctx)
		}
	}
	r.turnLock.Release(1)
	if err == nil {
		if waiter, ok := session.Session.(agent.InfoWaiter); ok {
			info, err = waiter.WaitForInfo(ctx) // without the lock, so that a turn can start meanwhile
		}
	}
	if session != nil && errors.Is(err, agent.ErrSessionLost) {
		if r.turnLock.Acquire(ctx, 1) != nil {
			return
		}
		isLost := r.discardIfLost(session, err)
		r.turnLock.Release(1)
		if isLost {
			r.prepareSession(ctx)
			return
		}
	}
	if ctx.Err() != nil || r.current.Load() != session {
		return
	}
	cli := &CLI{
		Error: toEventError(err), Version: info.Version, Credential: info.Credential,
		Models: info.Models, Commands: info.Commands,
	}
	c.updateState(func() { c.state.CLI = cli })
}

// runTurn runs t to its end. Its error is that of t.ctx, or says why the turn failed.
func (r *sessionRunner) runTurn(t *turn) (agent.TurnResult, error) {
	t.reportPlaceholders()
	t.reportMissingPrivatePaths()
	if err := r.turnLock.Acquire(t.ctx, 1); err != nil {
		return agent.TurnResult{}, err
	}
	defer r.turnLock.Release(1)
	if r.capabilities.GatesAllTools || t.vaultTurn == nil {
		return r.runSessionTurn(t)
	}
	var result agent.TurnResult
	author := vault.Author{By: vault.ByAgent, Turn: t.vaultTurn, OnWait: t.reportWait}
	err := t.vault.RunExternalWrite(t.ctx, author, func(context.Context) (err error) {
		result, err = r.runSessionTurn(t)
		return err
	})
	return result, err
}

// runSessionTurn sends the message of t, again in a new session if the stored one is lost. r.turnLock is held.
func (r *sessionRunner) runSessionTurn(t *turn) (agent.TurnResult, error) {
	for {
		session, err := r.ensureSession(t.ctx, t.setup)
		if err != nil {
			return agent.TurnResult{}, err
		}
		result, err := session.RunTurn(t.ctx, t.buildMessage(session.needsSummary), t)
		wasDelivered := err == nil || result.Anchor != ""
		if wasDelivered {
			session.needsSummary = false
		}
		if !wasDelivered && !r.capabilities.ReplaysHistory || t.message.Command {
			r.conversation.reads.clear() // the model may lack the attachments, or /clear has removed them
		}
		if r.discardIfLost(session, err) {
			continue
		}
		_, checksReuse := session.Session.(agent.ReuseChecker)
		if err != nil && (!checksReuse || toEventError(err).Code == events.SignedOut) {
			r.closeSession() // only a new session picks up a new sign-in
		}
		return result, err
	}
}

// markRead tells the agent that the model has the text of the note at relativePath, so that it can edit it at once.
func (r *sessionRunner) markRead(relativePath string) {
	session := r.current.Load()
	if session == nil {
		return
	}
	if marker, ok := session.Session.(agent.ReadMarker); ok {
		marker.MarkRead(filepath.Join(r.conversation.manager.vault.Root(), relativePath))
	}
}

// toEventError converts err to the form that a Done event carries.
func toEventError(err error) *events.Error {
	if err == nil {
		return nil
	}
	if eventErr, ok := errors.AsType[*events.Error](err); ok {
		return eventErr
	}
	return &events.Error{Code: events.SpawnFailed, Message: err.Error()}
}
