//go:build soak && linux

package soak

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/backend/history"
	"sidenote/test/harness"
	"sidenote/test/window"
)

// A killFixture is one vault and data directory, in which Sidenote is killed repeatedly.
type killFixture struct {
	*summaryRow
	t     *testing.T
	model *harness.Model
	home  harness.Home
	vault string
	notes map[string]string // their content before each round
}

func TestKills(t *testing.T) {
	scenarios := []struct {
		name  string
		round func(*killFixture, int)
	}{
		{"turns", (*killFixture).killDuringTurn},
		{"saves", (*killFixture).killDuringSave},
		{"moves", (*killFixture).killDuringMove},
		{"undos", (*killFixture).killDuringUndo},
	}
	for _, scenario := range scenarios {
		t.Run(scenario.name, func(t *testing.T) {
			f := &killFixture{
				summaryRow: newSummaryRow(t), t: t, model: harness.NewModel(t), notes: buildLinkingNotes(),
			}
			f.home = harness.NewHome(t, f.model.URL)
			f.vault = harness.CreateDir(t, f.notes)
			harness.WriteFile(t, f.vault, "Shared.md", buildNoteText("theirs 0", "A line between.", "typed 0"))
			assertHardLinks := f.createHardLinks()
			for n := 1; f.counts["kills"] < *killCount/4 && !t.Failed(); n++ {
				stop := f.startExternalWriter()
				scenario.round(f, n)
				assertNotes(t, f.vault, stop())
				harness.WaitUntil(t, "no process is left", func() bool { return len(listHomeProcesses(f.home)) == 0 })
			}
			f.counts["journal entries read back"] = assertJournalConsistent(t, f.home, f.vault)
			f.mustRun("search", "Note")
			assertHardLinks()
			if tempFiles, _ := filepath.Glob(filepath.Join(f.vault, ".sidenote-*")); len(tempFiles) > 0 {
				t.Errorf("temporary files outlived the next opening of the vault: %q", tempFiles)
			}
		})
	}
}

// createHardLinks links the notes that no round deletes into a directory outside the vault.
// The function that it returns asserts that each note still has the inode of its link.
func (f *killFixture) createHardLinks() (assert func()) {
	directory := f.t.TempDir()
	names := maps.Clone(f.notes)
	delete(names, "Linker 2.md")
	delete(names, "Linker 3.md")
	for name := range names {
		harness.Must(f.t, os.Link(filepath.Join(f.vault, name), filepath.Join(directory, name)))
	}
	return func() {
		for name := range names {
			link, err := os.Stat(filepath.Join(directory, name))
			harness.Must(f.t, err)
			note, err := os.Stat(filepath.Join(f.vault, name)) // Target.md may have moved
			if err == nil && !os.SameFile(link, note) {
				f.t.Errorf("%s lost its inode", name)
			}
		}
	}
}

// startExternalWriter writes its own notes, and one line of Shared.md, as a sync client would. stop returns the last
// content of its own notes.
func (f *killFixture) startExternalWriter() (stop func() map[string]string) {
	written := map[string]string{}
	temp := filepath.Join(f.t.TempDir(), "temp")
	writeAtomically := func(name, text string) {
		err := os.WriteFile(temp, []byte(text), 0o644)
		if err == nil {
			err = os.Rename(temp, filepath.Join(f.vault, name))
		}
		if err != nil {
			f.t.Error(err)
		}
	}
	var stopped atomic.Bool
	var writer sync.WaitGroup
	writer.Go(func() {
		for n := 0; !stopped.Load(); n++ {
			line := fmt.Sprint("theirs ", time.Now().UnixNano())
			name := fmt.Sprintf("Outside %d.md", n%5)
			written[name] = buildNoteText(line)
			writeAtomically(name, written[name])
			if shared, err := os.ReadFile(filepath.Join(f.vault, "Shared.md")); err == nil {
				lines := strings.SplitN(string(shared), "\n", 4)
				lines[2] = line
				writeAtomically("Shared.md", strings.Join(lines, "\n"))
			}
			time.Sleep(50 * time.Millisecond)
		}
	})
	stop = func() map[string]string {
		stopped.Store(true)
		writer.Wait()
		return written
	}
	f.t.Cleanup(func() { stop() })
	return stop
}

