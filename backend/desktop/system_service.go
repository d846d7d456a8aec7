package desktop

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"

	"sidenote/backend/settings"
)

// SystemService covers startup and quitting, the settings, setup checks, terminals and the system's other programs.
type SystemService struct{ app *App }

// StartupState is the page's initial state.
type StartupState struct {
	Settings      settings.Settings `json:"settings"`
	Root          string            `json:"root,omitempty"` // of the open vault
	Layout        settings.Layout   `json:"layout"`
	ErrorMessage  string            `json:"error_message,omitempty"`  // not fatal: the page displays it and continues
	AmbiguousRoot string            `json:"ambiguous_root,omitempty"` // set if it needs ResolveAmbiguity
}

// LoadStartupState is the page's first call, also after a reload. It records the open vault as the most recent, and
// sets the window's title.
func (s *SystemService) LoadStartupState() StartupState {
	app := s.app
	app.mu.Lock()
	defer app.mu.Unlock()
	var state StartupState
	var settingsErr, layoutErr error
	if app.workspace != nil {
		state.Root = app.workspace.Vault.Root()
		state.Layout, layoutErr = settings.LoadState[settings.Layout](app.workspace.layoutPath())
		app.window.SetTitle(filepath.Base(state.Root) + " – Sidenote")
	}
	if app.workspace != nil && !app.launch.Demo { // the demo's vault is deleted on exit
		state.Settings, settingsErr = settings.Update(func(stored *settings.Settings) {
			stored.RemoveRecentVault(app.workspace.PreviousRoot)
			stored.AddRecentVault(state.Root)
		})
	} else {
		state.Settings, settingsErr = settings.Load()
	}
	if ambiguity, found := errors.AsType[*settings.AmbiguousVaultError](app.launchErr); found {
		state.AmbiguousRoot = ambiguity.Root
	}
	if err := errors.Join(app.launchErr, settingsErr, layoutErr); err != nil {
		state.ErrorMessage = err.Error()
	}
	return state
}

// IsDemo reports whether the model is scripted.
func (s *SystemService) IsDemo() bool {
	return s.app.launch.Demo
}

// SaveLayout stores the tabs and columns of the open vault.
func (s *SystemService) SaveLayout(layout settings.Layout) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	return settings.SaveState(w.layoutPath(), layout)
}

// UpdateSettings applies patch, a subset of the fields of settings.Settings, and returns all the settings.
func (s *SystemService) UpdateSettings(patch json.RawMessage) (settings.Settings, error) {
	applyPatch := func(target *settings.Settings) error {
		decoder := json.NewDecoder(bytes.NewReader(patch))
		decoder.DisallowUnknownFields()
		return decoder.Decode(target)
	}
	if err := applyPatch(new(settings.Settings)); err != nil {
		return settings.Settings{}, err
	}
	updated, err := settings.Update(func(stored *settings.Settings) {
		_ = applyPatch(stored) // validated above
	})
	if err == nil {
		s.app.window.SetTheme(updated.Theme)
	}
	return updated, err
}

// PostponeQuit answers the "quit" signal: the page is responsive, and calls ConfirmQuit once nothing is unsaved.
func (s *SystemService) PostponeQuit() {
	s.app.postponeQuit()
}

// ConfirmQuit closes the window.
func (s *SystemService) ConfirmQuit() {
	s.app.ConfirmQuit()
}
