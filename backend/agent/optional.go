package agent

import (
	"context"
	"encoding/json"

	"sidenote/backend/events"
)

// ToolCallParser is a Provider whose tool calls can be described from the log alone. The host uses it to complete
// ToolInput events, both new ones and those of logs that predate the fields kind and diff.
type ToolCallParser interface {
	// ParseToolCall describes the call with the name of a ToolStart and the input of a ToolInput. It does no I/O, and
	// accepts any input. It leaves empty the fields that only a running session knows, such as ID and Directory.
	ParseToolCall(name string, input json.RawMessage) ToolCall
}

// ToolResultParser is a Provider whose tools' output has a structure that the transcript shows.
type ToolResultParser interface {
	// ParseToolResult interprets the end of the call with name and input. It does no I/O, and accepts any input.
	ParseToolResult(name string, input json.RawMessage, done events.ToolDone) ToolResult
}

// Completer is a Provider that answers a single prompt outside any conversation, without tools.
type Completer interface {
	// Complete returns the whole answer of model. A refused or truncated answer is an error.
	Complete(ctx context.Context, model, systemPrompt, prompt string) (string, error)
}

// UserServerLister is a Provider whose user can configure MCP servers, which Sidenote's settings enable by name.
type UserServerLister interface {
	// ListUserServers returns the names of those servers, enabled or not.
	ListUserServers(ctx context.Context) ([]string, error)
}

// ReuseChecker is a Session that decides whether it can run another turn. The host reuses any other session until a
// turn returns an error, or the model, effort, system prompt or tools change.
type ReuseChecker interface {
	// CanReuse reports whether the session is alive, and equivalent to one started now with config. It ignores
	// config.Resume. After false the host closes the session; after an error it keeps it, and fails the turn.
	CanReuse(ctx context.Context, config SessionConfig) (bool, error)
}

// InfoWaiter is a Session that starts up in the background.
type InfoWaiter interface {
	// WaitForInfo blocks until start-up has ended. It may overlap any other method, including Close.
	// Its errors are those of RunTurn.
	WaitForInfo(ctx context.Context) (SessionInfo, error)
}

// Preparer is a Session that can do work ahead of a turn, but not during one.
type Preparer interface {
	// Prepare shortens the time to the next answer, and calls no model. The host calls it between turns, any number
	// of times. Its errors are those of RunTurn.
	Prepare(ctx context.Context) (SessionInfo, error)
}

// ReadMarker is a Session whose agent refuses to edit a file that it has not read.
type ReadMarker interface {
	// MarkRead records that the model has received the current text of the file at absolutePath.
	// It does not block, and may overlap any other method.
	MarkRead(absolutePath string)
}

// ServerLister is a Session that runs MCP servers.
type ServerLister interface {
	// ListServers returns the state of each server. It may overlap any other method.
	ListServers(ctx context.Context) ([]ServerStatus, error)
}
