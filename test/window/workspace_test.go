package window

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sidenote/test/harness"
)

// listFileStats returns the path, size and modification time of every entry under dir.
func listFileStats(t *testing.T, dir string) (files []string) {
	t.Helper()
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			files = append(files, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestBrowsingByKeyboardChangesNothing(t *testing.T) {
	vault := createSampleVault(t)
	before := listFileStats(t, vault)
	w := Start(t, harness.NewHome(t, ""), vault)
	w.WaitForText(".status-bar", "12 notes")

	w.PressKeys("ctrl+shift+e")
	w.WaitFor(`document.activeElement.role === "tree"`)
	w.Type("pro")
	w.PressKeys("Right")
	w.WaitForText(treeNames, "Onboarding")
	w.PressKeys("Down", "Down", "Return")
	w.WaitForTexts(tabNames, "Onboarding")
	w.waitForEditorFocus()

	w.openNoteByName("Pricing", "Return")
	w.WaitForText(".backlinks li", "2026-11-12 Review")
	w.PressKeys("ctrl+alt+Left")
	w.WaitForTexts(tabNames, "Onboarding")
	w.PressKeys("ctrl+alt+Right")
	w.WaitForTexts(tabNames, "Pricing")
	w.openNoteByName("Launch plan", "ctrl+Return")
	w.PressKeys("ctrl+Tab")
	w.WaitForTexts(activeTab, "Pricing")

	w.PressKeys("ctrl+shift+o")
	w.WaitForText(pickerNames, "Open questions")
	w.Type("open\n")
	w.waitForEditorFocus()
	w.WaitFor(caretLine + `.includes("Open questions")`)

	w.PressKeys("ctrl+w")
	w.WaitForTexts(tabNames, "Launch plan")
	w.PressKeys("ctrl+shift+t")
	w.WaitForTexts(tabNames, "Launch plan", "Pricing")

	var unlabelled []string
	w.EvalInto(`[...document.querySelectorAll("button, input, textarea, select")]
		.filter((e) => !(e.ariaLabel || e.textContent.trim() || e.labels?.length))
		.map((e) => e.outerHTML)`, &unlabelled)
	if len(unlabelled) > 0 {
		t.Errorf("a screen reader has no name for %q", unlabelled)
	}

	w.Quit()
	if diff := cmp.Diff(before, listFileStats(t, vault)); diff != "" {
		t.Error("browsing changed the vault:\n", diff)
	}
}

func TestSearchTagsTypesAndBacklinks(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{
		"Café.md":   "---\ntype: Place\n---\n# Café\n\nOpens early.\n\nTry the <b>scones</b> there. #food\n",
		"Monday.md": "Rain all day. We met at [[Café|the café]] at nine. #diary #food\n",
	})
	w := Start(t, harness.NewHome(t, ""), vault)

	w.PressKeys("ctrl+shift+f")
	w.WaitFor(`document.activeElement.ariaLabel === "Search the vault"`)
	w.Type("scone")
	w.WaitForText(".hit-snippet", "<b>scones</b>")
	w.WaitForTexts(".hit mark", "scone")
	w.PressKeys("Return")
	w.waitForEditorFocus()
	w.WaitFor(caretLine + `.includes("scones")`)
	w.WaitForText(".backlinks li", "We met at the café at nine.")

	harness.WriteFile(t, vault, "Tuesday.md", "Baked scones.\n")
	w.WaitForText(".hit-title", "Tuesday")
	w.PressKeys("ctrl+shift+f")
	w.Type("nowhere")
	w.WaitForText(".navigator-view .empty", "No results")

	w.ClickText(".navigator-sections .row", "Tags")
	w.WaitForTexts(".navigator-view [role=option]", "food 2", "diary 1")
	w.ClickText(".navigator-view [role=option]", "diary")
	w.WaitForTexts(".hit-title", "Monday")

	w.Click(`[aria-label="Back to the files"]`)
	w.ClickText(".type .row", "Place")
	w.WaitForTexts(rowNames, "Café")
	w.ClickText(rowNames+" bdi", "Café")
	w.ClickText(".backlinks button", "Monday")
	w.WaitForTexts(activeTab, "Monday")
}

func TestARestartRestoresTheWorkspace(t *testing.T) {
	home := harness.NewHome(t, "")
	vault := createSampleVault(t)
	w := Start(t, home, vault)
	w.Resize(1200, 700)
	w.Hover(".column-navigator > .resizer", "")
	w.SendMouse("mousedown", "1", "mousemove_relative", "60", "0")
	w.SendMouse("mouseup", "1")
	const navigatorWidth = `document.querySelector(".column-navigator").offsetWidth`
	w.WaitFor(navigatorWidth + " > 300")
	width := w.Eval(navigatorWidth)

	w.PressKeys("ctrl+comma")
	w.ClickText(".choices label", "Dark")
	w.PressKeys("Escape", "ctrl+equal", "ctrl+j")
	w.openNoteByName("Ideas", "Return")
	w.openNoteByName("Pricing", "ctrl+Return")
	w.waitForEditorFocus()
	w.PressKeys("ctrl+End")
	w.Type("Typed just")
	w.Quit()

	w = Start(t, home)
	w.WaitForTexts(tabNames, "Ideas", "Pricing")
	w.WaitForText(treeNames, "Support rota")
	w.waitForEditorFocus()
	w.Type(" before quitting")
	w.WaitFor(caretLine + `.includes("Typed just before quitting")`)
	actual := w.Eval(`[innerWidth, ` + navigatorWidth + `, document.querySelector(".column-panel").hidden,
		getComputedStyle(document.body).backgroundColor,
		getComputedStyle(document.querySelector(".cm-content")).fontSize]`)
	if diff := cmp.Diff([]any{1200.0, width, true, "rgb(31, 30, 28)", "17px"}, actual); diff != "" {
		t.Error(diff)
	}

	w.Resize(900, 700)
	w.WaitForTexts(treeNames)
	w.Click(`[aria-label="Show the navigator"]`)
	w.ClickText(treeNames, "Onboarding")
	w.WaitForTexts(activeTab, "Onboarding")
	w.WaitForTexts(treeNames)
}

func TestEmptyAndMissingVaultsShowGuidance(t *testing.T) {
	home := harness.NewHome(t, "")
	parent := t.TempDir()
	vault := filepath.Join(parent, "Notes")
	unmountedPath := filepath.Join(t.TempDir(), "Unplugged")
	harness.Must(t, os.Mkdir(vault, 0o755))
	w := Start(t, home, vault)
	w.WaitForText(".navigator-view .empty", "No notes yet")
	harness.WriteFile(t, vault, "First.md", "One\n")
	w.WaitForTexts(treeNames, "First")

	harness.Must(t, os.Rename(vault, unmountedPath))
	w.WaitForText(".navigator-view .empty", "The vault cannot be read")
	harness.Must(t, os.Rename(unmountedPath, vault))
	w.WaitForTexts(treeNames, "First")
	w.Quit()

	harness.Must(t, os.Rename(vault, unmountedPath))
	w = Start(t, home)
	w.WaitForText(".welcome .error-message", "There is no folder at "+vault)
	w.ClickText(".welcome button", "Try the sample vault")
	w.WaitFor(`document.querySelector(".vault-name")?.textContent === "Sample vault"`)
	w.WaitForTexts(tabNames, "Start here")

	harness.Must(t, os.Rename(unmountedPath, vault))
	w.Click(".vault-name")
	w.ClickText(".menu-item", "Notes")
	w.WaitFor(`document.querySelector(".vault-name")?.textContent === "Notes"`)
	w.WaitForTexts(treeNames, "First")
}

func TestOpenNoteShowsTheAgentsNote(t *testing.T) {
	model := harness.NewModel(t)
	model.On("show me", harness.CallTool("mcp__vault__open_note", "path", "Pricing"))
	w := Start(t, harness.NewHome(t, model.URL), createSampleVault(t))
	w.openNoteByName("Ideas", "Return")
	w.sendMessage("show me the price")
	w.PressKeys("ctrl+j") // the turn continues while the panel is hidden
	w.WaitForTexts(tabNames, "Ideas", "Pricing")
	w.PressKeys("ctrl+j")
	w.WaitForText(".column-panel", "Done.")
}
