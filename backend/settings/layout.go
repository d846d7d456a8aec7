package settings

import "path/filepath"

// Layout is the window's stored state for one vault. Paths are relative to the vault.
type Layout struct {
	PaneLayout
	Carets         map[string]int `json:"carets,omitempty"`
	Expanded       []string       `json:"expanded,omitempty"` // directories in the tree
	NavigatorWidth int            `json:"navigator_width,omitempty"`
	PanelWidth     int            `json:"panel_width,omitempty"`
	HideNavigator  bool           `json:"hide_navigator,omitempty"`
	HidePanel      bool           `json:"hide_panel,omitempty"`

	// TabStates holds what a tab restores besides its content, such as its chosen view, by the entries of Tabs.
	TabStates map[string]string `json:"tab_states,omitempty"`
}

// PaneLayout is one pane with its tabs or, if it has two Children, a split.
type PaneLayout struct {
	Tabs      []string `json:"tabs,omitempty"`
	Pinned    []string `json:"pinned,omitempty"` // those of Tabs that are pinned
	Active    string   `json:"active,omitempty"`
	IsFocused bool     `json:"focused,omitempty"`

	Children  []PaneLayout `json:"children,omitempty"`
	Direction string       `json:"direction,omitempty"` // right or down
	Ratio     float64      `json:"ratio,omitempty"`     // the first child's share
}

// LayoutPath returns the path of the Layout in a vault's data directory.
func LayoutPath(dataDir string) string { return filepath.Join(dataDir, "layout.json") }

// SetInitialNote stores a Layout for vault in which note is the only tab.
func SetInitialNote(vault, note string) error {
	dataDir, err := EnsureVaultDataDir(vault)
	if err != nil {
		return err
	}
	return SaveState(LayoutPath(dataDir), Layout{Tabs: []string{note}})
}
