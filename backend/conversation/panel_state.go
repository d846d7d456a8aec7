package conversation

import (
	"path/filepath"

	"sidenote/backend/events"
	"sidenote/backend/settings"
)

// PanelState is the stored state of the window's conversation panel.
type PanelState struct {
	Tab  events.Kind         `json:"tab,omitempty"`
	Tabs map[string]TabState `json:"seats,omitempty"` // by kind
}

// TabState is one tab of the panel.
type TabState struct {
	Conversation string `json:"conversation"`
	Draft        string `json:"draft"`
}

func (m *Manager) getPanelStatePath() string { return filepath.Join(m.vault.DataDir(), "panel.json") }

// LoadPanelState returns what SavePanelState stored.
func (m *Manager) LoadPanelState() (PanelState, error) {
	return settings.LoadState[PanelState](m.getPanelStatePath())
}

// SavePanelState stores the panel's tabs and unsent prompts.
func (m *Manager) SavePanelState(state PanelState) error {
	return settings.SaveState(m.getPanelStatePath(), state)
}
