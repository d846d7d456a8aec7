// Package conventions says how a vault names its daily notes, fills its templates and writes its links.
//
// Each group of settings comes from the vault's own file in .obsidian or, where that is missing, from Sidenote's.
package conventions

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sidenote/backend/settings"
)

// Conventions are the settings of one vault. The JSON names of its groups are those of Obsidian's files.
type Conventions struct {
	Daily     DailySettings    `json:"daily"`
	Templates TemplateSettings `json:"templates"`
	Files     FileSettings     `json:"files"`
	// FromObsidian names the groups above that the vault's own files set.
	FromObsidian []string `json:"from_obsidian,omitempty"`
}

// DailySettings is .obsidian/daily-notes.json.
type DailySettings struct {
	Directory string `json:"folder"`
	Format    string `json:"format"`   // a Moment pattern, in which / makes subdirectories
	Template  string `json:"template"` // a path, with or without .md
}

// TemplateSettings is .obsidian/templates.json.
type TemplateSettings struct {
	Directory  string `json:"folder"`
	DateFormat string `json:"dateFormat"`
	TimeFormat string `json:"timeFormat"`
}

// FileSettings is a part of .obsidian/app.json.
type FileSettings struct {
	NewNoteLocation   string `json:"newFileLocation"` // root, current or folder
	NewNoteDirectory  string `json:"newFileFolderPath"`
	UsesMarkdownLinks bool   `json:"useMarkdownLinks"`
	LinkFormat        string `json:"newLinkFormat"` // shortest, relative or absolute
}

const (
	defaultDateFormat = "YYYY-MM-DD"
	stateFileName     = "conventions.json"
)

// Source is where Load reads from.
type Source struct {
	DataDirectory string
	// ReadText returns the text of a file of the vault, or "" if it is missing.
	ReadText func(rel string) string
	// RootDirectories are the directories at the top of the vault. They suggest Sidenote's defaults.
	RootDirectories []string
}

// Load returns the conventions of a vault. With an error, which names the file, it still returns the other groups.
func Load(source Source) (Conventions, error) {
	stored, err := settings.LoadState[*Conventions](filepath.Join(source.DataDirectory, stateFileName))
	c := suggestDefaults(source.RootDirectories)
	if stored != nil {
		c = *stored
	}
	var fromObsidian []string
	readGroup := func(name, fileName string, reset func() any) {
		rel := ".obsidian/" + fileName
		text := source.ReadText(rel)
		if strings.TrimSpace(text) == "" {
			return
		}
		fromObsidian = append(fromObsidian, name)
		if jsonErr := json.Unmarshal([]byte(text), reset()); jsonErr != nil {
			err = errors.Join(err, fmt.Errorf("%s is not valid: %w", rel, jsonErr))
		}
	}
	readGroup("daily", "daily-notes.json", func() any { return resetTo(&c.Daily, DailySettings{}) })
	readGroup("templates", "templates.json", func() any { return resetTo(&c.Templates, TemplateSettings{}) })
	readGroup("files", "app.json", func() any { return resetTo(&c.Files, FileSettings{NewNoteLocation: "root"}) })
	c.FromObsidian = fromObsidian
	c.normalizeValues()
	return c, err
}

func resetTo[T any](target *T, value T) *T {
	*target = value
	return target
}

// Save stores c as Sidenote's settings for the vault whose data directory is given.
func Save(dataDirectory string, c Conventions) error {
	c.FromObsidian = nil
	return settings.SaveState(filepath.Join(dataDirectory, stateFileName), c)
}

func suggestDefaults(rootDirectories []string) Conventions {
	findDirectory := func(names ...string) string {
		for _, directory := range rootDirectories {
			isMatch := func(name string) bool { return strings.EqualFold(name, strings.TrimPrefix(directory, "_")) }
			if slices.ContainsFunc(names, isMatch) {
				return directory
			}
		}
		return names[0]
	}
	return Conventions{
		Daily:     DailySettings{Directory: findDirectory("Daily", "Daily notes", "Dailies", "Journal", "Journals")},
		Templates: TemplateSettings{Directory: findDirectory("Templates")},
	}
}

func (c *Conventions) normalizeValues() {
	for _, rel := range []*string{
		&c.Daily.Directory, &c.Daily.Template, &c.Templates.Directory, &c.Files.NewNoteDirectory,
	} {
		*rel = strings.TrimPrefix(path.Clean("/"+strings.TrimSpace(*rel)), "/")
	}
	c.Daily.Format = cmp.Or(strings.TrimSpace(c.Daily.Format), defaultDateFormat)
	c.Templates.DateFormat = cmp.Or(c.Templates.DateFormat, defaultDateFormat)
	c.Templates.TimeFormat = cmp.Or(c.Templates.TimeFormat, "HH:mm")
	c.Files.NewNoteLocation = cmp.Or(c.Files.NewNoteLocation, "current")
	c.Files.LinkFormat = cmp.Or(c.Files.LinkFormat, "shortest")
}

// GetNewNoteDirectory returns the directory for a note that is created while the file openPath, or none, is open.
func (s FileSettings) GetNewNoteDirectory(openPath string) string {
	switch s.NewNoteLocation {
	case "folder":
		return s.NewNoteDirectory
	case "current":
		return strings.TrimPrefix(path.Dir("/"+openPath), "/")
	default:
		return ""
	}
}