func (f *killFixture) mustRun(args ...string) harness.Output {
	f.t.Helper()
	return f.home.MustRun(f.t, f.vault, args...)
}

// scriptWriteTurn scripts a turn that makes extraCalls, and then writes through the CLI's tools and the vault's. It
// returns the number of those calls.
func (f *killFixture) scriptWriteTurn(n int, extraCalls ...demo.Block) (callCount int) {
	word := fmt.Sprint("round", n)
	callVaultTool := func(tool string, input demo.Input) demo.Block {
		return demo.NewToolCallBlock("mcp__vault__"+tool, input)
	}
	blocks := append(extraCalls,
		demo.NewToolCallBlock("Edit", demo.Input{"file_path": "Linker 0.md", "old_string": "Number", "new_string": word}),
		callVaultTool("append_to_note", demo.Input{"path": "Linker 1.md", "text": word}),
		callVaultTool("create_note", demo.Input{"path": "Made.md", "content": buildNoteText(word)}),
		callVaultTool("move_note", demo.Input{"from": "Target.md", "to": "Moved.md"}),
		demo.NewToolCallBlock("Write", demo.Input{"file_path": "Written.md", "content": buildNoteText(word)}),
		callVaultTool("trash_note", demo.Input{"path": "Linker 2.md"}),
	)
	f.model.On("Change", harness.CallTool("Read", "file_path", "Linker 0.md"), demo.NewReply(blocks...))
	return len(blocks)
}

// readOwnedNotes returns the notes that the external writer does not write. A note that is absent maps to "".
func (f *killFixture) readOwnedNotes() map[string]string {
	notes := map[string]string{"Made.md": "", "Moved.md": "", "Written.md": ""}
	for name := range f.notes {
		notes[name] = ""
	}
	for name, text := range readIntactNotes(f.t, f.vault) {
		if _, isOwned := notes[name]; isOwned {
			notes[name] = text
		}
	}
	return notes
}

// maybeWaitForClaimExpiry waits, half of the time, until the killed process's claims have expired. The external writer
// continues meanwhile.
func (f *killFixture) maybeWaitForClaimExpiry() {
	if f.IntN(2) == 0 {
		time.Sleep(2500 * time.Millisecond)
	}
}

// killDuringTurn kills `serve` between a turn's writes. Undo must revert all of them, and redo must restore the state
// after the kill.
func (f *killFixture) killDuringTurn(n int) {
	var shell []demo.Block
	if f.IntN(2) == 0 {
		const command = `rm "Linker 3.md"; sleep 0.1; echo More. >> "Linker 4.md"; sleep 0.1`
		shell = append(shell, demo.NewToolCallBlock("Bash", demo.Input{"command": command}))
	}
	before := f.readOwnedNotes()
	callCount := f.scriptWriteTurn(n, shell...)
	server := f.home.Serve(f.t, f.vault, "--mode", "edit", "--allow", "Bash")
	server.Send("Change")
	id := server.Next().Conversation
	for range 1 + f.IntN(callCount) {
		harness.WaitForEvent[events.ToolDone](server)
	}
	time.Sleep(f.pickDuration(f.pickDuration(400*time.Millisecond) + 1))
	harness.Must(f.t, server.Cmd.Process.Kill())
	killTime := time.Now()
	server.Close()
	f.counts["kills"]++
	harness.WaitUntil(f.t, "the CLI is gone", func() bool { return len(listHomeProcesses(f.home)) == 0 })
	f.maybeWaitForClaimExpiry()
	f.mustRun("search", "Note") // opening the vault completes an interrupted move
	crashed := f.readOwnedNotes()

	turnArgs := []string{"--conversation", id, "--turn", "1"}
	if shell != nil {
		// External writes during the command are attributed to the shell. Exclude them, as the window allows.
		f.mustRun("run", "--conversation", id, "Hello")
		logged := f.mustRun("conversations", id, "--json").ParseEvents(f.t)
		for _, changes := range harness.FilterEvents[events.Changes](logged) {
			for _, file := range changes.Files {
				if _, isOwned := before[file.Path]; isOwned {
					turnArgs = append(turnArgs, file.Path)
				}
			}
		}
	}
	// The last heartbeat may be 500 ms older than the kill.
	claimsExpired := time.Since(killTime) > 1500*time.Millisecond
	deletedPath := "Linker 3.md"
	if claimsExpired && crashed[deletedPath] == "" && !slices.Contains(turnArgs, deletedPath) {
		// A deletion that the kill kept out of the journal can be dated only by its directory's mtime, which the
		// external writer has since advanced.
		f.counts["deletions restored from the history"]++
		restoreDeleted(f.t, f.home, f.vault, deletedPath)
		crashed = f.readOwnedNotes()
	}
	if maps.Equal(crashed, before) {
		f.counts["before any change"]++
		return
	}
	for i, verb := range []string{"undo", "redo", "undo"} {
		f.mustRun(append([]string{verb}, turnArgs...)...)
		assertNotes(f.t, f.vault, []map[string]string{before, crashed}[i%2])
	}
	log := f.mustRun("conversations", id, "--json").ParseEvents(f.t)
	f.counts[string(harness.FilterEvents[events.Done](log)[0].Reason)+" and undone"]++
	if f.t.Failed() {
		f.t.Log(log)
	}
}

