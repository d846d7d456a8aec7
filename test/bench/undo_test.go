package bench

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/events"
	"sidenote/backend/vault"
	"sidenote/backend/vault/undo"
	"sidenote/test/harness"
)

// BenchmarkUndo measures the history's overhead on a turn, and the cost of the first checkpoint.
func BenchmarkUndo(b *testing.B) {
	harness.BuildCLI(b)
	var undos []func() time.Duration
	for _, count := range []int{1000, 100_000} {
		c := CreateCorpus(b, count)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.Run("checkpoint", c.benchmarkFirstCheckpoint)
			b.Run("reading", c.benchmarkReadOnlyTurns)
		})
		v := c.openIndexedVault(b)
		defer v.Close()
		harness.Must(b, v.Checkpoint(b.Context()))
		b.Run(fmt.Sprint(count, "/waits"), func(b *testing.B) { c.benchmarkWriteHooks(b, v) })
		undos = append(undos, c.newUndoVariant(b, v))
	}
	medians := measureInterleaved(21, undos...)
	reportRatio("undo of a three-file turn at 100,000 notes, vs 1,000", medians[1], medians[0], 2)
}

func (c Corpus) openIndexedVault(b *testing.B) *vault.Vault {
	v := c.openVault(b)
	v.Start()
	_, err := v.Search(b.Context(), "a", 1, 0)
	harness.Must(b, err)
	return v
}

func (c Corpus) timeProgram(b *testing.B, env []string, name string, args ...string) time.Duration {
	cmd := exec.Command(name, args...)
	cmd.Dir = c.Dir
	cmd.Env = env
	return measureDuration(func() { harness.Must(b, cmd.Run()) })
}

func (c Corpus) benchmarkFirstCheckpoint(b *testing.B) {
	var stored, text int64
	medians := measureInterleaved(3, func() time.Duration {
		v := c.openVault(b)
		elapsed := measureDuration(func() { harness.Must(b, v.Checkpoint(b.Context())) })
		harness.Must(b, v.Close())
		stored = measureDirSize(b, v.DataDir())
		return elapsed
	}, func() time.Duration {
		git := b.TempDir()
		defer os.RemoveAll(git)
		env := []string{"GIT_DIR=" + git, "GIT_WORK_TREE=" + c.Dir, "GIT_CONFIG_NOSYSTEM=1"}
		c.timeProgram(b, env, "git", "init", "--quiet")
		return c.timeProgram(b, env, "git", "add", "-A") + c.timeProgram(b, env, "git", "write-tree")
	})
	reportSpeedup(c.Name+": first checkpoint, vs git add and write-tree", medians[0], medians[1], 2)
	for _, note := range c.Notes {
		text += int64(len(note))
	}
	ratio := float64(stored) / float64(text)
	formatMegabytes := func(n int64) string { return fmt.Sprintf("%.1f MB", float64(n)/1e6) }
	printRow(c.Name+": disk for it, vs the text", formatMegabytes(stored), formatMegabytes(text),
		fmt.Sprintf("%.2f× (target 0.7× at most)", ratio), ratio <= 0.7)
}

