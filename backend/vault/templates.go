package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"sidenote/backend/access"
	"sidenote/backend/conventions"
	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

// LoadConventions reads the disk, since .obsidian is not watched. With an error it still returns what it could read.
func (s Snapshot) LoadConventions() (conventions.Conventions, error) {
	return conventions.Load(conventions.Source{
		DataDirectory:   s.view.vault.DataDir(),
		ReadText:        s.view.vault.files.ReadTextOrEmpty,
		RootDirectories: slices.Sorted(slices.Values(s.tree.ListSubdirectories(""))),
	})
}

// RestyleLink rewrites wikilink, which is for the body of the note from, in the vault's link format.
func (s Snapshot) RestyleLink(from, wikilink string) string {
	c, _ := s.LoadConventions() // a wikilink works in every vault, and the commands for new notes report the error
	return c.Files.RestyleLink(from, wikilink, func(target string) string { return s.ResolveLink(from, target) })
}

// FindDailyNote returns the path of the note of day, as it is spelled on disk, and whether it exists.
func (s Snapshot) FindDailyNote(daily conventions.DailySettings, day time.Time) (rel string, exists bool) {
	rel = daily.GetPath(day)
	if !s.isVisible(rel) {
		return rel, false
	}
	if resolved := s.ResolveLink("", "/"+rel); note.NormalizeName(resolved) == note.NormalizeName(rel) {
		return resolved, true
	}
	return rel, false
}

// ListTemplates returns the paths of the notes in the templates' directory.
func (s Snapshot) ListTemplates(c conventions.Conventions) []string {
	if c.Templates.Directory == "" {
		return nil
	}
	directory := ""
	for name := range strings.SplitSeq(c.Templates.Directory, "/") {
		if directory = s.findCaseInsensitiveMatch(directory, name); directory == "" {
			return nil
		}
	}
	paths := slices.DeleteFunc(s.tree.ListFiles(directory), func(rel string) bool {
		return !note.IsNote(rel) || !s.isVisible(rel)
	})
	slices.Sort(paths)
	return paths
}

// ReadTemplate returns the text, with plain line ends, of the template that has this name or path.
func (s Snapshot) ReadTemplate(c conventions.Conventions, name string) (string, error) {
	rel := s.ResolveLink("", "/"+path.Join(c.Templates.Directory, name))
	if !note.IsNote(rel) {
		rel = s.ResolveLink(vaultfs.Join(c.Templates.Directory, "template"), name)
	}
	if !note.IsNote(rel) {
		const maxListedCount = 30
		names := s.ListTemplates(c)
		return "", fmt.Errorf("there is no template %q; the templates are %q: %w",
			name, names[:min(len(names), maxListedCount)], fs.ErrNotExist)
	}
	template, err := s.view.ReadNote(rel)
	if err == nil && template.Text == "" && template.ReadOnly != "" {
		err = fmt.Errorf("%s cannot be used as a template: %s", rel, template.ReadOnly)
	}
	return note.NormalizeLineEndings(template.Text), err
}

// CreateFromTemplate is Create with the filled template templateName, followed by content.
func CreateFromTemplate(name, templateName, content string, now time.Time) Operation {
	return Operation{buildPlan: func(pl planner) (plan, error) {
		c, err := pl.LoadConventions()
		if err != nil {
			return plan{}, err
		}
		template, err := pl.ReadTemplate(c, templateName)
		if err != nil {
			return plan{}, err
		}
		title := note.GetStem(ensureNoteExtension(name))
		return pl.planFilledNote(name, c.FillTemplate(template, title, now), content)
	}}
}

// CreateDailyNote creates the note of day from templateName or, if that is "", from the daily template.
func CreateDailyNote(day time.Time, templateName, content string) Operation {
	return Operation{buildPlan: func(pl planner) (plan, error) {
		c, err := pl.LoadConventions()
		if err != nil {
			return plan{}, err
		}
		rel := c.Daily.GetPath(day)
		if err := pl.view.CheckPath(access.Write, rel); err != nil { // before any error can tell whether it exists
			return plan{}, err
		}
		var template string
		if templateName != "" {
			template, err = pl.ReadTemplate(c, templateName)
		} else if c.Daily.Template != "" {
			template, err = pl.ReadTemplate(c, c.Daily.Template)
			if errors.Is(err, fs.ErrNotExist) {
				err = errors.New("the template that the settings of daily notes name is missing, or is private")
			}
		}
		if err != nil {
			return plan{}, err
		}
		return pl.planFilledNote(rel, c.FillDailyTemplate(template, day), content)
	}}
}

func (pl planner) planFilledNote(name, filledTemplate, content string) (plan, error) {
	text, err := conventions.AppendContent(filledTemplate, note.NormalizeLineEndings(content))
	if err != nil {
		return plan{}, err
	}
	return Create(name, text).buildPlan(pl)
}

// HasFile reports whether there is a visible file at exactly the path rel.
func (s Snapshot) HasFile(rel string) bool { return s.tree.HasFile(rel) && s.isVisible(rel) }

// GetNewNoteDirectory is FileSettings.GetNewNoteDirectory. It does not wait for the index.
func (w View) GetNewNoteDirectory(openPath string) string {
	source := conventions.Source{DataDirectory: w.vault.DataDir(), ReadText: w.vault.files.ReadTextOrEmpty}
	c, _ := conventions.Load(source) // invalid settings must not prevent a new note, and Settings reports them
	return c.Files.GetNewNoteDirectory(openPath)
}
