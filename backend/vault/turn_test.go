package vault

import (
	"os"
	"sync"
	"testing"

	"sidenote/backend/vault/undo"
	"sidenote/test/harness"
)

func TestTurnAttributesEachChange(t *testing.T) {
	openers := map[string]func(*testing.T, tree) *Vault{"watched": openWatchedVault, "unwatched": openVault}
	for name, openFixture := range openers {
		t.Run(name, func(t *testing.T) {
			v := openFixture(t, tree{
				"edited.md": "old", "gone.md": "gone", "a/mv.md": "[[./near]]", "a/near.md": "",
				"tool.md": "tool", "mine.md": "",
				"links.md": "[[gone]] [[a/mv]] [[tool]] [[never]]", "touched.md": "same",
			})
			ctx := t.Context()
			harness.WriteFile(t, v.Root(), "earlier.md", "before the turn")
			requireNoError(t, v.Checkpoint(ctx))
			turn := v.BeginTurn("c", 1)

			requireNoError(t, turn.BeginEdit(ctx, "edited.md", nil))
			harness.WriteFile(t, v.Root(), "edited.md", "new")
			requireNoError(t, turn.EndEdit(ctx, "edited.md"))
			_, err := v.ApplyAgentOperation(ctx, turn, Move("tool", "Tool 2"))
			requireNoError(t, err)
			_, err = v.ApplyOperation(ctx, Rewrite("mine", func(string) (string, error) { return "typed", nil }))
			requireNoError(t, err)
			harness.WriteFile(t, v.Root(), "synced.md", "by another program")

			requireNoError(t, turn.BeginCommand(ctx, nil))
			requireNoError(t, os.Remove(getAbsolutePath(v, "gone.md")))
			requireNoError(t, os.Rename(getAbsolutePath(v, "a/mv.md"), getAbsolutePath(v, "moved.md")))
			harness.WriteFile(t, v.Root(), "touched.md", "same")
			harness.WriteFile(t, v.Root(), "scratch.md", "temporary")
			requireNoError(t, turn.EndCommand(ctx))
			requireNoError(t, turn.BeginCommand(ctx, nil)) // stopped before it reports its end
			requireNoError(t, os.Remove(getAbsolutePath(v, "scratch.md")))

			actual, err := turn.End(ctx)
			requireNoError(t, err)
			requireEqual(t, Changes{
				Files: []Change{
					{Path: "Tool 2.md", Op: OpMoved, From: "tool.md", By: ByAgent, Undoable: true},
					{Path: "edited.md", Op: OpModified, By: ByAgent, Undoable: true},
					{Path: "gone.md", Op: OpDeleted, By: ByShell, Undoable: true},
					{Path: "links.md", Op: OpModified, By: ByAgent, Undoable: true},
					{Path: "moved.md", Op: OpMoved, From: "a/mv.md", By: ByShell, Undoable: true},
					{Path: "synced.md", Op: OpCreated, By: ByOutside},
				},
				BrokenLinks: []BrokenLink{{"links.md", "a/mv"}, {"links.md", "gone"}, {"moved.md", "./near"}},
			}, actual)
		})
	}
}

func TestAToolIsCreditedOnlyWithItsOwnBytes(t *testing.T) {
	const old, linked, theirs = "[[Old]]\n\nend\n", "[[Old]]\n\n", "theirs\n"
	edit := Rewrite("n", func(text string) (string, error) { return "agent\n" + text, nil })
	for name, c := range map[string]struct {
		op            Operation
		rel           string // where the other program adds its line
		isBeforeWrite bool   // before the tool's write, not after
		afterUndo     tree
	}{
		"after an edit": {
			edit, "n.md", false, tree{"n.md": old + theirs, "Old.md": linked},
		},
		"before an edit": {
			edit, "n.md", true, tree{"n.md": old + theirs, "Old.md": linked},
		},
		"after a move": {
			Move("Old", "New"), "n.md", false, tree{"n.md": old + theirs, "Old.md": linked},
		},
		"in a moved note": {
			Move("Old", "New"), "New.md", false, tree{"n.md": old, "Old.md": linked + theirs},
		},
		"after a create": {
			Create("m", "agent\n"), "m.md", false, tree{"n.md": old, "Old.md": linked, "m.md": "agent\n" + theirs},
		},
		"before a create": {
			Create("m", "agent\n"), "m.md", true, tree{"n.md": old, "Old.md": linked, "m.md": theirs},
		},
	} {
		t.Run(name, func(t *testing.T) {
			v := openVault(t, tree{"n.md": old, "Old.md": "[[Old]]\n\n"})
			ctx := t.Context()
			requireNoError(t, v.Checkpoint(ctx))
			writeConcurrently := sync.OnceFunc(func() {
				harness.WriteFile(t, v.Root(), c.rel, readTree(t, v)[c.rel]+theirs)
			})
			racingOperation := Operation{buildPlan: func(pl planner) (plan, error) {
				p, err := c.op.buildPlan(pl)
				write := p.apply
				p.apply = func() error {
					if c.isBeforeWrite {
						writeConcurrently()
					} else {
						defer writeConcurrently()
					}
					return write()
				}
				return p, err
			}}
			turn := v.BeginTurn("c", 1)
			_, err := v.ApplyAgentOperation(ctx, turn, racingOperation)
			isRefused := err != nil
			requireEqual(t, false, isRefused && !c.isBeforeWrite)
			_, err = v.Undoer().UndoTurn(ctx, turn.id, false, undo.Selection{})
			requireEqual(t, isRefused, err != nil) // a refused operation changed nothing
			requireEqual(t, c.afterUndo, readTree(t, v))
		})
	}
}

func TestReadOnlyTurnTakesNoLock(t *testing.T) {
	v := openVault(t, tree{"n.md": ""})
	requireNoError(t, v.scanner.WithWriteLock(t.Context(), func() error { // as if a long scan were under way
		actual, err := v.BeginTurn("c", 1).End(t.Context())
		requireEqual(t, Changes{}, actual)
		return err
	}))
}
