// Package events defines the events of a conversation, their valid order,
// and the log that stores them. docs/events.md is the reference.
package events

import (
	"encoding/json"
	"time"
)

// Version is the log's format version, recorded in every Prompt.
const Version = 1

// MaxOutput is the maximum length of ToolDone.Output, in bytes.
const MaxOutput = 32 << 10

// MaxChanges is the maximum length of Changes.Files.
const MaxChanges = 500

// Kind is the type of a conversation.
type Kind string

const (
	KindAgent Kind = "agent"
	KindChat  Kind = "chat"
)

// Prompt opens a turn.
type Prompt struct {
	V       int       `json:"v"`
	Text    string    `json:"text"`
	Context []Context `json:"context"`
	Kind    Kind      `json:"kind"`
	Agent   string    `json:"agent,omitempty"` // the provider's registered name; "" in older logs and in a chat
	Model   string    `json:"model,omitempty"` // as the user selected it; Init.Model is the resolved model
	Effort  string    `json:"effort,omitempty"`
	System  string    `json:"system,omitempty"`  // a chat's system prompt
	Mode    string    `json:"mode,omitempty"`    // the permission mode when the turn began
	Command bool      `json:"command,omitempty"` // Text ran as one of the CLI's slash commands
}

// ContextKind is the type of a prompt's attachment.
type ContextKind string

const (
	ContextNote      ContextKind = "note"
	ContextDirectory ContextKind = "folder"
	ContextTag       ContextKind = "tag"
	ContextSelection ContextKind = "selection"
	ContextImage     ContextKind = "image"
	ContextFile      ContextKind = "file"
	ContextRows      ContextKind = "rows" // of the view Path; Text has their paths, one a line
)

// Context is one attachment of a prompt.
type Context struct {
	Kind      ContextKind `json:"kind"`
	Path      string      `json:"path,omitempty"` // a vault path, a tag, or a dropped file's name
	Text      string      `json:"text,omitempty"`
	Truncated bool        `json:"cut,omitempty"` // Text is truncated
	MediaType string      `json:"media_type,omitempty"`
	Data      []byte      `json:"data,omitempty"`
	Private   bool        `json:"private,omitempty"` // Path is private, and the user has confirmed that it is sent
}

// Init identifies the session, the model and the authentication source.
type Init struct {
	Session    string `json:"session"`
	Model      string `json:"model"`
	CLIVersion string `json:"cli_version"`
	Auth       string `json:"auth"`
}

// TextDelta adds text to a block of the answer.
type TextDelta struct {
	Block  string `json:"block"`
	Text   string `json:"text"`
	Parent string `json:"parent,omitempty"`
}

// ThinkingDelta adds text to a block of the model's thinking.
type ThinkingDelta TextDelta

// Retract discards the blocks of an attempt that the API abandoned.
type Retract struct {
	Blocks []string `json:"blocks"`
}

// ToolStart reports that the model began a tool call.
type ToolStart struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Parent string `json:"parent,omitempty"`
}

// ToolKind classifies a tool call independently of the agent that made it.
// Readers treat an unknown or absent kind as ToolKindOther.
type ToolKind string

// The first seven kinds and ToolKindOther have the same names in the Agent Client Protocol.
const (
	ToolKindRead     ToolKind = "read"
	ToolKindSearch   ToolKind = "search" // searches or lists files, or searches the web
	ToolKindEdit     ToolKind = "edit"
	ToolKindMove     ToolKind = "move" // Paths holds the source, then the destination
	ToolKindDelete   ToolKind = "delete"
	ToolKindExecute  ToolKind = "execute"
	ToolKindFetch    ToolKind = "fetch"
	ToolKindCreate   ToolKind = "create"   // creates a file and never overwrites one
	ToolKindLinks    ToolKind = "links"    // checks the links between notes
	ToolKindQuestion ToolKind = "question" // asks the user
	ToolKindPlan     ToolKind = "plan"     // enters plan mode or proposes a plan
	ToolKindTask     ToolKind = "task"     // reads or updates the agent's task list
	ToolKindDelegate ToolKind = "delegate" // starts a subagent
	ToolKindOther    ToolKind = "other"
)

