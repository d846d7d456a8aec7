package agent

import (
	"context"
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sidenote/backend/events"
)

// SessionConfig holds the choices that are fixed for the life of a session.
type SessionConfig struct {
	Model        string // empty for the agent's default
	Effort       string // empty for the agent's default
	SystemPrompt string // the user's own, in a chat
	// Tools is the set of vault tools to offer, or nil for none. It is the same value for a whole conversation.
	Tools ToolSet
	// KeepWarm means that the session starts ahead of its first message, and may use that time to prepare.
	KeepWarm bool
	// NoSandbox means that the user has switched the sandbox off, so no Decision has a Sandbox.
	NoSandbox bool
	// Resume is the stored session to continue. It is the zero value for a new one, or without CanResume.
	Resume ResumePoint
	// ReadHistory returns the conversation's whole log. Its last turn may be the one that is starting.
	ReadHistory func() ([]events.Event, error)
	// BuildMessage returns the message that a logged prompt stands for, with its attachments.
	BuildMessage func(events.Prompt) Message
}

// ResumePoint identifies where a stored session continues.
type ResumePoint struct {
	SessionID string // from the latest Init event
	// ForkAnchor, if not empty, is the TurnResult.Anchor at which a new session branches off SessionID.
	ForkAnchor string
	// HadModel means that the stored session may still have an explicitly chosen model.
	HadModel bool
}

// ToolSet is the vault tools of one conversation. Implementations are comparable, and safe for concurrent use.
// It asks for no approval: the session passes each call to Host.AuthorizeToolCall first.
type ToolSet interface {
	// Server returns a new MCP server of the tools.
	Server() *mcp.Server
	// ListSpecs describes the tools, for a session that calls them itself.
	ListSpecs() []ToolSpec
	// ValidateCall returns the error that a call of a writing tool would fail with. It writes nothing.
	ValidateCall(ctx context.Context, name string, input json.RawMessage) error
	// Call runs the tool name and returns its result. An error's text is meant for the model.
	Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error)
}

// ToolSpec describes one vault tool to a model.
type ToolSpec struct {
	Name        string
	Description string
	InputSchema *jsonschema.Schema
	Writes      bool
}

// Message is the input of one turn.
type Message struct {
	Parts   []Part // attachments and context, which precede Text
	Text    string
	Command bool // Text is a slash command that the user picked; otherwise it must reach the model literally
	Plan    bool // the agent must have a plan approved before it writes
	// BlockPrefix must start the Block of each delta in this turn, which makes block IDs unique in the log.
	BlockPrefix string
}

// Part is a piece of text or, with MediaType, an image or a PDF.
type Part struct {
	Text      string
	MediaType string
	Data      []byte
}

// TurnResult is the outcome of a turn. A failed or cancelled turn has one too.
type TurnResult struct {
	events.Result
	// Anchor identifies the end of this turn in the agent's transcript. It is empty if the agent has no such IDs, or
	// if the message did not reach the transcript.
	Anchor string
	// Refused means that the API did not let the model answer.
	Refused bool
	// Incomplete means that Text may not be the whole answer: it was truncated, or follows a refusal.
	Incomplete bool
}

// SessionInfo is what a session knows before its first message.
type SessionInfo struct {
	Version    string // of the agent's program
	Credential string // what pays; empty when signed out
	Models     []Model
	Commands   []Command
}

// Model is a model that an agent offers.
type Model struct {
	Value       string   `json:"value"`
	Name        string   `json:"displayName"`
	Description string   `json:"description"`
	Efforts     []string `json:"supportedEffortLevels,omitempty"`
}

// Command is a slash command or a skill.
type Command struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Hint        string `json:"argumentHint"`
}

// ServerStatus is the state of one MCP server.
type ServerStatus struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Error  string `json:"error,omitempty"`
}
