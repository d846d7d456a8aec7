package vault_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sidenote/backend/access"
	"sidenote/backend/vault"
	"sidenote/test/harness"
)

// privateFixture is a vault whose folder Work/Journal and note Salary.md are private.
type privateFixture struct {
	*testing.T
	root, dataDir string
	vault         *vault.Vault
}

func newPrivateFixture(t *testing.T) *privateFixture {
	f := &privateFixture{T: t, dataDir: t.TempDir(), root: harness.CreateDir(t, map[string]string{
		"Work/Journal/Monday.md": "quokka [[Plan]]\n", "Work/Journal/Deep/Tuesday.md": "quokka too\n",
		"Salary.md": "quokka salary\n", "Plan.md": "plan [[Tuesday]] [m](Work/Journal/Monday.md)\n", "Open/A.md": "a\n",
	})}
	f.vault = f.openVault()
	list := f.vault.PrivateList()
	harness.Must(t, errors.Join(list.AddPath("work/journal/"), list.AddPath("Salary")))
	return f
}

func (f *privateFixture) openVault() *vault.Vault {
	v, err := vault.Open(f.root, f.dataDir)
	harness.Must(f, err)
	f.Cleanup(func() { v.Close() })
	return v
}

func (f *privateFixture) loadView() vault.View {
	f.Helper()
	filter, err := f.vault.PrivateList().ExtendFilter(f.Context(), nil)
	harness.Must(f, err)
	return f.vault.NewView(filter)
}

// assertListed compares the list, in which ? marks a missing path, and checks that no search finds a private note.
func (f *privateFixture) assertListed(expected string) {
	f.Helper()
	paths, err := f.vault.PrivateList().ListPaths(f.Context())
	harness.Must(f, err)
	var names []string
	for _, path := range paths {
		if path.IsMissing {
			path.Path += "?"
		}
		names = append(names, path.Path)
	}
	results, err := f.loadView().Search(f.Context(), "quokka", 10, 0)
	if actual := strings.Join(names, " "); actual != expected || err != nil || results.Total != 0 {
		f.Errorf("list = %q, expected %q; search = %+v, %v", actual, expected, results, err)
	}
}

func (f *privateFixture) runShell(script string) {
	f.Helper()
	harness.RequireUnix(f)
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = f.root
	if output, err := cmd.CombinedOutput(); err != nil {
		f.Fatalf("%s: %v: %s", script, err, output)
	}
}

func (f *privateFixture) applyOperation(op vault.Operation) vault.Outcome {
	f.Helper()
	outcome, err := f.vault.ApplyOperation(f.Context(), op)
	harness.Must(f, err)
	return outcome
}

func TestPrivatePathsFollowOutsideMoves(t *testing.T) {
	for _, c := range []struct{ script, expected string }{
		{"mv Work/Journal Diary; mv Salary.md Open/Pay.md", "Diary Open/Pay.md"},
		{"mv Work Job; mv Salary.md Pay.md; echo more >> Pay.md", "Job/Journal Pay.md"},
		{"cp -r Work/Journal Diary; rm -r Work; cp Salary.md Pay.md; rm Salary.md", "Diary Pay.md"},
		{"rm Salary.md; echo quokka edited > Open/Salary.md", "Open/Salary.md Work/Journal"},
		{"mv Salary.md Pay.md; echo quokka new > Salary.md", "Pay.md Salary.md Work/Journal"},
		{"echo quokka saved > t; mv t Salary.md", "Salary.md Work/Journal"},
		{"mv Work Job; ln -s Job Work", "Job/Journal Salary.md Work/Journal"},
		{"mkdir .trash; mv Salary.md .trash", "Work/Journal"},
		{"rm -r Salary.md Work; echo new > New.md; mkdir Empty", "Salary.md? Work/Journal?"},
	} {
		for _, isOpen := range []bool{true, false} {
			t.Run(fmt.Sprint(c.script, isOpen), func(t *testing.T) {
				t.Parallel()
				f := newPrivateFixture(t)
				f.assertListed("Salary.md Work/Journal")
				f.runShell(c.script)
				if !isOpen {
					f.vault = f.openVault()
				}
				f.assertListed(c.expected)
			})
		}
	}
}

// Only a list that is too old to have a racy timestamp is cached.
func TestACachedPrivateListFollowsMoves(t *testing.T) {
	for _, extraCount := range []int{0, 40} {
		t.Run(fmt.Sprint(extraCount), func(t *testing.T) {
			t.Parallel()
			f := newPrivateFixture(t)
			var extraNames string
			for i := range extraCount {
				name := fmt.Sprintf("z%02d.md", i)
				harness.WriteFile(t, f.root, name, name)
				harness.Must(t, f.vault.PrivateList().AddPath(name))
				extraNames += " " + name
			}
			f.vault.Start()
			time.Sleep(2100 * time.Millisecond)
			for range 2 {
				f.assertListed("Salary.md Work/Journal" + extraNames)
			}
			f.runShell("mv Work Job; ln -s Job Work")
			f.assertListed("Job/Journal Salary.md Work/Journal" + extraNames)
		})
	}
}

func TestASaveByRenamingKeepsANotePrivate(t *testing.T) {
	f := newPrivateFixture(t)
	f.runShell("mv Salary.md Salary.md~")
	f.assertListed("Salary.md~ Work/Journal")
	f.runShell("echo quokka saved > Salary.md; rm Salary.md~")
	f.assertListed("Salary.md Work/Journal")
}