func measureDirSize(b *testing.B, dir string) (size int64) {
	harness.Must(b, filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	return size
}

// benchmarkReadOnlyTurns measures turns after the vault has loaded, as in a window that has been open for a while.
func (c Corpus) benchmarkReadOnlyTurns(b *testing.B) {
	model := harness.NewModel(b)
	home := harness.NewHome(b, model.URL)
	name := slices.Min(slices.Collect(maps.Keys(c.Notes)))
	model.On("Read it", harness.CallTool("Read", "file_path", name))
	model.On("Settle", harness.CallTool("Bash", "command", "true")) // a command waits for the first checkpoint
	var variants []func() time.Duration
	for _, dir := range []string{c.Dir, harness.CreateDir(b, map[string]string{name: c.Notes[name]})} {
		s := home.Serve(b, dir)
		s.RunTurn("Settle", events.Allow)
		variants = append(variants, func() time.Duration {
			time.Sleep(nextMessageDelay)
			defer s.FinishTurn(events.Deny)
			return measureDuration(func() {
				s.Send("Hello")
				harness.WaitForEvent[events.TextDelta](s)
			})
		}, func() time.Duration {
			time.Sleep(nextMessageDelay)
			return measureDuration(func() { s.RunTurn("Read it", events.Deny) })
		})
	}
	medians := measureInterleaved(21, variants...)
	reportRatio(c.Name+": Enter to first text, vs a vault of one note", medians[0], medians[2], 1.1)
	reportRatio(c.Name+": a turn that only reads, vs a vault of one note", medians[1], medians[3], 1.1)
}

func (c Corpus) benchmarkWriteHooks(b *testing.B, v *vault.Vault) {
	ctx := b.Context()
	turnNumber := 0
	var turn *vault.Turn
	name := slices.Min(slices.Collect(maps.Keys(c.Notes)))
	newStepVariant := func(work func() error) func() time.Duration {
		return func() time.Duration { return measureDuration(func() { harness.Must(b, work()) }) }
	}
	medians := measureInterleaved(9,
		func() time.Duration {
			turnNumber++
			turn = v.BeginTurn("waits", turnNumber)
			return c.timeProgram(b, nil, "find", ".", "-printf", "%p %s %T@ %C@ %i\n")
		},
		newStepVariant(func() error { return turn.BeginEdit(ctx, name, nil) }),
		newStepVariant(func() error { return turn.EndEdit(ctx, name) }),
		newStepVariant(func() error { return turn.BeginCommand(ctx, nil) }),
		newStepVariant(func() error { return turn.EndCommand(ctx) }))
	reportRatio(c.Name+": wait before the first write, vs find", medians[1], medians[0], 1.5)
	reportRatio(c.Name+": wait before a shell command, vs find", medians[3], medians[0], 1.5)
	reportRatio(c.Name+": sweep after a shell command, vs find", medians[4], medians[0], 1.5)
}

func (c Corpus) newUndoVariant(b *testing.B, v *vault.Vault) func() time.Duration {
	ctx := b.Context()
	turnNumber := 0
	names := slices.Sorted(maps.Keys(c.Notes))
	return func() time.Duration {
		turnNumber++
		turn := v.BeginTurn("undo", turnNumber)
		for i := range 3 {
			_, err := v.ApplyAgentOperation(ctx, turn,
				vault.Rewrite(names[(3*turnNumber+i)*7], func(text string) (string, error) {
					return text + "More.\n", nil
				}))
			harness.Must(b, err)
		}
		return measureDuration(func() {
			id := vault.TurnID{Conversation: "undo", Number: turnNumber}
			reversals, err := v.Undoer().UndoTurn(ctx, id, false, undo.Selection{})
			if len(reversals) != 3 {
				b.Fatal(reversals, err)
			}
		})
	}
}

// BenchmarkLargeTurns checks that a turn ten times as large takes about ten times as long, at each step.
func BenchmarkLargeTurns(b *testing.B) {
	for _, command := range []string{
		"rm -r flat", "mv flat moved", "sed -i s/word/term/ flat/*", "sed -i s/word/term/ long.md",
	} {
		small := timeLargeTurn(b, command, 500)
		large := timeLargeTurn(b, command, 5000)
		for i, step := range []string{"the card", "the review", "undo", "redo"} {
			reportRatio(fmt.Sprintf("%s: %s at 5,000, vs 500", command, step), large[i], small[i], 15)
		}
	}
}

func timeLargeTurn(b *testing.B, command string, count int) []time.Duration {
	notes := map[string]string{}
	var long strings.Builder
	for i := range count {
		notes[fmt.Sprintf("flat/%d.md", i)] = fmt.Sprintf("A word about [[%d]].\n", i+1)
		fmt.Fprintf(&long, "Line %d has a word about [[flat/%[1]d]].\n", i)
	}
	notes["long.md"] = long.String()
	c := Corpus{Dir: harness.CreateDir(b, notes)}
	v := c.openIndexedVault(b)
	ctx := b.Context()
	id := vault.TurnID{Conversation: "large", Number: 1}
	defer v.Close()
	turn := v.BeginTurn(id.Conversation, id.Number)
	harness.Must(b, turn.BeginCommand(ctx, nil))
	c.timeProgram(b, nil, "sh", "-c", command)
	requireSuccess := func(_ any, err error) { harness.Must(b, err) }
	return []time.Duration{
		measureDuration(func() { requireSuccess(turn.End(ctx)) }),
		measureDuration(func() {
			requireSuccess(v.Reviewer().ListPending())
			requireSuccess(v.Undoer().CountTurnFiles(id))
			requireSuccess(v.Reviewer().GetTrackedChanges("long.md"))
		}),
		measureDuration(func() { requireSuccess(v.Undoer().UndoTurn(ctx, id, false, undo.Selection{})) }),
		measureDuration(func() { requireSuccess(v.Undoer().UndoTurn(ctx, id, true, undo.Selection{})) }),
	}
}
