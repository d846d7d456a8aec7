package window

import (
	"testing"

	"sidenote/backend/demo"
	"sidenote/test/harness"
)

func TestAnIncompleteRewriteLeavesTheSelection(t *testing.T) {
	const text = "A long passage that must stay whole.\n"
	for recipe, stopReasons := range map[string][]string{
		"anthropic":  {"max_tokens", "refusal"},
		"claude-cli": {"pause_turn", "refusal"},
	} {
		t.Run(recipe, func(t *testing.T) {
			model := harness.NewModel(t)
			vault := harness.CreateDir(t, map[string]string{"A.md": text})
			home := harness.NewChatHome(t, model.URL, "").WithEnv("ANTHROPIC_API_KEY=scripted",
				"ANTHROPIC_BASE_URL="+model.URL)
			harness.WriteFile(t, home.Dir, "sidenote/settings.json",
				`{"version": 1, "chat_model": "`+recipe+`:sonnet"}`)
			w := Start(t, home, vault)
			w.openNoteByName("A", "Return")
			w.waitForEditorFocus()
			for _, stopReason := range stopReasons {
				model.On(stopReason, demo.Reply{Blocks: []demo.Block{demo.NewTextBlock("A frag")}, StopReason: stopReason})
				w.PressKeys("ctrl+a", "ctrl+shift+r")
				w.Type(stopReason + "\n")
				expected := "cut short"
				if stopReason == "refusal" {
					expected = "declined"
				}
				w.WaitForText(".toast", expected)
				if actual := harness.ReadFile(t, vault, "A.md"); actual != text {
					t.Fatalf("after %s the note contains %q", stopReason, actual)
				}
			}
		})
	}
}
