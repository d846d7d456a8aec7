package conversation

import (
	"sidenote/backend/agent"
	"sidenote/backend/events"
	"sidenote/backend/permission"
)

// Mode selects the calls that run without an approval.
type Mode = permission.Mode

// The values of Mode.
const (
	ModeAsk  = permission.ModeAsk
	ModeEdit = permission.ModeEdit
	ModeAuto = permission.ModeAuto
	ModePlan = permission.ModePlan
)

// Setup holds the user's choices for a conversation. All but Agent can change at any time.
type Setup struct {
	Mode   Mode     `json:"mode"`
	Model  string   `json:"model"`
	Effort string   `json:"effort"`
	System string   `json:"system"` // a chat's system prompt
	Tools  bool     `json:"tools"`  // a chat may use the vault's tools
	Allow  []string `json:"-"`      // grants from --allow, as ResolveGrant gave them; they are not stored
	Agent  string   `json:"-"`      // a key of Options.Agents, or empty for the default; only Create reads it

	NoSandbox bool `json:"-"` // from --no-sandbox: every command runs unconfined
}

// Message is what the user sends.
type Message struct {
	Text    string           `json:"text"`
	Context []events.Context `json:"context,omitempty"`
	Command bool             `json:"command,omitempty"` // Text is a slash command that the user picked
	// OpenNote is a note to attach ahead of Context, unless a permission rule restricts it. The user did not pick it.
	OpenNote string `json:"open_note,omitempty"`

	attachErrors []error // of the attachments that reloadAttachments omitted
}

// QueuedMessage is a message that waits for the turn before it.
type QueuedMessage struct {
	ID   int    `json:"id"`
	Text string `json:"text"`

	message Message
}

// State is a conversation's current activity. Its past is in its log.
type State struct {
	ID      string          `json:"id"`
	Kind    events.Kind     `json:"kind"`
	Title   string          `json:"title"`
	Setup   Setup           `json:"setup"`
	Running bool            `json:"running"`
	Asking  bool            `json:"asking"`
	Queue   []QueuedMessage `json:"queue,omitempty"`  // paused unless Running
	Grants  []events.Grant  `json:"grants,omitempty"` // those of this conversation alone
	CLI     *CLI            `json:"cli,omitempty"`    // absent until a session has started, or failed to
}

// CLI describes the program behind a conversation.
type CLI struct {
	Error      *events.Error   `json:"error,omitempty"`
	Version    string          `json:"version"`
	Credential string          `json:"credential"` // empty when signed out
	Models     []agent.Model   `json:"models,omitempty"`
	Commands   []agent.Command `json:"commands,omitempty"`
}
