package commands_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sidenote/test/harness"
)

func newPrivateFixture(t *testing.T) accessFixture {
	t.Parallel()
	f := accessFixture{newFixture(t, map[string]string{
		"Work/Journal/Day.md": "zebra\n", "Work/Plan.md": "plan\n", "Salary.md": "zebra salary\n", "A.md": "a\n",
	})}
	f.home.MustRun(t, f.vault, "private", "add", "Work/Journal", "salary")
	return f
}

func (f accessFixture) assertPrivatePaths(expected string) {
	f.t.Helper()
	assertEqual(f.t, expected+"\n", f.home.MustRun(f.t, f.vault, "private", "--json").Stdout)
	if text, _ := f.callMCP("search_notes", `{"query":"zebra"}`); !strings.Contains(text, `"total":0`) {
		f.t.Errorf("search_notes = %s", text)
	}
}

func TestPrivateCommand(t *testing.T) {
	f := newPrivateFixture(t)
	output := f.home.MustRun(t, f.vault, "private", "add", filepath.Join(f.vault, "Salary.md"))
	assertEqual(t, "Salary.md\nWork/Journal\n", output.Stdout)
	if !strings.Contains(output.Stderr, "hard links, copies") {
		t.Errorf("add does not state its limits: %+v", output)
	}
	for command, expected := range map[string]string{
		"add Typo": "does not exist", "add .": "the vault itself", "add ../x": "outside",
		"remove A.md": "not in the list", "remove Work/Journal/Day.md": `its folder "Work/Journal"`,
	} {
		output := f.home.Run(t, "", append([]string{"--vault", f.vault, "private"}, strings.Fields(command)...)...)
		if output.Code != 1 || !strings.Contains(output.Stderr, expected) {
			t.Errorf("%s: %+v", command, output)
		}
	}
	if output := f.home.MustRun(t, f.vault, "search", "zebra"); !strings.Contains(output.Stdout, "Salary.md") {
		t.Errorf("the user's own search is filtered: %+v", output)
	}
	harness.Must(t, os.Remove(filepath.Join(f.vault, "Salary.md")))
	f.assertPrivatePaths(`{"paths":["Salary.md","Work/Journal"],"missing":["Salary.md"]}`)
	output = f.home.MustRun(t, f.vault, "private", "remove", "Salary", "Work/Journal/", "--json")
	assertEqual(t, `{"paths":[]}`+"\n", output.Stdout)
}

func TestARunningServerSeesEachChangeToTheList(t *testing.T) {
	f := newPrivateFixture(t)
	client := startMCPClient(t, f.home, f.vault)
	for _, command := range []string{"add", "remove", "add"} {
		f.home.MustRun(t, f.vault, "private", command, "A.md")
		if err := client.runTool("get_note", "path", "A.md"); (err != nil) != (command == "add") {
			t.Errorf("after %s: %v", command, err)
		}
	}
	harness.Must(t, os.Rename(filepath.Join(f.vault, "A.md"), filepath.Join(f.vault, "B.md")))
	if client.runTool("get_note", "path", "B.md") == nil {
		t.Error("the renamed note was read")
	}
}

func TestPrivatePathsHoldInACopyOfTheVault(t *testing.T) {
	const expected = `{"paths":["Salary.md","Work/Journal"]}`
	f := newPrivateFixture(t)
	original := f.vault
	f.vault = t.TempDir()
	harness.Must(t, os.CopyFS(f.vault, os.DirFS(original)))
	f.assertPrivatePaths(expected)
}

func TestPrivatePathsHoldWhenTheIdentityIsInDoubt(t *testing.T) {
	f := newPrivateFixture(t)
	harness.Must(t, os.RemoveAll(f.vault))
	f.vault = harness.CreateDir(t, map[string]string{
		"Work/Journal/Day.md": "zebra 2\n", "Work/Plan.md": "plan 2\n", "Salary.md": "zebra 2\n", "A.md": "a 2\n",
	})
	if output := f.home.Run(t, "", "mcp", "--vault", f.vault); !strings.Contains(output.Stderr, "cannot tell") {
		t.Fatalf("the vault opened although its identity is in doubt: %+v", output)
	}
	f.home.MustRun(t, f.vault, "identify", "new")
	f.assertPrivatePaths(`{"paths":["Salary.md","Work/Journal"]}`)
}

func TestPrivatePathsHoldInANestedVault(t *testing.T) {
	f := newPrivateFixture(t)
	f.vault = filepath.Join(f.vault, "Work")
	f.assertPrivatePaths(`{"paths":["Journal"]}`)
	f.vault = filepath.Join(f.vault, "Journal")
	f.assertPrivatePaths(`{"paths":[""]}`)
}