// saveLoopScript saves in a tight loop through the window's bindings, and records the hash of each version that it
// reads.
const saveLoopScript = `(async () => {
	const app = Object.assign({}, ...Object.values(window.go.desktop));
	for (let count = %d; ; count++) {
		for (const path of ["Target.md", "Shared.md"]) {
			const note = await app.LoadNote(path, "");
			const text = note.text.replace(/(typed \d+|Linked to.)/, "typed " + count);
			const saved = await app.SaveNote(path, note.hash, text);
			window.seen.shown.push(note.hash);
			if (saved.outcome !== "saved" && saved.outcome !== "merged") continue;
			window.seen.written.push({ path, hash: saved.hash });
			if (path === "Target.md") window.seen.saved = count;
		}
	}
})().catch((error) => { window.seen.error = String(error) })`

// killDuringSave kills the window while it saves one note that only it writes, and one that the external writer writes
// too.
func (f *killFixture) killDuringSave(n int) {
	w := window.Start(f.t, f.home, f.vault)
	w.Eval(`void (window.seen = {shown: [], written: []}, ` + fmt.Sprintf(saveLoopScript, n*1_000_000) + `)`)
	w.WaitFor(`window.seen.saved || window.seen.error`)
	time.Sleep(f.pickDuration(300 * time.Millisecond))
	var seen struct {
		Shown   []string
		Written []struct{ Path, Hash string }
		Saved   int
		Error   string
	}
	w.EvalInto(`window.seen`, &seen)
	time.Sleep(f.pickDuration(10 * time.Millisecond))
	w.Kill()
	f.counts["kills"]++
	f.counts["versions found again"] += len(seen.Shown) + len(seen.Written)

	var onDisk int
	_, err := fmt.Sscanf(readIntactNotes(f.t, f.vault)["Target.md"], "# Note\n\ntyped %d", &onDisk)
	if err != nil || onDisk < seen.Saved || seen.Error != "" {
		f.t.Errorf("save %d was confirmed, and the note holds %d (%v) %s", seen.Saved, onDisk, err, seen.Error)
	}
	store := history.New(getDataDir(f.t, f.home, f.vault))
	defer store.Close()
	for _, hash := range seen.Shown {
		assertVersionStored(f.t, store, hash)
	}
	listed := map[string]map[string]bool{
		"Target.md": listVersionHashes(f.t, store, "Target.md"),
		"Shared.md": listVersionHashes(f.t, store, "Shared.md"),
	}
	for _, save := range seen.Written {
		if !listed[save.Path][save.Hash] {
			f.t.Errorf("the history of %s lacks the saved version %s", save.Path, save.Hash)
		}
	}
}

