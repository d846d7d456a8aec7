// Package agent defines the boundary between a conversation and the program or model that answers it.
//
// An adapter implements [Provider] and [Session]; the conversation implements [Host]. Permissions, journalling, review
// and the page see only this package's types, so they never know which agent runs. Features that only some adapters
// have are the small interfaces in optional.go.
package agent

import (
	"context"

	"sidenote/backend/errcode"
	"sidenote/backend/events"
)

// CodeSessionLost is the code of [ErrSessionLost].
const CodeSessionLost errcode.Code = "session_lost"

// ErrSessionLost means that the agent no longer has the session named in [SessionConfig.Resume]. The host then closes
// the session, starts one without Resume, and puts a summary of the log in the next message.
var ErrSessionLost = errcode.Errorf(CodeSessionLost, "the agent no longer has the session's transcript")

// Provider starts the sessions of one agent in one vault. It is safe for concurrent use.
type Provider interface {
	// Capabilities returns the same value at every call, and does no I/O.
	Capabilities() Capabilities

	// StartSession returns a session without waiting for it to be ready, and calls no model. ctx bounds only this
	// call: the session lives until Close. The host reports an error that is not an *events.Error as spawn_failed.
	StartSession(ctx context.Context, config SessionConfig) (Session, error)
}

// Session is one conversation's connection to an agent. The host never overlaps two calls of its methods.
type Session interface {
	// RunTurn sends message and reports what follows to host, up to the end of the answer. When it returns, the agent
	// can no longer change a file, every allowed call has had its FinishToolCall, and host is not used again.
	//
	// When ctx ends, RunTurn stops the agent and its commands and returns ctx's error. Any other error is
	// ErrSessionLost, before any event, or an *events.Error. With an error, the result still has the usage so far.
	RunTurn(ctx context.Context, message Message, host Host) (TurnResult, error)

	// Close ends the session and every process that it started, and waits for that. The host calls it once.
	Close() error
}

// Host is the conversation's side of one turn. It is safe for concurrent use.
type Host interface {
	// EmitEvent appends event to the log, in the order of the calls. A session emits Init, TextDelta, ThinkingDelta,
	// Retract, ToolStart, ToolInput, ToolDone and Notice; the host emits all others. The host completes a ToolInput
	// whose Kind is empty through the provider's [ToolCallParser], so that event needs only ID and Input.
	EmitEvent(event events.Body)

	// AuthorizeToolCall decides whether call may run, and may block until the user answers or ctx ends. Before it
	// allows a call, it journals the files that the call may change. The session calls it once for each call, after
	// that call's ToolStart and before the tool runs.
	AuthorizeToolCall(ctx context.Context, call ToolCall) Decision

	// FinishToolCall records the effects of an allowed call that has ended, or that will not run after all. It does
	// so even if ctx has ended. The host has already reported a returned error to the user.
	FinishToolCall(ctx context.Context, callID string, failed bool) error
}

// Capabilities describes what a provider supports.
type Capabilities struct {
	// DisplayName names the agent in notices, for example "Claude Code".
	DisplayName string
	// DefaultModel replaces an empty model in a new conversation's setup. Empty leaves the choice to the agent.
	DefaultModel string
	// GatesAllTools means that no tool changes a file before AuthorizeToolCall has allowed it. Without it, the host
	// journals each whole turn as one external write, so that undo also covers the changes that were not announced.
	GatesAllTools bool
	// CanResume means that the agent stores its sessions, and continues the one in SessionConfig.Resume.
	CanResume bool
	// CanFork means that the agent honours ResumePoint.ForkAnchor.
	CanFork bool
	// ReplaysHistory means that a new session rebuilds its context from SessionConfig.ReadHistory. A session that
	// neither resumes nor replays receives a summary of the earlier turns in its first message.
	ReplaysHistory bool
	// CanPlan means that the agent can propose a plan, which plan mode requires.
	CanPlan bool
	// PlanToolName is the tool with which the model proposes a plan, if it has one. A denial in plan mode names it.
	PlanToolName string
	// AcceptsImages means that a Part may hold an image or a PDF.
	AcceptsImages bool
}
