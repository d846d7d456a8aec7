package conversation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"sidenote/backend/access"
	"sidenote/backend/events"
	"sidenote/backend/tools"
	"sidenote/backend/vault"
)

// MaxPromptBytes is the maximum size of a prompt.
const MaxPromptBytes = 2 << 20

// hiddenCloseDelay is how long a conversation that the window does not show stays open after a turn,
// so that the window sees the state in which the turn ended.
const hiddenCloseDelay = 30 * time.Second

// Conversation takes messages and answers, and appends what follows to its log. It is safe for concurrent use.
type Conversation struct {
	manager     *Manager
	log         *events.Log
	kind        events.Kind
	agentName   string // empty in a chat
	tools       *tools.Set
	runner      *sessionRunner
	reads       readTracker
	stateWriter stateWriter

	ctx       context.Context // ends when Close begins
	cancel    context.CancelFunc
	workers   sync.WaitGroup
	closeOnce sync.Once
	closed    chan struct{} // closed when Close has ended

	idleTimer   *time.Timer // calls markIdle
	hiddenTimer *time.Timer // calls closeIfHiddenAndIdle
	reconcileMu sync.Mutex  // held by reconcileSession

	mu          sync.Mutex
	state       State
	turn        *turn // nil between turns
	lastQueueID int
	lastUsed    time.Time // when a session was last requested; zero if none should run
	hidden      bool      // the window has reported that it does not show this conversation
}

func newConversation(m *Manager, log *events.Log, kind events.Kind, saved savedState) (*Conversation, error) {
	setup := saved.Setup
	provider, agentName, err := m.findProvider(kind, setup.Agent)
	if err != nil {
		return nil, err
	}
	if err := setup.Mode.Validate(); err != nil {
		return nil, err
	}
	c := &Conversation{manager: m, log: log, kind: kind, agentName: agentName, closed: make(chan struct{})}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.runner = newSessionRunner(c, provider)
	c.tools = tools.New(m.vault, tools.Options{
		Turn: c.getVaultTurn, Show: m.options.ShowNote, LoadFilter: m.options.LoadFilter, HostApproves: true,
	})
	setup.Model = cmp.Or(setup.Model, c.runner.capabilities.DefaultModel)
	if setup.Mode == ModePlan && !c.runner.capabilities.CanPlan {
		setup.Mode = ModeAsk
	}
	if setup.Mode == ModeAuto && kind == events.KindChat { // it has no shell, so the two modes are equivalent
		setup.Mode = ModeEdit
	}
	c.state = State{ID: log.ID(), Kind: kind, Title: readTitle(log), Setup: setup, Grants: readLoggedGrants(log)}
	for _, message := range saved.Queue {
		c.enqueueMessage(message)
	}
	m.recoverCrashedTurn(c.ctx, log)
	c.idleTimer = newStoppedTimer(c.markIdle)
	c.hiddenTimer = newStoppedTimer(c.closeIfHiddenAndIdle)
	return c, nil
}

func newStoppedTimer(callback func()) *time.Timer {
	timer := time.AfterFunc(time.Hour, callback)
	timer.Stop()
	return timer
}

func readTitle(log *events.Log) string {
	_, renamed := events.FindLast[events.Renamed](log)
	if renamed.Title != "" {
		return renamed.Title
	}
	firstEvents, _ := log.Read(0, 1) // the reader that shows the log reports an unreadable line
	for _, exchange := range events.GroupExchanges(firstEvents) {
		return events.FormatHeadline(exchange.Prompt.Text)
	}
	return ""
}

// ID returns the conversation's ID.
func (c *Conversation) ID() string { return c.log.ID() }

// Log returns the conversation's log, for reading.
func (c *Conversation) Log() *events.Log { return c.log }

// State returns a snapshot of the current state.
func (c *Conversation) State() State {
	c.mu.Lock()
	defer c.mu.Unlock()
	state := c.state
	state.Queue = slices.Clone(state.Queue)
	state.Running = c.turn != nil
	state.Asking = c.turn != nil && c.turn.approver.HasPending()
	return state
}

// updateState calls mutate with c.mu held, then notifies the waiters and stores the state.
func (c *Conversation) updateState(mutate func()) {
	c.mu.Lock()
	defer c.saveState()
	defer c.manager.changes.Notify()
	defer c.mu.Unlock()
	mutate()
}

