package conversation

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"

	"sidenote/backend/agent"
	"sidenote/backend/events"
	"sidenote/backend/tools"
	"sidenote/backend/vault"
)

// eventKinds maps a call's kind to the kind that events record. Any other is events.ToolKindOther.
var eventKinds = map[agent.ToolKind]events.ToolKind{
	agent.KindRead:      events.ToolKindRead,
	agent.KindSearch:    events.ToolKindSearch,
	agent.KindWebSearch: events.ToolKindSearch,
	agent.KindEdit:      events.ToolKindEdit,
	agent.KindExecute:   events.ToolKindExecute,
	agent.KindFetch:     events.ToolKindFetch,
	agent.KindQuestion:  events.ToolKindQuestion,
	agent.KindPlan:      events.ToolKindPlan,
	agent.KindEnterPlan: events.ToolKindPlan,
	agent.KindTasks:     events.ToolKindTask,
	agent.KindDelegate:  events.ToolKindDelegate,
}

// parseToolCall describes a logged call through the conversation's provider.
func (c *Conversation) parseToolCall(name string, input json.RawMessage) agent.ToolCall {
	if parser, ok := c.runner.provider.(agent.ToolCallParser); ok {
		return parser.ParseToolCall(name, input)
	}
	return agent.ToolCall{Name: name, Kind: agent.KindOther, Input: input}
}

// describeCall returns the title of call, such as "Edit Pricing.md", and its kind, paths and diff.
func describeCall(v *vault.Vault, call agent.ToolCall) tools.CallDescription {
	if call.Kind == agent.KindVault {
		if description, ok := tools.Describe(call.VaultTool, call.Input); ok {
			return description
		}
	}
	description := tools.CallDescription{Kind: cmp.Or(eventKinds[call.Kind], events.ToolKindOther), Paths: []string{}}
	object := call.Object
	if call.Kind == agent.KindRead || call.Kind == agent.KindEdit {
		var names []string
		for i, file := range resolveOperands(v, call) {
			description.Paths = append(description.Paths, getDisplayPath(file))
			if file.Relative == "" {
				names = append(names, file.Resolved)
			} else {
				names = append(names, path.Base(file.Relative))
			}
			if call.Kind == agent.KindEdit {
				description.Diff += formatFragmentDiff(getDisplayPath(file), call.Edits[i])
			}
		}
		object = strings.Join(names, ", ")
	}
	if call.Verb == "" {
		description.Title = events.FormatHeadline("Use " + cmp.Or(call.VaultTool, call.Name))
	} else {
		description.Title = events.FormatHeadline(call.Verb + " " + object)
	}
	return description
}

// formatFragmentDiff returns the diff of the whole fragment that edit replaces. It returns "" for an edit that
// replaces the file, whose previous text the call does not hold.
func formatFragmentDiff(displayPath string, edit agent.Edit) string {
	if edit.Replaces {
		return ""
	}
	fragment := tools.Edit{Path: displayPath, Before: edit.OldText, After: edit.NewText}
	return formatDiff([]tools.Edit{fragment}, strings.Count(edit.OldText, "\n")+1)
}
