package claudecli

import (
	"encoding/json"
	"errors"
	"strings"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

// outputLine is one line of the CLI's standard output. It has the fields that are read, of every line type.
type outputLine struct {
	Type         string `json:"type"`
	Subtype      string `json:"subtype"`
	UUID         string `json:"uuid"`
	SessionID    string `json:"session_id"`
	ParentCallID string `json:"parent_tool_use_id"`

	// control_request, control_cancel_request, control_response
	RequestID string      `json:"request_id"`
	Request   cliRequest  `json:"request"`
	Response  cliResponse `json:"response"`

	// system
	Model          string      `json:"model"`
	Version        string      `json:"claude_code_version"`
	APIKeySource   string      `json:"apiKeySource"`
	PermissionMode string      `json:"permissionMode"`
	Attempt        int         `json:"attempt"`
	MaxRetries     int         `json:"max_retries"`
	RetryDelayMS   float64     `json:"retry_delay_ms"`
	ErrorStatus    int         `json:"error_status"`
	TaskID         string      `json:"task_id"`
	ToolUseID      string      `json:"tool_use_id"`
	Content        contentList `json:"content"`

	// stream_event
	Event           streamEvent      `json:"event"`
	AbandonedBlocks *abandonedBlocks `json:"abandoned_blocks"`

	// assistant, user
	Message     apiMessage `json:"message"`
	Error       string     `json:"error"`
	Supersedes  []string   `json:"supersedes"`
	IsSynthetic bool       `json:"isSynthetic"`

	// rate_limit_event
	RateLimit rateLimit `json:"rate_limit_info"`

	// result
	IsError        bool                  `json:"is_error"`
	APIErrorStatus int                   `json:"api_error_status"`
	StopReason     string                `json:"stop_reason"`
	Result         string                `json:"result"`
	Errors         []string              `json:"errors"`
	TotalCostUSD   float64               `json:"total_cost_usd"` // cumulative over the session
	Usage          tokenUsage            `json:"usage"`
	ModelUsage     map[string]modelUsage `json:"modelUsage"`

	raw string // the start of a result line, for events.Error.Raw
}

// cliRequest is a control request from the CLI: a hook callback, a permission request or an MCP message.
type cliRequest struct {
	Subtype    string          `json:"subtype"`
	CallbackID string          `json:"callback_id"`
	ToolName   string          `json:"tool_name"`
	ToolUseID  string          `json:"tool_use_id"`
	AgentID    string          `json:"agent_id"`
	Input      json.RawMessage `json:"input"` // a hookInput for a hook callback; otherwise the tool's input
	Message    json.RawMessage `json:"message"`
}

type hookInput struct {
	ToolName         string          `json:"tool_name"`
	ToolInput        json.RawMessage `json:"tool_input"`
	AgentID          string          `json:"agent_id"`
	WorkingDirectory string          `json:"cwd"`
	TranscriptPath   string          `json:"transcript_path"`
}

// cliResponse is the CLI's response to a hostRequest.
type cliResponse struct {
	Subtype   string          `json:"subtype"`
	RequestID string          `json:"request_id"`
	Result    json.RawMessage `json:"response"`
	Error     string          `json:"error"`
}

// initializeResult is the result of the request "initialize".
type initializeResult struct {
	cliInfo
	HooksApplied          bool `json:"hooks_applied"`
	SupportsHookOnFailure bool `json:"hook_on_failure_supported"`
}

// mcpStatusResult is the result of the request "mcp_status".
type mcpStatusResult struct {
	Servers []agent.ServerStatus `json:"mcpServers"`
}

// planResult is the result of the request "get_plan".
type planResult struct {
	Path string `json:"path"`
}

// settingsResult is the result of the request "get_settings".
type settingsResult struct {
	Effective struct {
		Env map[string]string `json:"env"`
	} `json:"effective"`
}

// permissionRulesResult is the result of the request "list_permission_rules".
type permissionRulesResult struct {
	State struct {
		ManagedOnly bool `json:"managedOnly"`
	} `json:"state"`
}

// streamEvent is a server-sent event of the Messages API.
type streamEvent struct {
	Type    string       `json:"type"`
	Index   int          `json:"index"`
	Message apiMessage   `json:"message"`
	Block   contentBlock `json:"content_block"`
	Delta   contentBlock `json:"delta"`
	Usage   tokenUsage   `json:"usage"`
}

// abandonedBlocks identifies the blocks of an interrupted stream, which a retry replaces.
type abandonedBlocks struct {
	MessageID string `json:"api_message_id"`
	FromIndex int    `json:"from_block_index"`
}

type rateLimit struct {
	Status      string  `json:"status"`
	ResetsAt    float64 `json:"resetsAt"` // in Unix seconds
	Utilization float64 `json:"utilization"`
}

type modelUsage struct {
	ContextWindow int `json:"contextWindow"`
}

type apiMessage struct {
	ID      string      `json:"id"`
	Model   string      `json:"model"`
	Content contentList `json:"content"`
	Usage   tokenUsage  `json:"usage"`
}

type tokenUsage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
}

func (u tokenUsage) toEventUsage() events.Usage {
	return events.Usage{
		InputTokens: u.Input, OutputTokens: u.Output, CacheReadTokens: u.CacheRead, CacheWriteTokens: u.CacheWrite,
	}
}

// contentList is a JSON array of blocks. A JSON string decodes to one text block.
type contentList []contentBlock

type contentBlock struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	Thinking  string          `json:"thinking"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	IsError   bool            `json:"is_error"`
	Content   contentList     `json:"content"`

	StopReason string `json:"stop_reason"` // of a message_delta
}

func (c *contentList) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		*c = contentList{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	case '[':
		return unmarshalLenient(data, (*[]contentBlock)(c))
	}
	return nil
}

func (c contentList) String() string {
	texts := make([]string, len(c))
	for i, block := range c {
		texts[i] = block.Text
		if block.Type != "text" {
			texts[i] = "[" + block.Type + "]"
		}
	}
	return strings.Join(texts, "\n")
}

// unmarshalLenient decodes data into target, and skips fields of an unexpected type: the CLI uses one name
// for different types on different lines.
func unmarshalLenient(data []byte, target any) error {
	err := json.Unmarshal(data, target)
	if _, isMismatch := errors.AsType[*json.UnmarshalTypeError](err); isMismatch {
		return nil
	}
	return err
}

// parseLine decodes one output line. It returns nil if data is not JSON.
func parseLine(data []byte) *outputLine {
	line := &outputLine{}
	if unmarshalLenient(data, line) != nil {
		return nil
	}
	if line.Type == "result" {
		line.raw = string(data[:min(len(data), maxRawSize)])
	}
	return line
}
