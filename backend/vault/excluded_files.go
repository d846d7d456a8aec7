package vault

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"sidenote/backend/access"
	"sidenote/backend/index"
)

const obsidianSettingsPath = ".obsidian/app.json"

// readExclusions returns the files that the vault's Obsidian settings keep out of search.
// With an error, which is a warning for the user, it still returns those that could be read.
func (w View) readExclusions() (index.Exclusions, error) {
	var settings struct {
		Filters []string `json:"userIgnoreFilters"`
	}
	text := w.vault.files.ReadTextOrEmpty(obsidianSettingsPath)
	isReadable := w.CheckPath(access.Read, obsidianSettingsPath) == nil
	if !isReadable || !strings.Contains(text, "userIgnoreFilters") {
		return index.Exclusions{}, nil
	}
	if json.Unmarshal([]byte(text), &settings) != nil {
		return index.Exclusions{}, errors.New("no file is excluded, since " + obsidianSettingsPath +
			" is not valid JSON with a list of texts in userIgnoreFilters")
	}
	exclusions, err := index.ParseExclusions(settings.Filters)
	if err != nil {
		err = fmt.Errorf("in userIgnoreFilters of %s, %w", obsidianSettingsPath, err)
	}
	return exclusions, err
}

// loadExclusions is readExclusions for a caller that has no place for a warning.
func (w View) loadExclusions() index.Exclusions {
	exclusions, _ := w.readExclusions() // a search reports the error
	return exclusions
}
