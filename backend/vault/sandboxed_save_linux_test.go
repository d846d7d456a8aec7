package vault

import (
	"errors"
	"testing"

	"sidenote/backend/vault/guard"
	"sidenote/test/harness"
)

func TestAPrivateNoteIsNotReplacedUnderARunningCommand(t *testing.T) {
	v := openWatchedVault(t, tree{"Secret.md": "old", "Journal/day.md": "old", "Public.md": "old"})
	requireNoError(t, errors.Join(v.PrivateList().AddPath("Secret.md"), v.PrivateList().AddPath("Journal")))
	saveNewText := func(rel string) error {
		file, err := v.LoadEditable(rel, "")
		requireNoError(t, err)
		_, err = v.SaveNote(t.Context(), rel, file.Hash, "new")
		return err
	}
	turn := v.BeginTurn("c", 1)
	command := beginGuarded(t, turn, guard.Policy{})
	requireNoError(t, errors.Join(saveNewText("Public.md"), saveNewText("Journal/day.md")))
	if err := saveNewText("Secret.md"); !errors.Is(err, errMaskedByCommand) {
		t.Errorf("the save returned %v", err)
	}
	file, err := v.LoadEditable("Secret.md", "")
	requireNoError(t, err)
	requireEqual(t, "old, with the draft new", file.Text+", with the draft "+file.Draft.Text)

	endGuarded(t, turn, command)
	requireNoError(t, saveNewText("Secret.md"))
	requireEqual(t, "new", harness.ReadFile(t, v.Root(), "Secret.md"))
}
