package claudecli

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

var (
	errorTagRemover = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "")
	taskIDPattern   = regexp.MustCompile(`#(\d+)`)
)

// ParseToolResult implements agent.ToolResultParser.
func (*Provider) ParseToolResult(name string, input json.RawMessage, done events.ToolDone) agent.ToolResult {
	result := agent.ToolResult{Output: errorTagRemover.Replace(done.Output)}
	if done.Status != events.ToolOK {
		return result
	}
	switch name {
	case "WebFetch":
		url := parseToolInput(input).URL
		result.Sources = []agent.Source{{Title: url, URL: url}}
	case "WebSearch":
		result.Sources = parseSearchLinks(done.Output)
	case "TaskCreate":
		result.Task = &agent.TaskChange{Created: true, Subject: parseToolInput(input).Subject, Status: "pending"}
		if match := taskIDPattern.FindStringSubmatch(done.Output); match != nil {
			result.Task.ID = match[1]
		}
	case "TaskUpdate":
		update := parseToolInput(input)
		result.Task = &agent.TaskChange{ID: update.TaskID, Subject: update.Subject, Status: update.Status}
	}
	return result
}

// parseSearchLinks returns the distinct HTTP and HTTPS links in the output of WebSearch.
func parseSearchLinks(output string) (sources []agent.Source) {
	for line := range strings.Lines(output) {
		list, isLinkList := strings.CutPrefix(line, "Links: ")
		var links []agent.Source
		if !isLinkList || unmarshalLenient([]byte(list), &links) != nil { // the log may have truncated the list
			continue
		}
		for _, link := range links {
			isWebURL := strings.HasPrefix(link.URL, "http://") || strings.HasPrefix(link.URL, "https://")
			hasSameURL := func(source agent.Source) bool { return source.URL == link.URL }
			if isWebURL && !slices.ContainsFunc(sources, hasSameURL) {
				sources = append(sources, link)
			}
		}
	}
	return sources
}
