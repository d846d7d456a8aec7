package cli_test

import (
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/test/harness"
)

// newFixture makes t parallel, and returns a scripted model, a home configured to use it, and a vault with one note.
func newFixture(t *testing.T) (model *harness.Model, home harness.Home, dir string) {
	t.Parallel()
	model = harness.NewModel(t)
	model.On("Edit it", harness.CallTool("Edit", "file_path", "A.md", "old_string", "old", "new_string", "new"))
	model.On("Speak", demo.Reply{Blocks: []demo.Block{demo.NewTextBlock("So far")}, Fault: demo.Stall})
	return model, harness.NewHome(t, model.URL), harness.CreateDir(t, map[string]string{"A.md": "old\n"})
}

func expectOutput(t *testing.T, actual harness.Output, code int, stdout, stderrSubstring string) {
	t.Helper()
	if actual.Code != code || actual.Stdout != stdout || !strings.Contains(actual.Stderr, stderrSubstring) {
		t.Errorf("actual %+v, expected code %d, stdout %q, and %q on stderr", actual, code, stdout, stderrSubstring)
	}
}

var colourQuestion = harness.CallTool("AskUserQuestion", "questions", []any{map[string]any{
	"question": "Which colour?", "header": "Colour", "multiSelect": false,
	"options": []any{
		map[string]any{"label": "Red", "description": "warm"},
		map[string]any{"label": "Blue", "description": "cool"},
	},
}})
