package tools

import (
	"encoding/json"
	"slices"
	"strings"
)

// listNamedPaths returns the paths in the arguments of a call, unresolved. The result is never nil.
func (t Tool) listNamedPaths(arguments json.RawMessage) []string {
	var input struct {
		Path, From, To string
		Paths          []string
	}
	_ = json.Unmarshal(arguments, &input) // Call reports invalid arguments
	paths := append([]string{input.Path}, input.Paths...)
	if !strings.HasPrefix(t.Name, "rename_") { // those rename a tag, a property or a heading
		paths = append(paths, input.From, input.To)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}
