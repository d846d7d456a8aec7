//go:build soak && linux

package soak

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"sidenote/backend/events"
	"sidenote/backend/vault"
	"sidenote/test/harness"
)

// mountTmpfs mounts a tmpfs with options on dir, until the test's cleanup.
func mountTmpfs(t *testing.T, dir, options string) {
	if err := syscall.Mount("soak", dir, "tmpfs", 0, options); err != nil {
		t.Fatalf("cannot mount a disk (%v); run this through `make soak`", err)
	}
	t.Cleanup(func() { harness.Must(t, syscall.Unmount(dir, syscall.MNT_DETACH)) })
}

// fillDisk exhausts the free space of the file system at dir, until free is called.
func fillDisk(t *testing.T, dir string) (free func()) {
	zeros, err := os.Open("/dev/zero")
	harness.Must(t, err)
	defer zeros.Close()
	fillFile, err := os.Create(filepath.Join(dir, ".ballast"))
	harness.Must(t, err)
	defer fillFile.Close()
	if _, err := io.Copy(fillFile, zeros); !errors.Is(err, syscall.ENOSPC) {
		t.Fatal(err)
	}
	return func() { harness.Must(t, os.Remove(fillFile.Name())) }
}

// diskLayout is a vault and a data directory, each on its own small tmpfs.
type diskLayout struct{ drive, vault, data string }

// Each fault's inject function returns a function that repairs the fault.
var diskFaults = []struct {
	name   string
	inject func(*testing.T, diskLayout) (repair func())
}{
	{"full vault", func(t *testing.T, d diskLayout) func() { return fillDisk(t, d.drive) }},
	{"full data directory", func(t *testing.T, d diskLayout) func() { return fillDisk(t, d.data) }},
	{"read-only vault", func(t *testing.T, d diskLayout) func() {
		harness.Must(t, syscall.Mount("", d.drive, "", syscall.MS_REMOUNT|syscall.MS_BIND|syscall.MS_RDONLY, ""))
		return func() { harness.Must(t, syscall.Mount("", d.drive, "", syscall.MS_REMOUNT|syscall.MS_BIND, "")) }
	}},
	{"vault moved away", func(t *testing.T, d diskLayout) func() {
		harness.Must(t, os.Rename(d.vault, d.vault+" elsewhere"))
		return func() { harness.Must(t, os.Rename(d.vault+" elsewhere", d.vault)) }
	}},
	{"drive unplugged", func(t *testing.T, d diskLayout) func() {
		harness.Must(t, syscall.Mount("soak", d.vault, "tmpfs", 0, "")) // an empty mount point hides the vault
		return func() {
			if remaining, _ := os.ReadDir(d.vault); len(remaining) > 0 {
				t.Errorf("%s was written to the empty mount point", remaining[0].Name())
			}
			harness.Must(t, syscall.Unmount(d.vault, syscall.MNT_DETACH))
		}
	}},
}

// TestDisks injects a disk fault while a note is open and an agent session is running. Whether each operation succeeds
// or fails, no note is torn, the typed text survives, and everything works after the repair.
func TestDisks(t *testing.T) {
	for _, fault := range diskFaults {
		t.Run(fault.name, func(t *testing.T) {
			r := newSummaryRow(t)
			model := harness.NewModel(t)
			notes := buildLinkingNotes()
			home := harness.NewHome(t, model.URL)
			d := diskLayout{drive: t.TempDir(), data: filepath.Join(home.Dir, "sidenote")}
			d.vault = filepath.Join(d.drive, "Notes")
			harness.Must(t, os.Mkdir(d.data, 0o700))
			mountTmpfs(t, d.drive, "size=16m")
			mountTmpfs(t, d.data, "size=64m")
			for name, text := range notes {
				harness.WriteFile(t, d.vault, name, text)
			}
			v, err := vault.Open(d.vault, getDataDir(t, home, d.vault))
			harness.Must(t, err)
			defer v.Close()
			v.Start()
			edited, err := v.LoadEditable("Linker 5.md", "")
			harness.Must(t, err)
			agent := home.Serve(t, d.vault, "--mode", "edit")
			model.On("Read", harness.CallTool("Read", "file_path", "Linker 0.md"))
			agent.RunTurn("Read", events.Deny)

			repair := fault.inject(t, d)
			countOutcome := func(refused bool) {
				if refused {
					r.counts["refused"]++
				} else {
					r.counts["done"]++
				}
			}
			typed := strings.Replace(edited.Text, "Number", "Typed", 1)
			saved, err := v.SaveNote(t.Context(), "Linker 5.md", edited.Hash, typed)
			countOutcome(err != nil || saved.Outcome != vault.SaveWritten)
			_, err = v.ApplyOperation(t.Context(), vault.Create("Made.md", buildNoteText("New.")))
			countOutcome(err != nil)
			if _, err = v.ApplyOperation(t.Context(), vault.Move("Target.md", "Moved.md")); err == nil {
				_, err = v.ApplyOperation(t.Context(), vault.Move("Moved.md", "Target.md"))
			}
			countOutcome(err != nil)
			model.On("Change",
				harness.CallTool("Read", "file_path", "Linker 0.md"),
				harness.CallEdit("Linker 0.md", "Number", strings.Repeat("Longer ", 2000)),
				harness.CallTool("Write", "file_path", "Written.md", "content", buildNoteText("New.")),
				harness.CallTool("mcp__vault__append_to_note", "path", "Linker 1.md", "text", "More."))
			turn := agent.RunTurn("Change", events.Deny)
			for _, done := range harness.FilterEvents[events.ToolDone](turn) {
				countOutcome(done.Status != events.ToolOK)
			}
			r.addRemarkf("the turn %s", harness.RequireEvent[events.Done](t, turn).Reason)
			repair()

			readIntactNotes(t, d.vault)
			reopened, err := v.LoadEditable("Linker 5.md", "")
			if err != nil || reopened.Text != typed && (reopened.Draft == nil || reopened.Draft.Text != typed) {
				t.Errorf("the typed text is in neither the note nor a draft: %v", err)
			}
			_, err = v.SaveNote(t.Context(), "Linker 5.md", edited.Hash, typed)
			harness.Must(t, err)
			notes["Linker 5.md"] = typed
			done := harness.RequireEvent[events.Done](t, agent.RunTurn("Read", events.Deny))
			if done.Reason != events.Completed {
				t.Errorf("the next turn: %+v", done.Error)
			}
			agent.Close()
			home.Run(t, "", "undo", "--vault", d.vault) // it fails if the turn changed nothing
			assertNotes(t, d.vault, notes)
			if t.Failed() {
				t.Log(turn)
			}
			assertJournalConsistent(t, home, d.vault)
		})
	}
}
