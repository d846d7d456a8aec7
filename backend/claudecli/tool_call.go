package claudecli

import (
	"cmp"
	"encoding/json"
	"runtime"
	"strings"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

// defaultReadLimit is the number of lines that Read returns when its input has no limit.
const defaultReadLimit = 2000

// toolInput has the input fields of every built-in tool.
type toolInput struct {
	FilePath        string          `json:"file_path"`
	OldString       string          `json:"old_string"`
	NewString       string          `json:"new_string"`
	ReplaceAll      bool            `json:"replace_all"`
	Content         string          `json:"content"`
	Path            string          `json:"path"`
	Pattern         string          `json:"pattern"`
	Command         string          `json:"command"`
	URL             string          `json:"url"`
	Query           string          `json:"query"`
	Description     string          `json:"description"`
	Skill           string          `json:"skill"`
	Plan            string          `json:"plan"`
	Isolation       string          `json:"isolation"`
	TaskID          string          `json:"taskId"`
	Subject         string          `json:"subject"`
	Status          string          `json:"status"`
	DisablesSandbox bool            `json:"dangerouslyDisableSandbox"`
	Offset          int             `json:"offset"`
	Limit           int             `json:"limit"`
	Questions       []questionInput `json:"questions"`
}

type questionInput struct {
	events.Question
	AllowsMultiple bool `json:"multiSelect"`
}

func parseToolInput(data json.RawMessage) toolInput {
	var input toolInput
	_ = json.Unmarshal(data, &input) // the CLI rejects input that violates the tool's schema
	input.FilePath = normalizeToolPath(input.FilePath, runtime.GOOS)
	input.Path = normalizeToolPath(input.Path, runtime.GOOS)
	return input
}

// parseToolCall describes a call of the CLI's tool name in neutral terms.
func parseToolCall(name string, data json.RawMessage) agent.ToolCall {
	call := describeTool(name, parseToolInput(data))
	call.Name = name
	call.Input = data
	return call
}

func describeTool(name string, input toolInput) agent.ToolCall {
	switch name {
	case "Read":
		firstLine := max(input.Offset, 1)
		lines := agent.LineRange{First: firstLine, Last: firstLine + cmp.Or(input.Limit, defaultReadLimit) - 1}
		return agent.ToolCall{Kind: agent.KindRead, Verb: name, Paths: []string{input.FilePath}, Lines: lines}
	case "Grep":
		root := cmp.Or(input.Path, ".")
		return agent.ToolCall{Kind: agent.KindSearch, Verb: "Search", Object: input.Pattern, Paths: []string{root}}
	case "Glob":
		root := getGlobRoot(cmp.Or(input.Path, "."), input.Pattern, runtime.GOOS)
		return agent.ToolCall{Kind: agent.KindSearch, Verb: "List", Object: input.Pattern, Paths: []string{root}}
	case "Edit":
		edit := agent.Edit{
			Path: input.FilePath, OldText: input.OldString, NewText: input.NewString, ReplacesAll: input.ReplaceAll,
			Apply: input.applyEdit,
		}
		return agent.ToolCall{Kind: agent.KindEdit, Verb: name, Edits: []agent.Edit{edit}}
	case "Write":
		edit := agent.Edit{Path: input.FilePath, Replaces: true, NewText: input.Content, Apply: input.applyWrite}
		return agent.ToolCall{Kind: agent.KindEdit, Verb: name, Edits: []agent.Edit{edit}}
	case "Bash", "PowerShell":
		return agent.ToolCall{
			Kind: agent.KindExecute, Verb: "Run", Object: input.Command, Command: input.Command,
			IsPOSIXShell: name == "Bash", RequestsNoSandbox: input.DisablesSandbox,
		}
	case "WebFetch":
		return agent.ToolCall{Kind: agent.KindFetch, Verb: "Fetch", Object: input.URL}
	case "WebSearch":
		return agent.ToolCall{Kind: agent.KindWebSearch, Verb: "Search the web for", Object: input.Query}
	case "AskUserQuestion":
		return describeQuestions(input.Questions)
	case "ExitPlanMode":
		return agent.ToolCall{Kind: agent.KindPlan, Verb: "Propose", Object: "a plan", Plan: input.Plan}
	case "EnterPlanMode":
		return agent.ToolCall{Kind: agent.KindEnterPlan, Verb: "Start", Object: "planning"}
	case "Agent":
		return agent.ToolCall{Kind: agent.KindDelegate, Verb: "Delegate", Object: input.Description}
	case "Skill":
		return agent.ToolCall{Kind: agent.KindThink, Verb: "Use", Object: input.Skill}
	case "ToolSearch":
		return agent.ToolCall{Kind: agent.KindThink, Verb: "Load", Object: "more tools"}
	case "TaskCreate", "TaskUpdate", "TaskList":
		return agent.ToolCall{Kind: agent.KindTasks, Verb: "Update", Object: "the task list"}
	}
	label := strings.ReplaceAll(strings.TrimPrefix(name, "mcp__"), "__", ": ")
	if vaultTool, ok := strings.CutPrefix(name, agent.VaultToolPrefix); ok {
		return agent.ToolCall{Kind: agent.KindVault, Verb: "Use", Object: label, VaultTool: vaultTool}
	}
	return agent.ToolCall{Kind: agent.KindOther, Verb: "Use", Object: label}
}

func describeQuestions(inputs []questionInput) agent.ToolCall {
	call := agent.ToolCall{Kind: agent.KindQuestion, Verb: "Ask"}
	for _, input := range inputs {
		question := input.Question
		question.MultiSelect = input.AllowsMultiple
		call.Questions = append(call.Questions, question)
		call.Object = cmp.Or(call.Object, question.Question)
	}
	return call
}

// getOperandPath returns the file or directory that a call of a built-in tool names, or "".
func getOperandPath(call agent.ToolCall) string {
	switch {
	case len(call.Edits) > 0:
		return call.Edits[0].Path
	case len(call.Paths) > 0:
		return call.Paths[0]
	default:
		return ""
	}
}

// setInputField returns the JSON object input with its member name set to value.
func setInputField(input json.RawMessage, name string, value json.RawMessage) json.RawMessage {
	fields := map[string]json.RawMessage{}
	_ = json.Unmarshal(input, &fields) // the CLI has validated it against the tool's schema
	fields[name] = value
	return mustMarshal(fields)
}
