package window

import (
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/test/harness"
)

const completionLabels = ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) .cm-completionLabel"

func TestPropertyFieldsKeepTypesNullsAndComments(t *testing.T) {
	const items = "  - true # why\n  -\n  - \"42\"\n  - 1.10\n"
	const before = "---\nid: \"1234\"\nmixed:\n" + items + "---\nBody\n"
	vault := harness.CreateDir(t, map[string]string{"Plan.md": before})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.openNoteByName("Plan", "Return")

	w.Click(`[aria-label="Add to mixed"]`)
	w.Type("x\ny\n\n")
	expected := strings.Replace(before, items, items+"  - x\n  - y\n", 1)
	waitForFile(t, vault, "Plan.md", expected)

	w.Hover(".property .chip", "42")
	w.Hover(`[aria-label="Remove 42"]`, "")
	w.SendMouse("click", "--repeat", "2", "--delay", "150", "1")
	w.Click(`[aria-label="id"]`)
	w.PressKeys("ctrl+a", "BackSpace")
	w.Type("5678\n")
	waitForFile(t, vault, "Plan.md", strings.NewReplacer("1234", "5678", "  - \"42\"\n", "").Replace(expected))
}

func TestJSONFrontmatterIsEditedInFields(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{
		"Plan.md": "---\n{\"tags\": [\"a\"], \"up\": \"[Lovelace](Ada%20L.md)\"}\n---\nBody\n", "Ada L.md": "",
	})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.openNoteByName("Plan", "Return")
	w.WaitForTexts(".property dt", "tags", "up")
	w.Click(`[aria-label="Add to tags"]`)
	w.Type("b\n\n")
	waitForFile(t, vault, "Plan.md", "---\n{\"tags\": [\"a\", \"b\"], \"up\": \"[Lovelace](Ada%20L.md)\"}\n---\nBody\n")
	w.ClickText(".property .md-link", "Lovelace")
	w.WaitForTexts(activeTab, "Ada L")
}

func TestEnterKeepsATypedTagOrType(t *testing.T) {
	const other = "---\ntype: Workshop\n---\n#workshop\n"
	vault := harness.CreateDir(t,
		map[string]string{"A.md": other, "B.md": other, "Plan.md": "---\ntags:\ntype:\n---\n"})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.openNoteByName("Plan", "Return")
	typeUntilSuggested := func(text, suggestion string) {
		w.Type(text)
		w.WaitForText(completionLabels, suggestion)
	}

	typeUntilSuggested("a #work", "workshop")
	w.PressKeys("Return")
	typeUntilSuggested("b #works", "workshop")
	w.PressKeys("Down", "Return")
	typeUntilSuggested(" #worksh", "workshop")
	w.PressKeys("Tab")
	w.Click(`[aria-label="Add to tags"]`)
	typeUntilSuggested("works", "workshop")
	w.PressKeys("Return", "Escape")
	w.Click(`[aria-label="type"]`)
	typeUntilSuggested("Work", "Workshop")
	w.PressKeys("Return")
	waitForFile(t, vault, "Plan.md", "---\ntags:\n  - works\ntype: Work\n---\na #work\nb #workshop #workshop")
}

const cjkEmphasis = "**注意：**正文\n\nこれは**「重要」**な点です。\n\n"

func TestNotesAndEmbedsRenderImageFragmentsAndCJKEmphasis(t *testing.T) {
	const content = "Top\n\n" + cjkEmphasis + "![[cat.png#icon]] ![](cat.png#icon) 5$/10$\n\n"
	vault := harness.CreateDir(t, map[string]string{
		"art/cat.png": encodeTestImage(t), "Inner.md": content, "Outer.md": content + "![[Inner]]\n",
	})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.openNoteByName("Outer", "Return")
	w.WaitForTexts(".md-strong", "注意：", "「重要」", "注意：", "「重要」")
	w.WaitFor(`[...document.querySelectorAll(".md-picture img")].filter((image) => image.naturalWidth).length === 4`)
	w.WaitForText(".md-embed", "5$/10$")
}

func TestRepliesRenderFormulasPricesTablesAndCJKEmphasis(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Plan.md": "", "my cat.png": encodeTestImage(t)})
	w, model, _ := startWithAgent(t, vault)
	model.On("show", demo.NewReply(demo.NewTextBlock(cjkEmphasis+`Inline \(a^2\), for 5$/10$.`+"\n\n\\[\nx\n=\n\ny\n\\]\n\n",
		"| Note | Size |\n|---|---|\n| [[Plan|the plan]] | $|x|$ |\n\n![cat](my%20cat.png#icon)")))
	w.sendMessage("show it")
	w.waitForTurn(1, "completed")
	w.WaitForTexts(".reply strong", "注意：", "「重要」")
	w.WaitFor(`String([...document.querySelectorAll(".reply annotation")].map((e) => e.textContent.replace(/\s/g, "")))
		=== "a^2,x=y,|x|"`)
	w.WaitFor(`document.querySelectorAll(".reply .katex-display").length === 1`)
	w.WaitForText(".reply", "5$/10$")
	w.WaitFor(`document.querySelector(".reply img").naturalWidth`)
	w.ClickText(".reply td a", "the plan")
	w.WaitForTexts(activeTab, "Plan")
}