// ToolInput carries the complete input of a call.
type ToolInput struct {
	ID    string          `json:"id"`
	Title string          `json:"title"`
	Paths []string        `json:"paths"`
	Input json.RawMessage `json:"input"`
	Kind  ToolKind        `json:"kind,omitempty"` // absent in older logs
	Diff  string          `json:"diff,omitempty"` // the edit that Input requests, as a unified diff like Ask.Diff
}

// ToolStatus is the outcome of a call.
type ToolStatus string

const (
	ToolOK        ToolStatus = "ok"
	ToolError     ToolStatus = "error"
	ToolDenied    ToolStatus = "denied"
	ToolCancelled ToolStatus = "cancelled"
)

// ToolDone ends a call.
type ToolDone struct {
	ID        string     `json:"id"`
	Status    ToolStatus `json:"status"`
	Output    string     `json:"output"`
	Truncated bool       `json:"truncated"`
}

// AskKind is the type of an Ask.
type AskKind string

const (
	AskPermission AskKind = "permission"
	AskQuestion   AskKind = "question"
	AskPlan       AskKind = "plan"
)

// Ask blocks a tool call until the user answers.
type Ask struct {
	ID             string     `json:"id"`
	Kind           AskKind    `json:"kind"`
	Tool           string     `json:"tool"`
	Call           string     `json:"call"` // the id of the ToolStart
	Title          string     `json:"title"`
	Paths          []string   `json:"paths,omitempty"`
	Diff           string     `json:"diff,omitempty"` // unified, of every file that the call touches
	Command        string     `json:"command,omitempty"`
	Directory      string     `json:"folder,omitempty"`   // Command's working directory; "" for the vault's root
	Detail         string     `json:"detail,omitempty"`   // the input of a call with no Diff or Command
	Warning        string     `json:"warning,omitempty"`  // why this call is riskier than most
	CanAllowAlways bool       `json:"liftable,omitempty"` // AllowAlways can grant the whole tool
	Questions      []Question `json:"questions,omitempty"`
	Plan           string     `json:"plan,omitempty"`

	// Sandboxed says whether Command runs in the sandbox. It is nil for any other call, and in older logs.
	Sandboxed *bool `json:"sandboxed,omitempty"`
	// UnsandboxedWarning says what a sandboxed Command could reach if the Answer switched the sandbox off.
	UnsandboxedWarning string `json:"unsandboxed_warning,omitempty"`
	// Grants holds the grants that together cover this call, and are narrower than its tool.
	Grants []Grant `json:"grants,omitempty"`
}

// IsSandboxed reports whether a is about a command that runs in the sandbox.
func (a Ask) IsSandboxed() bool { return a.Sandboxed != nil && *a.Sandboxed }

// Question is one question from the agent to the user.
type Question struct {
	Question    string   `json:"question"`
	Header      string   `json:"header"`
	Options     []Option `json:"options"`
	MultiSelect bool     `json:"multi_select"`
}

// Option is an answer that the agent suggests.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description"`
}

// Choice is the user's decision on an Ask.
type Choice string

const (
	Allow       Choice = "allow"
	AllowAlways Choice = "allow_always"
	Deny        Choice = "deny"
)

// Answer resolves the Ask with the same ID.
type Answer struct {
	ID      string            `json:"id"`
	Choice  Choice            `json:"choice"`
	Text    string            `json:"text,omitempty"`
	Answers map[string]string `json:"answers,omitempty"`
	// Exclude names those of Ask.Paths that an allowed call of a vault tool must leave unchanged.
	Exclude []string `json:"exclude,omitempty"`

	// Sandbox, if false, runs this one command of a sandboxed Ask without the sandbox.
	Sandbox *bool `json:"sandbox,omitempty"`
	// Narrow makes AllowAlways grant Ask.Grants in place of the whole tool.
	Narrow bool `json:"narrow,omitempty"`
	// Scope is the lifetime of what AllowAlways grants. The default is ScopeConversation.
	Scope GrantScope `json:"scope,omitempty"`
}

