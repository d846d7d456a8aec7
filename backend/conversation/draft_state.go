package conversation

import (
	"fmt"
	"path/filepath"

	"sidenote/backend/events"
	"sidenote/backend/settings"
)

// DraftState is all of a tab's unsent message but its text. It can hold megabytes of attachments, so it has its own
// file, which typing does not rewrite.
type DraftState struct {
	Context []events.Context `json:"context,omitempty"`
	// ToggledNotes are the notes whose open-note chip the user removed (agent) or added (chat).
	ToggledNotes []string `json:"toggled_notes,omitempty"`
	// Setup is what the user chose for a conversation that has no first message, and so is not stored.
	Setup *Setup `json:"setup,omitempty"`
}

func (m *Manager) resolveDraftPath(kind events.Kind) (string, error) {
	if kind != events.KindAgent && kind != events.KindChat {
		return "", fmt.Errorf("unknown kind of conversation %q", kind)
	}
	return filepath.Join(m.vault.DataDir(), "composer-"+string(kind)+".json"), nil
}

// LoadDraftState returns what SaveDraftState stored for the tab of kind.
func (m *Manager) LoadDraftState(kind events.Kind) (DraftState, error) {
	path, err := m.resolveDraftPath(kind)
	if err != nil {
		return DraftState{}, err
	}
	return settings.LoadState[DraftState](path)
}

// SaveDraftState stores draft for the tab of kind.
func (m *Manager) SaveDraftState(kind events.Kind, draft DraftState) error {
	path, err := m.resolveDraftPath(kind)
	if err != nil {
		return err
	}
	return settings.SaveState(path, draft)
}