func TestAMissingPrivatePathIsFoundWhenItReturns(t *testing.T) {
	f := newPrivateFixture(t)
	outside := filepath.Join(t.TempDir(), "Journal")
	harness.Must(t, os.Rename(filepath.Join(f.root, "Work", "Journal"), outside))
	f.assertListed("Salary.md Work/Journal?")
	harness.Must(t, os.Rename(outside, filepath.Join(f.root, "Open", "Diary")))
	f.assertListed("Open/Diary Salary.md")
}

func TestPrivatePathsFollowMovesAndTheTrash(t *testing.T) {
	f := newPrivateFixture(t)
	trashedDay := f.applyOperation(vault.Trash("Work/Journal/Monday.md")).Path
	f.applyOperation(vault.Rename("Work", "Job"))
	f.applyOperation(vault.Rename("Salary", "Pay"))
	f.applyOperation(vault.Create("Salary", "a name used before"))
	f.assertListed("Job/Journal Pay.md")
	trashedPay := f.applyOperation(vault.Trash("Pay")).Path
	f.applyOperation(vault.Create("Pay", "public"))
	f.assertListed("Job/Journal")
	f.applyOperation(vault.Restore(trashedPay))
	f.applyOperation(vault.Restore(trashedDay))
	f.assertListed("Job/Journal Pay 2.md Work/Journal/Monday.md")
	f.applyOperation(vault.Restore(f.applyOperation(vault.Trash("Tuesday")).Path))
	f.applyOperation(vault.Duplicate("Tuesday"))
	f.applyOperation(vault.Duplicate("Pay 2"))
	f.assertListed("Job/Journal Pay 2 2.md Pay 2.md Work/Journal/Monday.md")
}

func TestAnUnreadablePrivateListFailsClosed(t *testing.T) {
	for _, content := range []string{"", "{", `{"version":2,"value":[]}`, `{"version":1,"value":[{"path":"../a"}]}`} {
		f := newPrivateFixture(t)
		f.loadView()
		harness.WriteFile(t, f.dataDir, "private.json", content)
		_, err := f.vault.PrivateList().ExtendFilter(t.Context(), nil)
		if err == nil || f.vault.PrivateList().AddPath("Plan") == nil {
			t.Errorf("a list of %q was accepted", content)
		}
		f.applyOperation(vault.Rename("Plan", "Renamed"))
		if harness.ReadFile(t, f.dataDir, "private.json") != content {
			t.Errorf("a list of %q was replaced", content)
		}
	}
}

func TestAModelsMoveUpdatesPrivateLinksSilently(t *testing.T) {
	f := newPrivateFixture(t)
	move := func(from, to string) (vault.Outcome, error) {
		op := f.loadView().RestrictOperation(vault.Move(from, to), from, to)
		return f.vault.ApplyAgentOperation(t.Context(), nil, op)
	}
	outcome, err := move("Plan", "Open/Roadmap")
	if err != nil || strings.Contains(fmt.Sprint(outcome), "Monday") ||
		harness.ReadFile(t, f.root, "Work/Journal/Monday.md") != "quokka [[Roadmap]]\n" ||
		!strings.Contains(harness.ReadFile(t, f.root, "Open/Roadmap.md"), "Work/Journal/Monday.md") {
		t.Errorf("outcome = %+v, %v", outcome, err)
	}
	// [[Tuesday]] would have to become [[Deep/Tuesday]].
	if _, err := move("Open/A", "Tuesday"); err == nil || strings.Contains(err.Error(), "Deep") {
		t.Errorf("a move that takes the name of a linked private note: %v", err)
	}
	if _, err := move("Work", "Job"); !errors.Is(err, access.ErrPrivate) {
		t.Errorf("a move of the parent: %v", err)
	}
	harness.WriteFile(t, f.root, "Work/Journal/Monday.md", "quokka \xff [[Roadmap]]\n")
	if _, err := move("Roadmap", "Plan"); err != nil && strings.Contains(err.Error(), "Monday") {
		t.Errorf("the error names a private note: %v", err)
	}
}

func TestWaitForChangeSeesAnotherProcess(t *testing.T) {
	f := newPrivateFixture(t)
	previous, err := f.vault.PrivateList().ListPaths(t.Context())
	harness.Must(t, errors.Join(err, f.vault.Sync(t.Context())))
	other := f.openVault()
	time.AfterFunc(20*time.Millisecond, func() { _ = other.PrivateList().RemovePath(t.Context(), "SALARY") })
	paths, err := f.vault.PrivateList().WaitForChange(t.Context(), previous)
	if err != nil || len(paths) != 1 {
		t.Errorf("paths = %+v, %v", paths, err)
	}
}

func TestAStoredPrivateListKeepsOpening(t *testing.T) {
	f := newPrivateFixture(t)
	harness.WriteFile(t, f.dataDir, "private.json", `{"version":1,"value":[`+
		`{"path":"Pay.md","id":{"inode":1,"birth_time":1},"modified":1,`+
		`"sample":[{"path":"","size":14,"modified":1,"hash":"WIJhhMbESFb-sL3dtzB5T9F8"}]},`+
		`{"path":"Work","is_directory":true}]}`)
	f.assertListed("Salary.md Work")
}
