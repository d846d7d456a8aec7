package claudecli

import (
	"encoding/json"
	"uuid"
)

// inputLine is one line of the CLI's standard input.
type inputLine interface{ isInputLine() }

func (messageLine) isInputLine()  {}
func (requestLine) isInputLine()  {}
func (responseLine) isInputLine() {}

// messageLine adds a user or an assistant message to the conversation.
type messageLine struct {
	Type         string       `json:"type"`
	UUID         string       `json:"uuid,omitzero"`
	ParentCallID *string      `json:"parent_tool_use_id"` // always null
	Message      inputMessage `json:"message"`
	// IsLiteral stops the CLI from expanding slash commands and @file mentions.
	IsLiteral bool `json:"client_composed,omitzero"`
	// ShouldQuery, if false, adds the message without a request to the API.
	ShouldQuery *bool `json:"shouldQuery,omitzero"`
}

type inputMessage struct {
	Role    string       `json:"role"`
	Content inputContent `json:"content"`
}

// inputContent is a plainText or an inputBlocks.
type inputContent interface{ isInputContent() }

type (
	plainText   string
	inputBlocks []inputBlock
)

func (plainText) isInputContent()   {}
func (inputBlocks) isInputContent() {}

// inputBlock is a text, an image or a document.
type inputBlock struct {
	Type   string       `json:"type"`
	Text   *string      `json:"text,omitzero"`
	Source base64Source `json:"source,omitzero"`
}

type base64Source struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      string `json:"data"`
}

func newTextBlock(text string) inputBlock { return inputBlock{Type: "text", Text: &text} }

func newUserLine(content inputContent) messageLine {
	return messageLine{
		Type: "user", UUID: uuid.NewV4().String(), IsLiteral: true,
		Message: inputMessage{Role: "user", Content: content},
	}
}

// newContextLine returns a user message that the model does not answer. With no blocks it adds nothing to
// the conversation, but the CLI still does the preparation for a first turn.
func newContextLine(content inputContent) messageLine {
	line := newUserLine(content)
	line.ShouldQuery = new(false)
	return line
}

func newAssistantLine(text string) messageLine {
	return messageLine{
		Type:    "assistant",
		Message: inputMessage{Role: "assistant", Content: inputBlocks{newTextBlock(text)}},
	}
}

type requestLine struct {
	Type      string      `json:"type"`
	RequestID string      `json:"request_id"`
	Request   hostRequest `json:"request"`
}

// hostRequest is a control request to the CLI. Each field's comment names the subtype that takes it.
type hostRequest struct {
	Subtype   string                     `json:"subtype"`
	Hooks     map[string][]hookMatcher   `json:"hooks,omitzero"`    // initialize; keyed by hook event
	Servers   map[string]json.RawMessage `json:"servers,omitzero"`  // mcp_set_servers
	Detail    string                     `json:"detail,omitzero"`   // get_context_usage
	Mode      string                     `json:"mode,omitzero"`     // set_permission_mode
	Path      string                     `json:"path,omitzero"`     // seed_read_state
	ModTimeMS *int64                     `json:"mtime,omitzero"`    // seed_read_state
	Settings  *runtimeSettings           `json:"settings,omitzero"` // apply_flag_settings
}

type hookMatcher struct {
	CallbackIDs    []string `json:"hookCallbackIds"`
	TimeoutSeconds int      `json:"timeout"`
	OnFailure      string   `json:"onFailure"`
}

// runtimeSettings are the settings that change while the CLI runs.
type runtimeSettings struct {
	Permissions permissionSettings `json:"permissions"`
}

// launchSettings is the file of the flag --settings. One value of a wrong type makes the CLI ignore the whole file.
type launchSettings struct {
	EnabledPlugins        map[string]bool    `json:"enabledPlugins"`
	UseAutoModeDuringPlan bool               `json:"useAutoModeDuringPlan"`
	Sandbox               sandboxSettings    `json:"sandbox"`
	Permissions           permissionSettings `json:"permissions"`
	Env                   map[string]string  `json:"env"`
	PlansDirectory        string             `json:"plansDirectory"`
	ExcludedInstructions  []string           `json:"claudeMdExcludes"`
}

type sandboxSettings struct {
	Enabled                  *bool `json:"enabled,omitzero"`
	AutoAllowBashIfSandboxed bool  `json:"autoAllowBashIfSandboxed"`
}

// permissionSettings omits a nil list, and writes an empty one.
type permissionSettings struct {
	Ask   []string `json:"ask,omitzero"`
	Allow []string `json:"allow,omitzero"`
	Deny  []string `json:"deny,omitzero"`
}

// mcpConfig is the file of the flag --mcp-config, and one scope of .claude.json.
type mcpConfig struct {
	Servers map[string]json.RawMessage `json:"mcpServers"`
}

type responseLine struct {
	Type     string       `json:"type"`
	Response hostResponse `json:"response"`
}

// hostResponse is the response to a cliRequest.
type hostResponse struct {
	Subtype   string     `json:"subtype"`
	RequestID string     `json:"request_id"`
	Result    hostResult `json:"response,omitzero"`
	Error     string     `json:"error,omitzero"`
}

// hostResult is the result of a cliRequest that succeeded.
type hostResult interface{ isHostResult() }

func (hookResult) isHostResult()       {}
func (permissionResult) isHostResult() {}
func (mcpResult) isHostResult()        {}

// hookResult answers a hook callback. The zero value lets the CLI continue.
type hookResult struct {
	Output hookOutput `json:"hookSpecificOutput,omitzero"`
}

type hookOutput struct {
	EventName    string          `json:"hookEventName"`
	Decision     string          `json:"permissionDecision,omitzero"`
	Reason       string          `json:"permissionDecisionReason,omitzero"`
	UpdatedInput json.RawMessage `json:"updatedInput,omitzero"`
}

// permissionResult answers the request "can_use_tool".
type permissionResult struct {
	Behavior           string             `json:"behavior"`
	Message            *string            `json:"message,omitzero"` // required with the behavior "deny"
	UpdatedInput       json.RawMessage    `json:"updatedInput,omitzero"`
	UpdatedPermissions []permissionUpdate `json:"updatedPermissions,omitzero"`
}

type permissionUpdate struct {
	Type        string `json:"type"`
	Mode        string `json:"mode"`
	Destination string `json:"destination"`
}

// mcpResult answers the request "mcp_message" with a JSON-RPC message.
type mcpResult struct {
	Response json.RawMessage `json:"mcp_response"`
}

// mustMarshal encodes a value of this package's wire types, or one that was decoded from JSON. Neither can fail.
func mustMarshal(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