// startWorker runs work in a goroutine that Close waits for. It does nothing once Close has begun.
func (c *Conversation) startWorker(work func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() == nil {
		c.workers.Go(work)
	}
}

// getTurn returns the running turn, or nil.
func (c *Conversation) getTurn() *turn {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.turn
}

func (c *Conversation) getVaultTurn() *vault.Turn {
	if t := c.getTurn(); t != nil {
		return t.vaultTurn
	}
	return nil
}

// Configure changes the setup. The mode applies at once, and the other fields from the next turn.
func (c *Conversation) Configure(setup Setup) error {
	if err := setup.Mode.Validate(); err != nil {
		return err
	}
	c.updateState(func() { c.state.Setup = setup })
	c.prewarmSession()
	return nil
}

// Send starts a turn, or queues message if one is running. After an error nothing was sent.
func (c *Conversation) Send(ctx context.Context, message Message) error {
	switch {
	case len(message.Text) > MaxPromptBytes:
		return fmt.Errorf("the prompt is over the limit of %d MiB; save the text as a note, and name that",
			MaxPromptBytes>>20)
	case strings.TrimSpace(message.Text) == "":
		return errors.New("the prompt is empty")
	}
	attachments := make([]events.Context, len(message.Context))
	for i, item := range message.Context {
		attachment, err := c.Attach(ctx, item)
		if err != nil {
			return err
		}
		attachments[i] = attachment
	}
	if message.OpenNote != "" {
		item, err := c.Attach(ctx, events.Context{Kind: events.ContextNote, Path: message.OpenNote})
		if err == nil {
			attachments = slices.Insert(attachments, 0, item)
		} else if !errors.Is(err, access.ErrRestricted) {
			return err
		}
	}
	return c.submitMessage(Message{Text: message.Text, Context: attachments, Command: message.Command})
}

func (c *Conversation) submitMessage(message Message) (err error) {
	c.updateState(func() {
		switch {
		case c.ctx.Err() != nil:
			err = errClosed
		case c.turn == nil:
			c.startTurn(message)
		default:
			c.enqueueMessage(message)
		}
	})
	return err
}

// startTurn runs a turn for message. c.mu is held, so a Cancel that follows a Send always finds the turn.
func (c *Conversation) startTurn(message Message) {
	c.idleTimer.Stop()
	c.state.Title = cmp.Or(c.state.Title, events.FormatHeadline(message.Text))
	t := newTurn(c, message)
	c.turn = t
	c.workers.Go(func() {
		result, err := c.runner.runTurn(t)
		c.finishTurn(t, t.emitOutcome(result, err))
		c.hiddenTimer.Reset(hiddenCloseDelay)
		c.prewarmSession()
	})
}

// Cancel stops the running turn, if any; its Done event reports when it has stopped. The queue continues.
func (c *Conversation) Cancel() {
	if t := c.getTurn(); t != nil {
		t.cancel()
	}
}

// Stop is Cancel that first empties the queue, and returns its messages.
func (c *Conversation) Stop() (unsent []Message) {
	c.updateState(func() {
		for _, queued := range c.state.Queue {
			unsent = append(unsent, queued.message)
		}
		c.state.Queue = nil
	})
	c.Cancel()
	return unsent
}

// setHidden records whether the window hides the conversation. It returns false if Close has begun.
func (c *Conversation) setHidden(hidden bool) (isOpen bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hidden = hidden
	return c.ctx.Err() == nil
}

func (c *Conversation) closeIfHiddenAndIdle() {
	c.mu.Lock()
	shouldClose := c.hidden && c.turn == nil
	if shouldClose {
		c.cancel() // under the lock, so that no turn starts after the check
	}
	c.mu.Unlock()
	if shouldClose {
		c.Close()
	}
}

// Close stops the turn, ends the session and releases the log. Every call waits for that.
func (c *Conversation) Close() {
	c.closeOnce.Do(func() {
		c.updateState(c.cancel)
		c.workers.Wait()
		c.idleTimer.Stop()
		c.hiddenTimer.Stop()
		c.runner.stopSession()
		c.stateWriter.close()
		logError("close conversation log", c.log.Close())
		c.manager.removeConversation(c)
		close(c.closed)
	})
}
