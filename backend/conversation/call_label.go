package conversation

import (
	"path"
	"regexp"
	"strings"

	"sidenote/backend/events"
	"sidenote/backend/permission"
)

// CallLabel is a call's line in the transcript, such as "Add" or "Added", then "to", then the note.
type CallLabel struct {
	Verb     string `json:"verb"`
	PastVerb string `json:"past_verb"`
	Object   string `json:"object"`
	// Path, if not empty, is the file whose name follows Object. The page decides how much of the path to show.
	Path string `json:"path,omitempty"`
}

var irregularPastTenses = map[string]string{
	"Find": "Looked for", "Get": "Got", "Read": "Read", "Run": "Ran", "Set": "Set", "Write": "Wrote",
}

var noteExtensionPattern = regexp.MustCompile(`(?i)\.md\b`)

// newCallLabel returns the label of a call whose title starts with an imperative verb, as describeCall writes it.
func newCallLabel(input events.ToolInput) CallLabel {
	title := input.Title
	var label CallLabel
	if len(input.Paths) == 1 {
		if phrase, endsInName := strings.CutSuffix(title, " "+path.Base(input.Paths[0])); endsInName {
			title = phrase
			label.Path = input.Paths[0]
		}
	} else if len(input.Paths) > 1 {
		title = noteExtensionPattern.ReplaceAllString(title, "")
	}
	label.Verb, label.Object, _ = strings.Cut(title, " ")
	label.PastVerb = toPastTense(label.Verb)
	return label
}

// newPendingCallLabel returns the label of a call of the tool toolName whose input has not arrived.
func newPendingCallLabel(toolName string) CallLabel {
	return newCallLabel(events.ToolInput{Title: "Use " + formatToolName(toolName)})
}

// formatToolName returns a tool's identifier as words.
func formatToolName(toolName string) string {
	name := strings.TrimPrefix(permission.NewToolGrant(toolName).Value, "mcp__")
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '_' }), " ")
}

func toPastTense(verb string) string {
	if pastTense, isIrregular := irregularPastTenses[verb]; isIrregular || verb == "" {
		return pastTense
	}
	if stem, endsInRy := strings.CutSuffix(verb, "ry"); endsInRy {
		return stem + "ried"
	}
	return strings.TrimSuffix(verb, "e") + "ed"
}
