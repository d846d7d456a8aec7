package vault

import (
	"testing"

	"sidenote/backend/vault/vaultfs"
	"sidenote/test/harness"
)

func TestOnlyAStaleCopyIsReportedAsAnOverwrite(t *testing.T) {
	const original = "one\n\ntwo\n"
	saves := []string{original + "my wo", original + "my words and a typo", original + "my words "}
	for name, c := range map[string]struct {
		by       By
		written  string
		expected []string
	}{
		"the original":                 {ByOutside, original, []string{"my words"}},
		"the original, edited":         {ByOutside, "1\n\ntwo\n", []string{"my words"}},
		"the original, appended to":    {ByOutside, original + "a line from the phone\n", []string{"my words"}},
		"an earlier save":              {ByOutside, saves[0], []string{"words"}},
		"an edit of the latest save":   {ByOutside, "1\n\nmy words ", nil},
		"trailing white space trimmed": {ByOutside, original + "my words\n", nil},
		"a tracked change":             {ByAgent, original, nil},
	} {
		t.Run(name, func(t *testing.T) {
			v := openWatchedVault(t, tree{"a.md": original})
			requireNoError(t, v.Checkpoint(t.Context()))
			saved := Saved{Hash: vaultfs.Hash([]byte(original))}
			for _, text := range saves {
				var err error
				saved, err = v.SaveNote(t.Context(), "a.md", saved.Hash, text)
				requireNoError(t, err)
			}
			if c.by == ByOutside {
				harness.WriteFile(t, v.Root(), "a.md", c.written)
			} else {
				applyAs(t, v, c.by, newReplaceOperation("a", saves[2], c.written))
			}
			overwrite, err := v.FindOverwrite(t.Context(), "a.md")
			requireNoError(t, err)
			requireEqual(t, c.expected, overwrite.Lost)
			requireEqual(t, c.expected != nil, overwrite.Draft != nil)
			if overwrite.Draft == nil {
				return
			}
			_, err = v.SaveNote(t.Context(), "a.md", overwrite.Draft.Base, overwrite.Draft.Text)
			requireNoError(t, err)
			overwrite, err = v.FindOverwrite(t.Context(), "a.md")
			requireNoError(t, err)
			requireEqual(t, (*Draft)(nil), overwrite.Draft)
		})
	}
}
