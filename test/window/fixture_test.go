package window

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/test/harness"
)

func encodeTestImage(t *testing.T) string {
	var encoded bytes.Buffer
	harness.Must(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 40, 30))))
	return encoded.String()
}

func waitForFile(t *testing.T, dir, name, expected string) {
	t.Helper()
	var actual []byte
	defer func() {
		if string(actual) != expected {
			t.Logf("actual content: %q", actual)
		}
	}()
	harness.WaitUntil(t, fmt.Sprintf("%s contains %q", name, expected), func() bool {
		var err error
		actual, err = os.ReadFile(filepath.Join(dir, name))
		return err == nil && string(actual) == expected
	})
}

func assertSent(t *testing.T, model *harness.Model, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(model.LastRequest().Body, text) {
			t.Errorf("the model was not sent %q", text)
		}
	}
}

// startWithAgent opens vault in a window whose agent is the real CLI and the returned model.
func startWithAgent(t *testing.T, vault string) (*Window, *harness.Model, harness.Home) {
	model := harness.NewModel(t)
	home := harness.NewHome(t, model.URL)
	w := Start(t, home, vault)
	w.WaitForText(".status-bar", "Claude Code, API key")
	return w, model, home
}

// readVaultFiles returns the content of each file under dir by relative path, except under top-level dot entries.
func readVaultFiles(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, d os.DirEntry, err error) error {
		if rel, _ := filepath.Rel(dir, path); err == nil && !d.IsDir() && !strings.HasPrefix(rel, ".") {
			files[rel] = harness.ReadFile(t, dir, rel)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// replaceFile atomically replaces the file name with a new one that contains text, as a sync client does.
func replaceFile(t *testing.T, vault, name, text string) {
	t.Helper()
	harness.WriteFile(t, vault, ".incoming", text)
	harness.Must(t, os.Rename(filepath.Join(vault, ".incoming"), filepath.Join(vault, name)))
}

const (
	treeNames   = ".tree .row-name"
	tabNames    = "[role=tab]"
	activeTab   = "[role=tab][aria-selected=true]"
	pickerNames = ".picker-item > bdi:not(.item-detail)"
	caretLine   = `getSelection().focusNode &&
		(getSelection().focusNode.parentElement.closest(".cm-line") ?? getSelection().focusNode).textContent`
)

func createSampleVault(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "Field notes")
	if err := demo.CopySample(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}
