package agent

import (
	"encoding/json"

	"sidenote/backend/events"
	"sidenote/backend/process"
)

// VaultToolPrefix starts the qualified name of a vault tool, as in "mcp__vault__get_note".
const VaultToolPrefix = "mcp__vault__"

// ToolKind classifies a tool by its effect. The permission policy treats an unknown kind, or none, as KindOther.
type ToolKind string

const (
	KindRead      ToolKind = "read"       // reads the files in Paths
	KindSearch    ToolKind = "search"     // searches or lists the directories in Paths
	KindEdit      ToolKind = "edit"       // applies Edits
	KindExecute   ToolKind = "execute"    // runs Command in a shell
	KindFetch     ToolKind = "fetch"      // fetches the URL in Object
	KindWebSearch ToolKind = "web_search" // searches the web for Object
	KindVault     ToolKind = "vault"      // calls VaultTool with Input; the host derives all else
	KindQuestion  ToolKind = "question"   // puts Questions to the user
	KindPlan      ToolKind = "plan"       // proposes Plan
	KindDelegate  ToolKind = "delegate"   // starts a subagent, whose own calls are authorized one by one
	KindTasks     ToolKind = "tasks"      // reads or changes the agent's task list
	KindEnterPlan ToolKind = "enter_plan" // starts the agent's own plan mode
	KindThink     ToolKind = "think"      // changes only the agent's own state, for example by loading a skill
	KindOther     ToolKind = "other"      // may do anything, for example another MCP server's tool
)

// ToolCall is an adapter's description of one tool call, in terms that hold for every agent.
type ToolCall struct {
	ID string // of the call's ToolStart
	// Name identifies the tool in Ask events and grants. For a vault tool it is VaultToolPrefix + VaultTool.
	Name  string
	Kind  ToolKind
	Input json.RawMessage // as the model wrote it; the host interprets it only for a vault tool

	// Verb and Object form the title, as in "Run" and "ls". Verb starts with an English verb in the imperative.
	// For KindRead and KindEdit, the host replaces Object with the file's name.
	Verb   string
	Object string

	// Directory is the agent's absolute working directory, or empty for the vault's root.
	Directory string
	// Paths holds the operands of KindRead and KindSearch, each absolute or relative to Directory.
	Paths []string
	// Lines is the range that a KindRead call returns. The zero value means the whole file.
	Lines LineRange

	Edits     []Edit
	Command   string
	VaultTool string // without VaultToolPrefix
	Questions []events.Question
	Plan      string

	// IsPOSIXShell means that Command has Bash's syntax. Only such a command can match a granted prefix.
	IsPOSIXShell bool
	// IsInline means that Command belongs to a skill, and that its end is reported only when the skill has loaded.
	IsInline bool
	// CanSandbox means that the adapter can confine Command as Decision.Sandbox specifies.
	CanSandbox bool
	// NoSandboxReason is one sentence that says why CanSandbox is false.
	NoSandboxReason string
	// RequestsNoSandbox means that the model asks to run Command outside the sandbox.
	RequestsNoSandbox bool
	// SupportDirectories holds the agent's own directories, such as its skills, that a sandboxed command may read.
	SupportDirectories []string

	// Planning means that the agent is in its own plan mode, whatever the conversation's mode.
	Planning bool
	// IsSupportFile, if not nil, reports whether absolutePath is a file of the agent's own, such as a skill or saved
	// tool output. Reading one needs no approval, although it is outside the vault.
	IsSupportFile func(absolutePath string) bool
	// ProcessTree holds the processes of a KindExecute call, if the adapter knows them. The host then attributes the
	// changes of the command's background processes to the turn, and terminates them when the turn ends.
	ProcessTree *process.Tree
}

// LineRange is an inclusive range of line numbers, which start at 1.
type LineRange struct {
	First int
	Last  int
}

// Edit is the change that a call makes to one file.
type Edit struct {
	Path string // absolute, or relative to the call's Directory
	// Replaces means that the call writes NewText as the whole file, whatever the file holds.
	Replaces bool
	// ReplacesAll means that the call replaces every occurrence of OldText.
	ReplacesAll bool
	// OldText and NewText are the replaced fragment and its replacement. The transcript shows their diff.
	OldText string
	NewText string
	// Apply returns the text that the call makes of before, or false if the edit does not apply to before.
	// It is never nil, and has no side effects.
	Apply func(before string) (after string, ok bool)
}

// Decision is the host's answer to AuthorizeToolCall. The zero value denies the call.
type Decision struct {
	Allow   bool
	Reason  string            // of a denial; the model reads it
	Answers map[string]string // to the Questions of a KindQuestion call, by question
	// CRLF means that the call replaces a file that has CRLF line endings, and must write them.
	CRLF bool
	// Exclusions holds the gitignore patterns, relative to the vault, that a KindSearch call must skip.
	// An adapter that cannot enforce them must not run the call.
	Exclusions []string
	// Sandbox confines a KindExecute call. An adapter that cannot enforce it must not run the call.
	// If it is nil, an allowed command runs unconfined.
	Sandbox *SandboxConfig
}

// SandboxConfig is the host's part of a command's sandbox. Its paths are absolute.
type SandboxConfig struct {
	ReadableDirectories []string // outside the vault, with links resolved
	MaskedPaths         []string // neither readable nor writable
	ReadOnlyPaths       []string
	MaxFileSize         int64 // in bytes, of any file that the command writes; 0 for no limit
	// ProtectsUnrestorable means that ReadOnlyPaths must hold each file that undo could not restore.
	ProtectsUnrestorable bool
}
