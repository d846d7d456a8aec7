package conversation

import (
	"context"
	"sync"
	"sync/atomic"

	"sidenote/backend/agent"
	"sidenote/backend/events"
	"sidenote/backend/permission"
	"sidenote/backend/vault"
)

// turn is one message and all that follows it. It is the session's agent.Host.
type turn struct {
	conversation *Conversation
	vault        *vault.Vault
	vaultTurn    *vault.Turn // nil in a chat without tools, which must not load the vault
	writer       *eventWriter
	approver     *permission.Interactive

	number  int
	message Message
	setup   Setup // as it was when the turn began
	ctx     context.Context
	cancel  context.CancelFunc

	askCount atomic.Int64
	commands commandGate

	mu               sync.Mutex
	toolNames        map[string]string      // by call ID
	runningCalls     map[string]runningCall // by call ID
	pendingApprovals map[string]approval    // by Ask.ID
}

// runningCall is an allowed call whose effects are still to be recorded.
type runningCall struct {
	name   string
	finish finishFunc
}

// newTurn logs the prompt of message, and returns its turn. c.mu is held.
func newTurn(c *Conversation, message Message) *turn {
	t := &turn{
		conversation:     c,
		vault:            c.manager.vault,
		writer:           &eventWriter{log: c.log},
		message:          message,
		setup:            c.state.Setup,
		toolNames:        map[string]string{},
		runningCalls:     map[string]runningCall{},
		pendingApprovals: map[string]approval{},
	}
	t.ctx, t.cancel = context.WithCancel(c.ctx)
	t.approver = &permission.Interactive{
		Publish: func(body events.Body) {
			t.writer.emitEvent(body)
			c.manager.changes.Notify() // State.Asking has changed
		},
	}
	t.writer.emitEvent(c.newPrompt(message))
	for _, err := range message.attachErrors {
		t.writer.emitNotice("not_sent", "An attachment was left out: %v", err)
	}
	_, t.number, _ = c.log.State()
	if t.number == 1 && len(c.state.Grants) > 0 { // a log has no event before its first Prompt
		t.writer.emitEvent(newAllowedEvent(c.state.Grants))
	}
	if c.hasTools(t.setup) {
		t.vaultTurn = t.vault.BeginTurn(c.ID(), t.number)
	}
	return t
}

// newPrompt returns the event that opens a turn for message. c.mu is held.
func (c *Conversation) newPrompt(message Message) events.Prompt {
	setup := c.state.Setup
	return events.Prompt{
		V:       events.Version,
		Text:    message.Text,
		Context: append([]events.Context{}, message.Context...),
		Command: message.Command,
		Kind:    c.kind,
		Agent:   c.agentName,
		Model:   setup.Model,
		Effort:  setup.Effort,
		System:  setup.System,
		Mode:    string(setup.Mode),
	}
}

// EmitEvent implements agent.Host.
func (t *turn) EmitEvent(body events.Body) {
	switch event := body.(type) {
	case events.ToolStart:
		t.mu.Lock()
		t.toolNames[event.ID] = event.Name
		t.mu.Unlock()
	case events.ToolInput:
		if event.Kind == "" {
			t.mu.Lock()
			name := t.toolNames[event.ID]
			t.mu.Unlock()
			description := describeCall(t.vault, t.conversation.parseToolCall(name, event.Input))
			event.Title = description.Title
			event.Kind = description.Kind
			event.Paths = description.Paths
			event.Diff = description.Diff
			body = event
		}
	case events.Notice:
		if event.Code == "compacted" {
			t.conversation.reads.clear()
		}
	}
	t.writer.emitEvent(body)
}

// AuthorizeToolCall implements agent.Host. It obtains the approval, and then journals the call.
func (t *turn) AuthorizeToolCall(ctx context.Context, call agent.ToolCall) agent.Decision {
	approved, err := t.approveCall(ctx, call)
	if err != nil {
		return agent.Decision{Reason: err.Error()}
	}
	finish, err := t.journalCall(ctx, approved)
	if err != nil {
		return agent.Decision{Reason: err.Error()}
	}
	if finish != nil {
		t.mu.Lock()
		t.runningCalls[call.ID] = runningCall{name: call.Name, finish: finish}
		t.mu.Unlock()
	}
	return approved.decision
}

// FinishToolCall implements agent.Host.
func (t *turn) FinishToolCall(_ context.Context, callID string, failed bool) error {
	t.mu.Lock()
	call, found := t.runningCalls[callID]
	delete(t.runningCalls, callID)
	t.mu.Unlock()
	if !found {
		return nil
	}
	err := call.finish(failed)
	if err != nil {
		t.writer.emitNotice("vault_error", "The vault could not be read after %s: %v", call.name, err)
	}
	return err
}

// emitOutcome emits every event that precedes Done, given what RunTurn returned, and returns the Done.
func (t *turn) emitOutcome(result agent.TurnResult, err error) events.Done {
	done := events.Done{Reason: events.Completed, Anchor: result.Anchor}
	switch {
	case err != nil && t.ctx.Err() != nil:
		done.Reason = events.Cancelled
	case err != nil:
		done.Reason = events.Failed
		done.Error = toEventError(err)
	}
	t.cancel()
	t.writer.closePendingCalls()
	if err == nil {
		t.writer.emitEvent(result.Result)
	} else if result.Usage != (events.Usage{}) {
		done.TokenCost = &result.TokenCost
	}
	if t.vaultTurn != nil {
		t.writer.emitChanges(t.vaultTurn.End(context.WithoutCancel(t.ctx)))
	}
	return done
}
