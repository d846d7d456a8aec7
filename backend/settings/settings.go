package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

const (
	settingsVersion = 1
	maxRecent       = 10
)

// Settings is the content of settings.json.
type Settings struct {
	Version    int      `json:"version"`
	Theme      string   `json:"theme"`                 // system, light or dark
	TextSize   int      `json:"text_size"`             // of a note's text, in pixels
	Mode       string   `json:"mode"`                  // the mode that a new conversation starts in
	Model      string   `json:"model"`                 // the agent's; empty leaves it to the CLI
	ChatModel  string   `json:"chat_model"`            // plain chat's, as recipe:model
	ClaudePath string   `json:"claude_path"`           // empty means search for it
	Recent     []string `json:"recent,omitempty"`      // vaults, the latest first
	MCPServers []string `json:"mcp_servers,omitempty"` // the user's own servers that are enabled
	Window     Window   `json:"window"`
}

// Window is the size that the window last had.
type Window struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
}

// Default returns the settings of a first run.
func Default() Settings {
	return Settings{
		Version:  settingsVersion,
		Theme:    "system",
		TextSize: 16,
		Mode:     "ask",
		Window:   Window{Width: 1440, Height: 900},
	}
}

// AddRecentVault moves or adds vault to the front of Recent.
func (s *Settings) AddRecentVault(vault string) {
	s.RemoveRecentVault(vault)
	s.Recent = slices.Insert(s.Recent, 0, vault)
	s.Recent = s.Recent[:min(len(s.Recent), maxRecent)]
}

// RemoveRecentVault removes vault from Recent.
func (s *Settings) RemoveRecentVault(vault string) {
	s.Recent = slices.DeleteFunc(s.Recent, func(dir string) bool { return dir == vault })
}

func (s *Settings) validate() error {
	switch {
	case !slices.Contains([]string{"system", "light", "dark"}, s.Theme):
		return fmt.Errorf("the theme is %q, but must be system, light or dark", s.Theme)
	case !slices.Contains([]string{"ask", "edit", "auto", "plan"}, s.Mode):
		return fmt.Errorf("the mode is %q, but must be ask, edit, auto or plan", s.Mode)
	case s.TextSize < 10 || s.TextSize > 32:
		return fmt.Errorf("the text size is %d, but must be from 10 to 32", s.TextSize)
	}
	return nil
}

// Load reads the settings. Missing fields have their defaults.
// With an error it returns Default(), so that a caller can report the error and continue.
func Load() (Settings, error) {
	dir, err := ResolveDataDir()
	if err != nil {
		return Default(), err
	}
	return readSettings(filepath.Join(dir, "settings.json"))
}

func readSettings(path string) (Settings, error) {
	s := Default()
	data, err := readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &s)
	if s.Version > settingsVersion {
		return Default(), fmt.Errorf("%s was written by a newer Sidenote; update this one", path)
	}
	if err == nil {
		err = s.validate()
	}
	if err != nil {
		return Default(), fmt.Errorf("%s: %w; fix or delete that file", path, err)
	}
	return s, nil
}

// Update applies modify to the stored settings and returns the result. It is safe across
// goroutines and processes, and never replaces a file that it cannot read.
func Update(modify func(*Settings)) (Settings, error) {
	dir, err := EnsureDataDir()
	if err != nil {
		return Default(), err
	}
	lock := flock.New(filepath.Join(dir, "settings.lock"))
	if err := lock.Lock(); err != nil {
		return Default(), fmt.Errorf("cannot lock the settings: %w", err)
	}
	defer lock.Close()

	path := filepath.Join(dir, "settings.json")
	s, err := readSettings(path)
	if err != nil {
		return s, err
	}
	modify(&s)
	s.Version = settingsVersion
	if err := s.validate(); err != nil {
		return Default(), err
	}
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return Default(), err
	}
	return s, WriteFile(path, append(data, '\n'))
}
