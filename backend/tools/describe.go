package tools

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"sidenote/backend/events"
	"sidenote/backend/note"
)

// CallDescription is the agent-independent summary of a call, with the fields of events.ToolInput.
type CallDescription struct {
	Title string // such as "Move a.md to b.md"
	Kind  events.ToolKind
	Paths []string // as the call names them, unresolved; never nil
	Diff  string   // the text that the call adds to a note, as a unified diff, or ""
}

// Describe summarises a call from its arguments alone, which may be invalid.
// ok is false if no vault tool has the given name.
func Describe(name string, arguments json.RawMessage) (description CallDescription, ok bool) {
	table := toolTable()
	i := slices.IndexFunc(table, func(t Tool) bool { return t.Name == name })
	if i < 0 {
		return CallDescription{}, false
	}
	t := table[i]
	paths := t.listNamedPaths(arguments)
	return CallDescription{
		Title: events.FormatHeadline(t.formatTitle(arguments, paths)),
		Kind:  t.Kind,
		Paths: paths,
		Diff:  t.diffInsertedText(arguments),
	}, true
}

// getLastSegment returns the last segment of path, with any trailing slash.
func getLastSegment(path string) string {
	return path[strings.LastIndexByte(strings.TrimRight(path, "/"), '/')+1:]
}

// diffInsertedText returns the text in t.insertedField of arguments as a diff against an empty file.
func (t Tool) diffInsertedText(arguments json.RawMessage) string {
	if t.insertedField == "" {
		return ""
	}
	var fields map[string]any
	_ = json.Unmarshal(arguments, &fields) // Call reports invalid arguments
	path, _ := fields["path"].(string)
	text, _ := fields[t.insertedField].(string)
	return udiff.Unified(path, path, "", note.NormalizeLineEndings(text))
}
