package vault

import (
	"fmt"
	"testing"
	"time"
	"unicode/utf16"

	"sidenote/backend/history"
	"sidenote/test/harness"
)

// listAgentText returns each part of text, the note at rel, that an agent wrote, after the number of its turn.
func listAgentText(t *testing.T, v *Vault, rel, text string) (parts []string) {
	t.Helper()
	found, err := v.FindAuthorship(t.Context(), rel, text)
	requireNoError(t, err)
	units := utf16.Encode([]rune(text))
	for _, span := range found.Spans {
		part := string(utf16.Decode(units[span.From:span.To]))
		parts = append(parts, fmt.Sprint(found.Authors[span.Author].Turn, " ", part))
	}
	return parts
}

func runAgentTurn(t *testing.T, v *Vault, number int, operations ...Operation) {
	t.Helper()
	turn := v.BeginTurn("c", number)
	for _, operation := range operations {
		_, err := v.ApplyAgentOperation(t.Context(), turn, operation)
		requireNoError(t, err)
	}
	_, err := turn.End(t.Context())
	requireNoError(t, err)
}

func newAppendOperation(rel, addition string) Operation {
	return Rewrite(rel, func(text string) (string, error) { return text + addition, nil })
}

func TestAuthorshipOutlivesEditsMovesAndPruning(t *testing.T) {
	const mine = "🙂 I wrote this first sentence.\n"
	const added = "The agent added this second sentence."
	v := openVault(t, tree{"A.md": "\ufeff🙂 I wrote this first sentence.\r\n"})
	requireNoError(t, v.Checkpoint(t.Context()))
	runAgentTurn(t, v, 1, newAppendOperation("A.md", added+"\r\n"))
	requireEqual(t, []string{"1 " + added}, listAgentText(t, v, "A.md", "Unsaved.\n"+mine+added+"\n"))

	tracked, err := v.Reviewer().GetTrackedChanges("A.md")
	requireNoError(t, err)
	requireNoError(t, v.Reviewer().KeepChanges(tracked.File))
	_, err = v.ApplyOperation(t.Context(), Move("A.md", "Old/B.md"))
	requireNoError(t, err)
	v.journal.Prune()
	requireNoError(t, v.store.Prune(time.Now().AddDate(1, 0, 0), history.Limits{Bytes: 1 << 30}))
	versions, err := v.Undoer().ListVersions("Old/B.md")
	requireNoError(t, err)
	requireEqual(t, 0, len(versions))
	requireEqual(t, []string{"1 " + added}, listAgentText(t, v, "Old/B.md", mine+added+"\n"))

	const edited = mine + "The agent added this other sentence.\n"
	harness.WriteFile(t, v.Root(), "Old/B.md", edited)
	requireEqual(t, []string{"1 The agent added this ", "1  sentence."}, listAgentText(t, v, "Old/B.md", edited))

	_, err = v.ApplyOperation(t.Context(), Trash("Old/B.md"))
	requireNoError(t, err)
	_, err = v.ApplyOperation(t.Context(), Create("Old/B.md", added))
	requireNoError(t, err)
	requireEqual(t, nil, listAgentText(t, v, "Old/B.md", added))
}

func TestMergedTextKeepsItsAuthors(t *testing.T) {
	const mine = "I wrote this sentence in the source.\n"
	const added = "The agent added this one to the source."
	v := openVault(t, tree{"Source.md": mine, "Target.md": "Target\n"})
	requireNoError(t, v.Checkpoint(t.Context()))
	runAgentTurn(t, v, 1, newAppendOperation("Source.md", added+"\n"))
	runAgentTurn(t, v, 2, newAppendOperation("Target.md", "## Source\n"+mine+added+"\n"), Trash("Source.md"))
	text := harness.ReadFile(t, v.Root(), "Target.md")
	requireEqual(t, []string{"2 ## Source", "1 " + added}, listAgentText(t, v, "Target.md", text))
}
