package main

import (
	"strings"
	"testing"

	"sidenote/test/harness"
)

func TestGoModulesOfEachSystem(t *testing.T) {
	t.Chdir(harness.RepoPath())
	all := notices{}
	if err := all.addGoModules("windows"); err != nil {
		t.Fatal(err)
	}
	text := all.String()
	for _, expected := range []string{
		"\nGo\n", "The Go Authors", "github.com/wailsapp/go-webview2 v", "modernc.org/sqlite v",
	} {
		if !strings.Contains(text, expected) {
			t.Errorf("the notices lack %q", expected)
		}
	}
	if strings.Contains(text, "pgregory.net/rapid") {
		t.Error("the notices name a module that only tests use")
	}
}

func TestNPMPackages(t *testing.T) {
	project := harness.CreateDir(t, map[string]string{
		"package-lock.json": `{"packages": {"": {},
			"node_modules/a": {"version": "1.0.0"},
			"node_modules/a/node_modules/@s/b": {"version": "2.0.0"},
			"node_modules/bare": {"version": "3.0.0", "license": "ISC"},
			"node_modules/absent": {"optional": true},
			"node_modules/tool": {"dev": true}}}`,
		"node_modules/a/LICENSE":                      "Same\r\nterms\r\n",
		"node_modules/a/node_modules/@s/b/licence.md": "Same\nterms",
		"node_modules/bare/index.js":                  "",
	})
	all := notices{}
	if err := all.addNPMPackages(project); err != nil {
		t.Fatal(err)
	}
	for _, expected := range []string{"@s/b 2.0.0\na 1.0.0\n\nSame\nterms\n", "bare 3.0.0\n\nLicensed under ISC"} {
		if !strings.Contains(all.String(), expected) {
			t.Errorf("no %q in:\n%s", expected, all)
		}
	}

	harness.WriteFile(t, project, "package-lock.json", `{"packages": {"node_modules/bare": {"version": "3.0.0"}}}`)
	if err := all.addNPMPackages(project); err == nil {
		t.Error("a package with no licence at all was accepted")
	}
}
