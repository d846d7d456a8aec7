package view

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/index"
	"sidenote/backend/view/expression"
)

// testNow is a Friday.
var testNow = time.Date(2027, 1, 8, 10, 30, 0, 0, time.Local)

func putFile(ix *index.Index, path, text string) {
	source := index.Source{
		Path: path, Text: text, Size: int64(len(text)), Created: testNow.AddDate(0, -1, 0), Modified: testNow,
	}
	ix.Put(new(index.Parser).Parse(source))
}

func newIndex(files map[string]string) *index.Index {
	ix := index.New()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		putFile(ix, path, files[path])
	}
	return ix
}

func newSource(ix *index.Index) Source { return Source{Files: ix.Filter(nil), Now: testNow} }

// formatNote returns a note whose frontmatter has lines.
func formatNote(lines ...string) string { return "---\n" + strings.Join(lines, "\n") + "\n---\n" }

// tryOpenView evaluates the first view of a file.
func tryOpenView(t *testing.T, source Source, file, text, thisPath string) (*Result, error) {
	document, err := Parse(file, text)
	if err != nil {
		return nil, err
	}
	result, err := NewResult(document, 0, thisPath)
	if err != nil {
		return nil, err
	}
	return result, result.Update(t.Context(), source)
}

func openBase(t *testing.T, source Source, text, thisPath string) *Result {
	t.Helper()
	result, err := tryOpenView(t, source, "", text, thisPath)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return result
}

// listRowNames returns the titles of all rows, joined by spaces.
func listRowNames(result *Result) string {
	var names []string
	for _, row := range result.GetRows(0, result.Total()) {
		names = append(names, row.Title)
	}
	return strings.Join(names, " ")
}

func encodeJSON(t *testing.T, value any) string {
	t.Helper()
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(out.String())
}

// evaluateForFile returns the value of text for the file at path, or the error of compiling it.
func evaluateForFile(t *testing.T, source Source, formulas map[string]string, path, thisPath, text string) any {
	program := expression.NewProgram(formulas)
	compiled, err := program.Compile(text)
	if err != nil {
		return err
	}
	e := program.Bind(t.Context(), source, thisPath).NewEvaluator(func(expression.Dependency) {})
	e.SetFile(source.Files.GetFile(path))
	return e.Evaluate(compiled)
}
