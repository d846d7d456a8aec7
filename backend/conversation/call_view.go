package conversation

import (
	"encoding/json"
	"slices"
	"strings"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

// CallView is what the transcript shows of a call besides its events, in the same form for every agent.
// It is derived when a page is read, and never logged. The fields from Output on are set once the call has ended.
type CallView struct {
	Label       CallLabel `json:"label"`
	Command     string    `json:"command,omitempty"`
	ReplacesAll bool      `json:"replaces_all,omitempty"` // the diff shows only one of the replaced occurrences

	Output    string            `json:"output,omitempty"` // only if it differs from ToolDone.Output
	Total     *int              `json:"total,omitempty"`  // the number of results
	TotalUnit string            `json:"total_unit,omitempty"`
	Hits      []string          `json:"hits,omitempty"` // the paths that a search found
	Sources   []agent.Source    `json:"sources,omitempty"`
	Task      *agent.TaskChange `json:"task,omitempty"`
}

func newCallView(call agent.ToolCall, input events.ToolInput) CallView {
	label := newCallLabel(input)
	if input.Title == "" {
		label = newPendingCallLabel(call.Name)
	}
	return CallView{
		Label:       label,
		Command:     call.Command,
		ReplacesAll: slices.ContainsFunc(call.Edits, func(edit agent.Edit) bool { return edit.ReplacesAll }),
	}
}

func (c *Conversation) newFinishedCallView(name string, input events.ToolInput, done events.ToolDone) CallView {
	view := newCallView(c.parseToolCall(name, input.Input), input)
	if parser, ok := c.runner.provider.(agent.ToolResultParser); ok {
		result := parser.ParseToolResult(name, input.Input, done)
		view.Task = result.Task
		view.Sources = filterWebSources(result.Sources)
		if result.Output != done.Output {
			view.Output = result.Output
		}
	}
	view.addStructuredOutput(name, done.Output)
	return view
}

// addStructuredOutput sets the fields that come from an output in the JSON form of the vault tools.
func (v *CallView) addStructuredOutput(toolName, output string) {
	var result struct {
		Content string `json:"content"`
		Total   *int   `json:"total"`
		Hits    []struct {
			Path string `json:"path"`
		} `json:"hits"`
	}
	if !strings.HasPrefix(output, "{") || json.Unmarshal([]byte(output), &result) != nil {
		return // plain text, truncated, or another schema
	}
	if result.Content != "" {
		v.Output = result.Content
	}
	for _, hit := range result.Hits {
		v.Hits = append(v.Hits, hit.Path)
	}
	if result.Total == nil {
		return
	}
	v.Total = result.Total
	v.TotalUnit = "note"
	if strings.HasSuffix(toolName, "links") {
		v.TotalUnit = "link"
	}
}

// filterWebSources returns the sources that have an HTTP or HTTPS URL, each URL once.
func filterWebSources(sources []agent.Source) []agent.Source {
	var filtered []agent.Source
	seenURLs := map[string]bool{}
	for _, source := range sources {
		isWeb := strings.HasPrefix(source.URL, "http://") || strings.HasPrefix(source.URL, "https://")
		if isWeb && !seenURLs[source.URL] {
			seenURLs[source.URL] = true
			filtered = append(filtered, source)
		}
	}
	return filtered
}
