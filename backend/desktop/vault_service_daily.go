package desktop

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"sidenote/backend/conventions"
	"sidenote/backend/note"
	"sidenote/backend/vault"
	"sidenote/backend/vault/vaultfs"
)

// DailyNote is the note of one day.
type DailyNote struct {
	Date   string `json:"date"` // YYYY-MM-DD
	Path   string `json:"path"`
	Exists bool   `json:"exists"`
}

// readConventions calls read with the open vault's index and conventions.
func (a *App) readConventions(read func(vault.Snapshot, conventions.Conventions) error) error {
	w, err := a.getWorkspace()
	if err != nil {
		return err
	}
	return w.Vault.ReadIndex(w.ctx, func(snapshot vault.Snapshot) error {
		c, err := snapshot.LoadConventions()
		if err != nil {
			return err
		}
		return read(snapshot, c)
	})
}

func describeDay(snapshot vault.Snapshot, c conventions.Conventions, day time.Time) DailyNote {
	path, exists := snapshot.FindDailyNote(c.Daily, day)
	return DailyNote{Date: day.Format(time.DateOnly), Path: path, Exists: exists}
}

// GetConventions returns the vault's settings for daily notes, templates, new notes and links.
func (s *VaultService) GetConventions() (result conventions.Conventions, err error) {
	err = s.app.readConventions(func(_ vault.Snapshot, c conventions.Conventions) error {
		result = c
		return nil
	})
	return result, err
}

// SaveConventions stores the settings that apply where the vault has none of its own.
func (s *VaultService) SaveConventions(c conventions.Conventions) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	name := note.GetStem(c.Daily.GetPath(time.Now()))
	if err := vaultfs.ValidateName(name); err != nil && c.Daily.Format != "" {
		return fmt.Errorf("the format gives the name %q: %w", name, err)
	}
	return conventions.Save(w.Vault.DataDir(), c)
}

// GetNewNoteDirectory returns the directory for a note that is created while the file openPath, or none, is open.
func (s *VaultService) GetNewNoteDirectory(openPath string) (string, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return "", err
	}
	return w.Vault.NewView(nil).GetNewNoteDirectory(openPath), nil
}

// ListDailyNotes returns the notes of dayCount days from firstDate on.
func (s *VaultService) ListDailyNotes(firstDate string, dayCount int) (notes []DailyNote, err error) {
	first, err := conventions.ParseDay(firstDate, time.Now())
	if err != nil {
		return nil, err
	}
	err = s.app.readConventions(func(snapshot vault.Snapshot, c conventions.Conventions) error {
		for offset := range dayCount {
			notes = append(notes, describeDay(snapshot, c, conventions.AddDays(first, offset)))
		}
		return nil
	})
	return notes, err
}

// FindAdjacentDailyNote returns the nearest daily note before or after the one at openPath, or after today if that
// is no daily note. If there is none, it returns the adjacent day.
func (s *VaultService) FindAdjacentDailyNote(openPath string, isLater bool) (result DailyNote, err error) {
	step := -1
	if isLater {
		step = 1
	}
	err = s.app.readConventions(func(snapshot vault.Snapshot, c conventions.Conventions) error {
		start, _ := c.Daily.FindDay(openPath, time.Now())
		result = describeDay(snapshot, c, c.Daily.FindAdjacentDay(start, step, snapshot.HasFile))
		return nil
	})
	return result, err
}

// EnsureDailyNote creates the note of date, or of today for "", unless it exists. Exists tells whether it did before.
func (s *VaultService) EnsureDailyNote(date string) (DailyNote, error) {
	notes, err := s.ListDailyNotes(date, 1)
	if err != nil {
		return DailyNote{}, err
	}
	dailyNote := notes[0]
	if dailyNote.Exists {
		return dailyNote, nil
	}
	day, err := conventions.ParseDay(dailyNote.Date, time.Now())
	if err != nil {
		return DailyNote{}, err
	}
	outcome, err := s.app.applyOperation(vault.CreateDailyNote(day, "", ""))
	if errors.Is(err, fs.ErrExist) { // a second click, or another program
		return dailyNote, nil
	}
	dailyNote.Path = outcome.Path
	return dailyNote, err
}

// ListTemplates returns the paths of the vault's templates.
func (s *VaultService) ListTemplates() (paths []string, err error) {
	err = s.app.readConventions(func(snapshot vault.Snapshot, c conventions.Conventions) error {
		paths = snapshot.ListTemplates(c)
		return nil
	})
	return paths, err
}

// CreateNoteFromTemplate creates the note at path from the filled template at templatePath.
func (s *VaultService) CreateNoteFromTemplate(path, templatePath string) (vault.Outcome, error) {
	return s.app.applyOperation(vault.CreateFromTemplate(path, templatePath, "", time.Now()))
}

// PlanTemplateInsertion returns how the template at templatePath changes the note at path, whose text is given.
func (s *EditorService) PlanTemplateInsertion(path, text, templatePath string) (conventions.Insertion, error) {
	var filled string
	err := s.app.readConventions(func(snapshot vault.Snapshot, c conventions.Conventions) error {
		template, err := snapshot.ReadTemplate(c, templatePath)
		filled = c.FillTemplate(template, note.GetStem(path), time.Now())
		return err
	})
	if err != nil {
		return conventions.Insertion{}, err
	}
	return conventions.PlanInsertion(text, filled)
}

// RestyleLink rewrites wikilink, for the body of the note sourcePath, in the vault's link format.
func (s *EditorService) RestyleLink(sourcePath, wikilink string) (link string, err error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return "", err
	}
	err = w.Vault.ReadIndex(w.ctx, func(snapshot vault.Snapshot) error {
		link = snapshot.RestyleLink(sourcePath, wikilink)
		return nil
	})
	return link, err
}
