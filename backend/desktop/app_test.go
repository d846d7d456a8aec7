package desktop

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sidenote/test/harness"
)

func TestFailedOpenKeepsTheCurrentVault(t *testing.T) {
	app := openApp(t, harness.CreateDir(t, map[string]string{"a.md": ""}))
	system := &SystemService{app}
	before := system.LoadStartupState()
	err := (&VaultService{app}).OpenVault(filepath.Join(t.TempDir(), "missing"))
	if err == nil || !strings.Contains(err.Error(), "no folder") {
		t.Errorf("OpenVault = %v", err)
	}
	after := system.LoadStartupState()
	if after.Root != before.Root || !slices.Equal(after.Settings.Recent, []string{before.Root}) {
		t.Errorf("the startup state became %+v", after)
	}
}

func TestInvalidSettingsPatchIsNotApplied(t *testing.T) {
	system := &SystemService{openApp(t, t.TempDir())}
	for _, patch := range []string{
		`{"theme": "dark", "text_size": 500}`, `{"theme": "dark", "colour": 1}`, `{"theme": 3}`,
	} {
		_, err := system.UpdateSettings([]byte(patch))
		if theme := system.LoadStartupState().Settings.Theme; err == nil || theme != "system" {
			t.Errorf("%s: error = %v, theme = %s", patch, err, theme)
		}
	}
}

func TestCreatedLinkTargetResolvesFromItsLink(t *testing.T) {
	service := &VaultService{openApp(t, harness.CreateDir(t, map[string]string{"Work/Plan.md": ""}))}
	for target, expected := range map[string]string{
		"Idea": "Work/Idea.md", "People/Ada": "People/Ada.md", "../Top.md": "Top.md", "./v1.2": "Work/v1.2.md",
	} {
		created, err := service.CreateLinkTarget("Work/Plan.md", target)
		if err != nil {
			t.Fatal(err)
		}
		if resolved, err := service.ResolveLink("Work/Plan.md", target); created != expected || resolved != expected {
			t.Errorf("%s: created %s and resolves to %s (%v), expected %s", target, created, resolved, err, expected)
		}
	}
	if path, err := service.CreateLinkTarget("Work/Plan.md", "../../Outside"); err == nil {
		t.Errorf("created %s", path)
	}
}

func TestLinkQueriesResolveFromTheSourceNote(t *testing.T) {
	directory := harness.CreateDir(t, map[string]string{"Work/Plan.md": "", "People/Ada.md": ""})
	editor := &EditorService{openApp(t, directory)}
	unresolved, err := editor.FindUnresolvedLinks("Work/Plan.md", []string{"Ada", "./Ada", "Nobody"})
	if err != nil || !slices.Equal(unresolved, []string{"./Ada", "Nobody"}) {
		t.Errorf("unresolved = %q, %v", unresolved, err)
	}
	suggestions, err := editor.SuggestLinks("Work/Plan.md", "Ada")
	if err != nil || !slices.Equal(suggestions, []LinkSuggestion{{Path: "People/Ada.md", Link: "Ada"}}) {
		t.Errorf("suggestions = %+v, %v", suggestions, err)
	}
}

func TestEveryGeneratedRouteIsBound(t *testing.T) {
	generated := harness.ReadFile(t, harness.RepoPath("frontend", "src", "bridge"), "api.gen.ts")
	boundCount := 0
	for _, service := range new(App).Services() {
		serviceType := reflect.TypeOf(service)
		for method := range serviceType.Methods() {
			boundCount++
			route := fmt.Sprintf("  %s: %q,", method.Name, serviceType.Elem().Name())
			if !strings.Contains(generated, route) {
				t.Errorf("api.gen.ts lacks the route %s", route)
			}
		}
	}
	if routeCount := strings.Count(generated, `Service",`); routeCount != boundCount {
		t.Errorf("api.gen.ts has %d routes, but Services has %d methods", routeCount, boundCount)
	}
}

func TestRevealingNeverOpensTheFileItself(t *testing.T) {
	file := filepath.Join(t.TempDir(), "Setup.app")
	for _, goos := range []string{"darwin", "linux", "windows"} {
		if command := buildRevealCommand(goos, file); slices.Equal(command, buildOpenCommand(goos, file)) {
			t.Errorf("%s would run %q", goos, command)
		}
	}
}