// DisablesSandbox reports whether a asks to run the command without the sandbox.
func (a Answer) DisablesSandbox() bool { return a.Sandbox != nil && !*a.Sandbox }

// Notice is a message to the user that is not part of the answer.
type Notice struct {
	Code     string    `json:"code"`
	Text     string    `json:"text"`
	ResetsAt time.Time `json:"resets_at,omitzero"`
}

// Usage counts tokens.
type Usage struct {
	InputTokens      int `json:"input_tokens"`
	OutputTokens     int `json:"output_tokens"`
	CacheReadTokens  int `json:"cache_read_tokens"`
	CacheWriteTokens int `json:"cache_write_tokens"`
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.InputTokens += other.InputTokens
	u.OutputTokens += other.OutputTokens
	u.CacheReadTokens += other.CacheReadTokens
	u.CacheWriteTokens += other.CacheWriteTokens
}

// TokenCost is the token usage and the cost of one turn.
type TokenCost struct {
	Usage   Usage    `json:"usage"`
	CostUSD *float64 `json:"cost_usd,omitempty"` // nominal; absent when the model's price is unknown
}

// Result is the answer of a completed turn.
type Result struct {
	Text string `json:"text"`
	TokenCost
	ContextTokens int `json:"context_tokens,omitempty"`
	ContextWindow int `json:"context_window,omitempty"`
}

// Changes lists what changed in the vault during a turn.
type Changes struct {
	Files       []FileChange `json:"files"`
	Total       int          `json:"total"`
	BrokenLinks []BrokenLink `json:"broken_links"`
	Origin      string       `json:"origin,omitempty"` // in a fork, the conversation whose turn made them
}

// FileChange is one created, modified, deleted or moved file.
type FileChange struct {
	Path     string `json:"path"`
	Op       string `json:"op"`
	From     string `json:"from,omitempty"`
	By       string `json:"by"`
	Undoable bool   `json:"undoable"`
}

// BrokenLink is a link in the note at Path that a turn left unresolved.
type BrokenLink struct {
	Path   string `json:"path"`
	Target string `json:"target"`
}

// Reason is how a turn ended.
type Reason string

const (
	Completed   Reason = "completed"
	Cancelled   Reason = "cancelled"
	Failed      Reason = "failed"
	Interrupted Reason = "interrupted"
)

// Done closes a turn.
type Done struct {
	Reason    Reason     `json:"reason"`
	Error     *Error     `json:"error,omitempty"`
	TokenCost *TokenCost `json:"spent,omitempty"`  // of a turn with no Result
	Anchor    string     `json:"anchor,omitempty"` // the position after this turn at which the CLI's transcript can be forked
}

// Undone reports that a turn's changes were undone or redone.
type Undone struct {
	OfTurn int          `json:"of_turn"`
	Redo   bool         `json:"redo"`
	Files  []UndoneFile `json:"files"`
}

// UndoneFile is one file of an Undone: restored, merged or conflict.
type UndoneFile struct {
	Path    string `json:"path"`
	Outcome string `json:"outcome"`
	Reason  string `json:"reason,omitempty"` // of a conflict
	From    string `json:"from,omitempty"`   // with To, if the file was moved
	To      string `json:"to,omitempty"`
}

// Renamed sets the conversation's title.
type Renamed struct {
	Title string `json:"title"`
}

// Allowed lists every grant that this conversation now has.
type Allowed struct {
	Tools  []string `json:"tools"`            // the values of the grants of the kind GrantTool
	Grants []Grant  `json:"grants,omitempty"` // the others
}

// Forked reports that the preceding turns were copied from the conversation From.
type Forked struct {
	From string `json:"from"`
}
