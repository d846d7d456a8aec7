package vault

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sidenote/backend/hunk"
	"sidenote/backend/vault/review"
	"sidenote/backend/vault/undo"
	"sidenote/test/harness"
)

func applyInTurn(t *testing.T, v *Vault, id TurnID, operations ...Operation) {
	turn := v.BeginTurn(id.Conversation, id.Number)
	for _, op := range operations {
		_, err := v.ApplyAgentOperation(t.Context(), turn, op)
		requireNoError(t, err)
	}
	_, err := turn.End(t.Context())
	requireNoError(t, err)
}

// formatOutline returns the groups, in brackets, and the other files of scope. It also returns the files by path.
func formatOutline(t *testing.T, v *Vault, scope review.Scope) (string, map[string]review.OutlineFile) {
	outline, err := v.Reviewer().LoadOutline(scope, -1)
	requireNoError(t, err)
	filesByPath := map[string]review.OutlineFile{}
	formatFiles := func(files []review.OutlineFile) (labels []string) {
		for _, file := range files {
			filesByPath[file.Path] = file
			labels = append(labels, fmt.Sprintf("%s:%s", strings.TrimSuffix(file.Path, ".md"), file.Status))
		}
		return labels
	}
	var parts []string
	for _, group := range outline.Groups {
		parts = append(parts, fmt.Sprint(formatFiles(group.Files)))
	}
	return strings.Join(append(parts, formatFiles(outline.Files)...), " "), filesByPath
}

func TestOutlineGroupsIdenticalEditsWithinItsScope(t *testing.T) {
	v := openWatchedVault(t, tree{
		"a.md": "old a\n", "b.md": "b is old\r\n", "c.md": "old c\n", "d.md": "d\n", "e.md": "e\n",
	})
	first := TurnID{Conversation: "x", Number: 1}
	second := TurnID{Conversation: "x", Number: 2}
	other := TurnID{Conversation: "y", Number: 1}
	applyInTurn(t, v, first, newReplaceOperation("a", "old", "new"), newReplaceOperation("b", "old", "new"),
		newReplaceOperation("c", "old", "new"), newReplaceOperation("d", "d", "D"))
	applyInTurn(t, v, second, newReplaceOperation("c", "c", "C"))
	applyInTurn(t, v, other, newReplaceOperation("e", "e", "E"))
	for scope, expected := range map[review.Scope]string{
		{}:                  "[a:pending b:pending] c:pending d:pending e:pending",
		{Conversation: "x"}: "[a:pending b:pending] c:pending d:pending",
		second:              "c:pending",
	} {
		actual, _ := formatOutline(t, v, scope)
		requireEqual(t, expected, actual)
	}
	partial, err := v.Reviewer().LoadOutline(first, 2)
	requireNoError(t, err)
	requireEqual(t, true, partial.IsPartial)

	_, files := formatOutline(t, v, first)
	requireEqual(t, true, files["a.md"].IsWholeTurn && !files["c.md"].IsWholeTurn && files["c.md"].HasOtherTurns)
	requireNoError(t, v.Reviewer().KeepChanges(files["a.md"].File, files["c.md"].File))
	_, err = v.Reviewer().RevertChanges(t.Context(), files["b.md"].File)
	requireNoError(t, err)
	_, err = v.Undoer().UndoTurn(t.Context(), first, false, undo.Selection{Paths: []string{"d.md"}})
	requireNoError(t, err)
	actual, _ := formatOutline(t, v, first)
	requireEqual(t, "[a:kept b:reverted c:edited] d:undone", actual)

	diff, err := v.Reviewer().LoadDiff(first, files["c.md"].File, review.StatusEdited)
	requireNoError(t, err)
	requireEqual(t, []hunk.Piece{{Old: "old", New: "new"}, {Same: " c"}}, diff.Hunks[0].Pieces)
}

func TestResolvingHunksInAnyOrderGivesTheChosenLines(t *testing.T) {
	v := openWatchedVault(t, tree{})
	noteCount := 0
	// Each line has an old and a new form. The frontmatter's delimiters never change.
	lines := [][2]string{
		{"---", "---"},
		{"rating: 7", "rating: 8.5"},
		{"tags: [a, b]", "tags: [a, c]"},
		{"---", "---"},
		{"Red apples cost one euro.", "Green apples cost two euros."},
		{"", ""},
		{"今天天气很好。", "今天天气很冷。"},
		{"Due 2026-11-12", "Due 2026-12-01"},
	}
	rapid.Check(t, func(r *rapid.T) {
		if noteCount++; noteCount > 15 { // each run flushes several files
			return
		}
		rel := fmt.Sprintf("%d.md", noteCount)
		isNew := make([]bool, len(lines))
		joinLines := func() (text string) {
			for i, forms := range lines {
				text += map[bool]string{false: forms[0], true: forms[1]}[isNew[i]] + "\r\n"
			}
			return "\ufeff" + text
		}
		harness.WriteFile(t, v.Root(), rel, joinLines())
		requireNoError(r, v.Sync(t.Context()))
		turn := TurnID{Conversation: "x", Number: noteCount}
		applyInTurn(t, v, turn, Rewrite(rel, func(text string) (string, error) {
			for i, forms := range lines {
				text = strings.Replace(text, forms[0], forms[1], 1)
				isNew[i] = true
			}
			return text, nil
		}))
		_, files := formatOutline(t, v, turn)
		for remainingCount := 5; remainingCount > 0; remainingCount-- {
			diff, err := v.Reviewer().LoadDiff(turn, files[rel].File, review.StatusPending)
			if err != nil || len(diff.Hunks) != remainingCount {
				r.Fatalf("the hunks are %v, expected %d: %v", diff.Hunks, remainingCount, err)
			}
			h := rapid.SampledFrom(diff.Hunks).Draw(r, "hunk")
			isReverted := rapid.Bool().Draw(r, "isReverted")
			target := review.HunkRange{File: files[rel].File, Hash: diff.Hash, From: h.From, To: h.To}
			requireNoError(r, v.Reviewer().ResolveRange(t.Context(), target, isReverted))
			if err := v.Reviewer().ResolveRange(t.Context(), target, true); !errors.Is(err, review.ErrStaleHunk) {
				r.Fatalf("resolving a hunk twice returned %v", err)
			}
			isNew[h.Line-1] = !isReverted
			if actual := harness.ReadFile(t, v.Root(), rel); actual != joinLines() {
				r.Fatalf("the note is %q, expected %q", actual, joinLines())
			}
		}
		if remaining, _ := formatOutline(t, v, review.Scope{}); remaining != "" {
			r.Fatalf("%s is still pending", remaining)
		}
	})
}
