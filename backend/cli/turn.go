package cli

import (
	"context"
	"fmt"
	"iter"
	"math"
	"strings"

	"sidenote/backend/conversation"
	"sidenote/backend/events"
	"sidenote/backend/workspace"
)

// conversationFlags are shared by the commands that run turns.
type conversationFlags struct {
	Mode         string   `enum:"ask,edit,auto,plan" default:"ask" help:"What runs unasked: ask (reading), edit (also writes to notes), auto (also sandboxed commands) or plan (reading, until a plan is approved)."`
	Allow        []string `placeholder:"GRANT" sep:"none" help:"Let this run unasked: a tool such as Bash, command:PREFIX, domain:HOST, edit:FOLDER, or read:FOLDER outside the vault. May be repeated."`
	Conversation string   `placeholder:"ID" help:"Go on with this conversation."`
}

type agentFlags struct {
	conversationFlags `embed:""`
	Model             string `help:"The model, as Claude Code names it."`
	NoSandbox         bool   `help:"Run commands without the sandbox. They still ask, unless --allow covers them."`
}

func (f agentFlags) newConfig() conversationConfig {
	return conversationConfig{
		flags: f.conversationFlags,
		kind:  events.KindAgent,
		setup: conversation.Setup{Model: f.Model, NoSandbox: f.NoSandbox},
	}
}

// conversationConfig selects and configures the conversation of a command.
type conversationConfig struct {
	flags   conversationFlags
	kind    events.Kind
	setup   conversation.Setup // its Mode and Allow are taken from flags
	options workspace.Options
}

// withConversation keeps the conversation that config names, or a new one, open while fn runs.
func (inv *invocation) withConversation(config conversationConfig, fn func(*conversation.Conversation) error) error {
	id := config.flags.Conversation
	config.setup.Mode = conversation.Mode(config.flags.Mode)
	return inv.withWorkspace(config.options, func(w *workspace.Workspace) (err error) {
		config.setup.Allow, err = resolveAllowFlags(context.Background(), w, config.flags.Allow)
		if err != nil {
			return err
		}
		var conv *conversation.Conversation
		if id == "" {
			conv, err = w.Conversations.Create(config.kind, config.setup)
		} else {
			conv, err = w.Conversations.Open(id, config.setup)
		}
		if err != nil {
			return err
		}
		if actualKind := conv.State().Kind; actualKind != config.kind {
			return usageError{fmt.Errorf("%s is a conversation of the kind %q, not %q", id, actualKind, config.kind)}
		}
		return fn(conv)
	})
}

// runTurn sends message, prints the turn's events, and returns the turn's error.
func (inv *invocation) runTurn(
	ctx context.Context, conv *conversation.Conversation, message conversation.Message,
) error {
	position, _, _ := conv.Log().State()
	if err := conv.Send(ctx, message); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, conv.Cancel)()
	printEvent := inv.newEventPrinter()
	approver := inv.newApprover()
	for event, err := range tailLog(conv.Log(), position) {
		if err == nil {
			err = printEvent(event)
		}
		if err != nil {
			return err
		}
		switch body := event.Body.(type) {
		case events.Ask:
			// Calling approver from this loop keeps its prompt in order with the printed events.
			_ = conv.Answer(approver.Approve(ctx, body)) // fails only if a cancellation has answered first
		case events.Done:
			return getTurnError(body)
		}
	}
	return nil
}

// tailLog yields the events of log from position on, as they are appended, until log closes.
func tailLog(log *events.Log, position int) iter.Seq2[events.Event, error] {
	return func(yield func(events.Event, error) bool) {
		for log.Wait(context.Background(), position) == nil {
			batch, err := log.Read(position, math.MaxInt)
			if err != nil {
				yield(events.Event{}, err)
				return
			}
			position += len(batch)
			for _, event := range batch {
				if !yield(event, nil) {
					return
				}
			}
		}
	}
}

func getTurnError(done events.Done) error {
	switch {
	case done.Reason == events.Cancelled:
		return context.Canceled
	case done.Error == nil:
		return nil
	case done.Error.Raw != "":
		return fmt.Errorf("%w\n--- raw ---\n%s", done.Error, strings.TrimSpace(done.Error.Raw))
	default:
		return done.Error
	}
}
