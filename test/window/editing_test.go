package window

import (
	"path/filepath"
	"strings"
	"testing"

	"sidenote/test/harness"
)

const selectedCompletionLabel = ".cm-tooltip-autocomplete [aria-selected] .cm-completionLabel"

func TestWritingANoteByKeyboard(t *testing.T) {
	vault := createSampleVault(t)
	harness.WriteFile(t, vault, "Trip.md", "")
	w := Start(t, harness.NewHome(t, ""), vault)
	w.openNoteByName("Trip", "Return")

	w.acceptCompletion("See [[prici", "Pricing")
	w.acceptCompletion(" and [[Pricing#open", "Open questions")
	w.Type(" #lat")
	w.WaitForTexts(completionLabels, "later")
	w.PressKeys("Tab")
	w.Type("\n\n## Packing\n\n- [ ] Tent\n\tPegs\n")
	w.PressKeys("shift+Tab")
	w.Type("Map")
	w.PressKeys("ctrl+Return")
	w.Type("\n\n1. One\nTwo\n\n> [!tip] Early\nLeave at six\n\n| Day | Km |\n|---|---|\n| Fri\t12\nIt is far")
	w.PressKeys("ctrl+b", "ctrl+h")
	w.Type("Fri\tThu\n\n")
	w.PressKeys("Escape", "ctrl+semicolon")
	w.Type("seats\n")
	w.WaitFor(`document.activeElement.ariaLabel === "seats"`)
	w.Type("4\n")
	waitForFile(t, vault, "Trip.md", "---\nseats: 4\n---\nSee [[Pricing]] and [[Pricing#Open questions]] #later\n\n"+
		"## Packing\n\n- [ ] Tent\n\t- [ ] Pegs\n- [x] Map\n\n1. One\n2. Two\n\n> [!tip] Early\n> Leave at six\n\n"+
		"| Day | Km |\n|---|---|\n| Thu | 12 |\n\nIt is **far**")
	w.WaitForText(".status-bar", "Saved")

	w.PressKeys("ctrl+End")
	w.WaitForTexts(".md-heading", "Packing")
	w.WaitForTexts(".md-table td", "Thu", "12")
	w.PressKeys("ctrl+e")
	w.WaitForTexts(".md-heading", "## Packing")
	w.WaitForText(".cm-line", "seats: 4")
	w.PressKeys("ctrl+e")
	w.runCommand("fold all")
	w.WaitForTexts(".md-item")
}

func TestEditorShortcutsDoNotAnswerAnApproval(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{"Jobs.md": "Call"})
	model := harness.NewModel(t)
	model.On("tidy", harness.CallTool("Bash", "command", "touch ran"))
	w := Start(t, harness.NewHome(t, model.URL), vault)
	w.sendMessage("tidy up")
	w.WaitForText(".ask", "touch ran")

	w.openNoteByName("Jobs", "Return")
	w.PressKeys("ctrl+Return") // also the shortcut that allows an approval
	waitForFile(t, vault, "Jobs.md", "- [ ] Call")
	w.PressKeys("F2")
	w.WaitFor(`document.activeElement.matches(".prompt-form input")`)
	w.PressKeys("ctrl+z", "ctrl+b", "Escape")
	w.waitForEditorFocus()
	w.Type("!")
	waitForFile(t, vault, "Jobs.md", "- [ ] !Call")
	if harness.FileExists(vault, "ran") || len(w.GetTexts(".ask")) != 1 {
		t.Error("a key pressed in the note answered the approval")
	}
}

func TestPropertyEditsPreserveSourceAndLinksNavigate(t *testing.T) {
	const plan = "---\n# kept\ntitle:   'As typed'\ndone: false\ntags: [a]\nowner: \"[[Ada]]\"\n---\n" +
		"Ask [[Ada#Hours]] about [[Budget]].\n\n- [ ] Call\n\n![[Ada#Hours]]\n"
	vault := harness.CreateDir(t,
		map[string]string{"Plan.md": plan, "Ada.md": "# Ada\n\nLeads design.\n\n## Hours\n\nMornings only.\n"})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.openNoteByName("Plan", "Return")

	w.Click(`.property [type=checkbox]`)
	w.Click(`[aria-label="Add to tags"]`)
	w.Type("b\n\n")
	w.Click(".md-checkbox")
	waitForFile(t, vault, "Plan.md", strings.NewReplacer("false", "true", "[a]", "[a, b]", "[ ]", "[x]").Replace(plan))

	w.WaitForText(".md-embed", "Mornings only.")
	harness.WriteFile(t, vault, "Ada.md", "# Ada\n\nLeads design.\n\n## Hours\n\nEvenings too.\n")
	w.WaitForText(".md-embed", "Evenings too.")
	w.Hover(".property .md-link", "Ada")
	w.WaitForText(".link-preview", "Leads design.")
	w.SendMouse("click", "1")
	w.WaitForTexts(".property.incoming", "owner As typed")

	w.PressKeys("ctrl+alt+Left")
	w.ClickText(".cm-line .md-link", "Budget")
	w.ClickText("dialog button", "Create")
	w.WaitForTexts(activeTab, "Budget")
	waitForFile(t, vault, "Budget.md", "")
}

func TestFiguresLoadLazilyAndShowErrorsInline(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{
		"Plain.md": "Nothing to draw.\n",
		"Figures.md": "Top $x^2$\n\n$$\n\\frac{\n$$\n\n```mermaid\ngraph LR; A--\n```\n\n" +
			"```mermaid\ngraph LR; A-->B\n```\n\n```go\nreturn\n```\n\n**Bottom**\n",
	})
	w := Start(t, harness.NewHome(t, ""), vault)
	const libraryLink = `document.querySelector("link[href*=katex], link[href*=mermaid]")`
	w.openNoteByName("Plain", "Return")
	w.WaitFor("!" + libraryLink)
	initialCount := w.Eval(`document.body.childElementCount`)

	w.openNoteByName("Figures", "Return")
	w.WaitFor(libraryLink +
		` && document.querySelector(".cm-line .katex") && document.querySelector(".md-diagram img")?.naturalWidth`)
	w.WaitForText(".md-formula .md-message", "KaTeX")
	w.WaitForText(".md-diagram .md-message", "A--")
	w.WaitForTexts(".code-keyword", "return")
	w.WaitForTexts(".md-strong", "Bottom")
	w.WaitForTexts(".toast")
	if actual := w.Eval(`document.body.childElementCount`); actual != initialCount {
		t.Errorf("the body had %v child elements, and now has %v", initialCount, actual)
	}
}

func TestPastedAndDroppedImagesBecomeAttachments(t *testing.T) {
	imageData := encodeTestImage(t)
	sourceDir := harness.CreateDir(t, map[string]string{"my photo.png": imageData})
	vault := harness.CreateDir(t, map[string]string{"Album.md": "Dropped\n\n"})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.openNoteByName("Album", "Return")
	w.StartImageSource(filepath.Join(sourceDir, "my photo.png"))

	w.DropImage(".cm-line", "Dropped")
	waitForFile(t, vault, "Album.md", "Dropped![[my photo.png]]\n\n")
	waitForFile(t, vault, "Attachments/my photo.png", imageData)

	w.PressKeys("F6", "ctrl+End", "ctrl+v")
	w.WaitForText(".cm-line", "![[Pasted image 20")
	w.WaitFor(`String([...document.querySelectorAll(".md-picture img")]
		.map((image) => image.naturalWidth)) === "40,40"`)
}