// killDuringMove kills `mcp` while it renames a note back and forth. After the vault is reopened, every link must
// resolve to the note.
func (f *killFixture) killDuringMove(int) {
	cmd := f.home.Command(f.t, "mcp", "--vault", f.vault)
	client := mcp.NewClient(&mcp.Implementation{Name: "soak"}, nil)
	session, err := client.Connect(f.t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	harness.Must(f.t, err)
	defer session.Close()
	for moves := 0; ; moves++ {
		from := "Target.md"
		to := "Moved.md"
		if harness.FileExists(f.vault, to) {
			from, to = to, from
		}
		start := time.Now()
		result, err := session.CallTool(f.t.Context(),
			&mcp.CallToolParams{Name: "move_note", Arguments: map[string]string{"from": from, "to": to}})
		if err != nil && moves > 0 {
			break
		}
		if err != nil || result.IsError {
			f.t.Fatalf("the move failed: %v %+v", err, result)
		}
		if moves == 0 {
			// If the kill fails, the loop never ends and the test times out.
			time.AfterFunc(f.pickDuration(time.Since(start)), func() { _ = cmd.Process.Kill() })
		}
	}
	f.counts["kills"]++
	readIntactNotes(f.t, f.vault)

	f.mustRun("run", "Hello")
	expected := map[string]string{"Moved.md": ""}
	maps.Copy(expected, f.notes)
	if harness.FileExists(f.vault, "Moved.md") {
		expected = map[string]string{"Target.md": ""}
		for name, text := range f.notes {
			expected[strings.Replace(name, "Target", "Moved", 1)] = strings.Replace(text, "Target", "Moved", 1)
		}
	}
	assertNotes(f.t, f.vault, expected)
}

// killDuringUndo kills `undo` or `redo` after its first write. A following undo or redo must then apply to the whole
// turn, and preserve the text typed after the turn.
func (f *killFixture) killDuringUndo(n int) {
	expected := map[string]map[string]string{"undo": f.readOwnedNotes()}
	f.scriptWriteTurn(n)
	f.mustRun("run", "--mode", "edit", "Change")
	typedLine := fmt.Sprintf("Typed after round %d.\n", n)
	harness.WriteFile(f.t, f.vault, "Linker 0.md", harness.ReadFile(f.t, f.vault, "Linker 0.md")+typedLine)
	expected["undo"]["Linker 0.md"] += typedLine
	expected["redo"] = f.readOwnedNotes()

	verbs := []string{"undo", "redo"}
	killedVerb, nextVerb := verbs[f.IntN(2)], verbs[f.IntN(2)]
	if killedVerb == "redo" {
		f.mustRun("undo")
	}
	before := f.readModTimes()
	cmd := f.home.Command(f.t, killedVerb, "--vault", f.vault)
	harness.Must(f.t, cmd.Start())
	deadline := time.Now().Add(time.Minute)
	for slices.Equal(f.readModTimes(), before) && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(f.pickDuration(f.pickDuration(60*time.Millisecond) + 1))
	harness.Must(f.t, cmd.Process.Kill())
	if cmd.Wait() != nil && !cmd.ProcessState.Exited() {
		f.counts["kills"]++
	}
	f.maybeWaitForClaimExpiry()
	if current := f.readOwnedNotes(); !maps.Equal(current, expected["undo"]) && !maps.Equal(current, expected["redo"]) {
		f.counts["half done"]++
	}
	for _, verb := range []string{nextVerb, "undo"} {
		f.mustRun(verb, "--turn", "1")
		assertNotes(f.t, f.vault, expected[verb])
		if f.t.Failed() {
			f.t.Fatalf("%s was killed, and %s came next", killedVerb, nextVerb)
		}
	}
}

// readModTimes returns the mtime of each of the initial notes that exists.
func (f *killFixture) readModTimes() (times []int64) {
	for _, name := range slices.Sorted(maps.Keys(f.notes)) {
		if info, err := os.Stat(filepath.Join(f.vault, name)); err == nil {
			times = append(times, info.ModTime().UnixNano())
		}
	}
	return times
}
