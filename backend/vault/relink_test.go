package vault

import (
	"cmp"
	"path"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"sidenote/backend/vault/undo"
)

func TestLinksCanFollowAMoveThatIsUndoneAlone(t *testing.T) {
	before := tree{
		"x/Old.md": "[up](../a.md)", "a.md": "[[Old#h|label]] [[Missing]]", "b.md": "[x](x/Old.md)", "c.md": "[[a]]",
	}
	v := openVault(t, before)
	ctx := t.Context()
	turn := v.BeginTurn("c", 1)
	_, err := v.ApplyAgentOperation(ctx, turn, Move("x/Old.md", "New.md"))
	requireNoError(t, err)
	_, err = turn.End(ctx)
	requireNoError(t, err)

	reversals, err := v.Undoer().UndoTurn(ctx, turn.id, false, undo.Selection{Paths: []string{"New.md"}})
	requireNoError(t, err)
	expected := []undo.Reversal{{Path: "New.md", Outcome: undo.Restored, From: "New.md", To: "x/Old.md"}}
	requireEqual(t, expected, reversals)
	moves := map[string]string{reversals[0].From: reversals[0].To}
	brokenByMove, err := v.ListFilesToRelink(ctx, moves)
	requireNoError(t, err)
	requireEqual(t, []string{"a.md", "b.md"}, brokenByMove)
	links := []BrokenLink{{"a.md", "New"}, {"a.md", "Missing"}, {"c.md", "a"}, {"gone.md", "New"}}
	broken, err := v.FilterBrokenLinks(ctx, links)
	requireNoError(t, err)
	requireEqual(t, links[:2], broken)

	_, err = v.ApplyOperation(ctx, Relink(moves))
	requireNoError(t, err)
	requireEqual(t, before, readTree(t, v))
	broken, err = v.FilterBrokenLinks(ctx, links)
	requireNoError(t, err)
	requireEqual(t, links[1:2], broken)
	pending, err := v.Reviewer().ListPending()
	requireNoError(t, err)
	requireEqual(t, 0, pending.Total)
}

func TestRelinkDistinguishesANewNoteFromTheOneThatHadItsName(t *testing.T) {
	v := openVault(t, tree{"A.md": "[[Old]]", "B.md": "was A", "New.md": "was Old"})
	moves := map[string]string{"A.md": "B.md", "Old.md": "New.md", "x.md": "gone.md"}
	_, err := v.ApplyOperation(t.Context(), Relink(moves))
	requireNoError(t, err)
	requireEqual(t, tree{"A.md": "[[New]]", "B.md": "was A", "New.md": "was Old"}, readTree(t, v))
}

func TestRelinkLeavesNoLinkBrokenByAMove(t *testing.T) {
	repairedCount := 0
	rapid.Check(t, func(r *rapid.T) {
		ctx := r.Context()
		v := openRandomVault(t, r)
		before := resolveAllLinks(r, v)
		files := slices.DeleteFunc(listDiskPaths(r, v), func(rel string) bool { return path.Ext(rel) == "" })
		from := rapid.SampledFrom(files).Draw(r, "from")
		to := path.Join(directoryGenerator.Draw(r, "folder"), "new"+path.Ext(from))
		requireNoError(r, v.files.Rename(from, to))
		requireNoError(r, v.Sync(ctx))
		moves := map[string]string{from: to}
		brokenByMove := resolveAllLinks(r, v)
		_, err := v.ApplyOperation(ctx, Relink(moves))
		requireNoError(r, err)
		getNewPath := func(rel string) string { return cmp.Or(moves[rel], rel) }
		after := resolveAllLinks(r, v)
		for rel, files := range before {
			for i, file := range files {
				if file != "" && brokenByMove[getNewPath(rel)][i] == "" {
					requireEqual(r, getNewPath(file), after[getNewPath(rel)][i])
					repairedCount++
				}
			}
		}
		remaining, err := v.ListFilesToRelink(ctx, moves)
		requireNoError(r, err)
		requireEqual(r, 0, len(remaining))
	})
	if repairedCount == 0 {
		t.Error("no link was ever broken")
	}
}
