package desktop

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sidenote/backend/note"
	"sidenote/backend/vault"
	"sidenote/backend/view"
	"sidenote/backend/view/editing"
	"sidenote/backend/view/expression"
)

const (
	newViewText       = "views:\n  - type: table\n    name: Table\n"
	notesOnlyFilter   = `file.ext == "md"`
	maxInitialColumns = 6
)

// fileProperties are the fields of a file that the controls offer, named as their columns are.
var fileProperties = []view.Column{
	{ID: "file.name", Name: "file name", Type: "text"},
	{ID: "file.title", Name: "title", Type: "text"},
	{ID: "file.folder", Name: "folder", Type: "text"},
	{ID: "file.tags", Name: "file tags", Type: "tags"},
	{ID: "file.mtime", Name: "modified time", Type: "datetime"},
	{ID: "file.ctime", Name: "created time", Type: "datetime"},
	{ID: "file.links", Name: "file links", Type: "multitext"},
	{ID: "file.backlinks", Name: "file backlinks", Type: "multitext"},
	{ID: "file.path", Name: "file path", Type: "text"},
	{ID: "file.ext", Name: "file extension", Type: "text"},
	{ID: "file.size", Name: "file size", Type: "number"},
}

var errNoName = errors.New("type a name first")

// EditViewText returns source.Text with edit applied. It touches no file; source.Path only selects the format.
func (s *ViewService) EditViewText(source ViewSource, edit editing.ViewEdit) (string, error) {
	return editing.ApplyEdit(source.Path, source.Text, source.View, edit)
}

// ListViewProperties returns the properties that a view can use, those of its rows first.
func (s *ViewService) ListViewProperties(source ViewSource) ([]view.Column, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	opened, err := w.openView(source)
	if err != nil {
		return nil, err
	}
	var ofRows, ofFormulas, ofVault []view.Column
	// QueryView reports an error of the view, and its controls still offer the vault's properties.
	_ = opened.readResult(w, func(result *view.Result) { ofRows = convertProperties(result.ListProperties()) })
	for _, formula := range opened.document.Formulas {
		ofFormulas = append(ofFormulas, view.Column{ID: "formula." + formula.Name, Name: formula.Name})
	}
	err = s.readSnapshot(func(snapshot vault.Snapshot) {
		ofVault = convertProperties(view.ListProperties(snapshot.NewViewSource()))
	})
	var properties []view.Column
	isListed := map[string]bool{}
	for _, property := range slices.Concat(ofRows, ofFormulas, fileProperties, ofVault) {
		if !isListed[property.ID] {
			isListed[property.ID] = true
			property.Name = cmp.Or(opened.document.DisplayNames[property.ID], property.Name)
			properties = append(properties, property)
		}
	}
	return properties, err
}

func convertProperties(usages []view.PropertyUsage) []view.Column {
	columns := make([]view.Column, len(usages))
	for i, usage := range usages {
		columns[i] = view.Column{ID: "note." + usage.Key, Name: usage.Key, Key: usage.Key, Type: usage.Type}
	}
	return columns
}

// ListPropertyValues returns the values of the property key that contain substring, the most used first.
func (s *ViewService) ListPropertyValues(key, substring string, limit int) (values []view.ValueUsage, err error) {
	err = s.readSnapshot(func(snapshot vault.Snapshot) {
		values = view.ListValues(snapshot.NewViewSource(), key, substring, limit)
	})
	return values, err
}

// CreateViewNote creates a note that has properties and matches the view's filter, and returns its path.
func (s *ViewService) CreateViewNote(source ViewSource, name string, properties map[string]any) (string, error) {
	if strings.TrimSpace(name) == "" {
		return "", errNoName
	}
	w, err := s.app.getWorkspace()
	if err != nil {
		return "", err
	}
	opened, err := w.openView(source)
	if err != nil {
		return "", err
	}
	var plan view.NewNote
	var firstRows []view.Row
	err = opened.readResult(w, func(result *view.Result) {
		plan = result.PlanNewNote()
		firstRows = result.GetRows(0, viewPageSize)
	})
	if err != nil {
		return "", err
	}
	maps.DeleteFunc(properties, func(_ string, value any) bool { return value == nil })
	maps.Copy(plan.Properties, properties)
	template, err := findTemplate(w, plan.Properties["type"])
	if err != nil {
		return "", err
	}
	text, err := note.SetProperties(template+plan.Body, plan.Properties, nil)
	if err != nil {
		return "", err
	}
	directory := cmp.Or(plan.Directory, findCommonestDirectory(firstRows))
	outcome, err := w.Vault.ApplyOperation(w.ctx, vault.Create(path.Join(directory, strings.TrimSpace(name)), text))
	return outcome.Path, err
}

// findTemplate returns the template of the type typeName, or "".
func findTemplate(w *activeWorkspace, typeName any) (string, error) {
	types, err := w.Vault.ListTypes(w.ctx)
	for _, noteType := range types {
		if strings.EqualFold(noteType.Name, fmt.Sprint(typeName)) {
			return noteType.Template, nil
		}
	}
	return "", err
}

// findCommonestDirectory returns the directory that holds the most notes of rows. The root is "" or ".".
func findCommonestDirectory(rows []view.Row) (commonest string) {
	counts := map[string]int{}
	for _, row := range rows {
		if directory := path.Dir(row.Path); note.IsNote(row.Path) {
			counts[directory]++
			if counts[directory] > counts[commonest] {
				commonest = directory
			}
		}
	}
	return commonest
}

// CreateViewFile creates the Base name, numbered if that is in use, and returns its path.
// Without text, it is a table of every note.
func (s *ViewService) CreateViewFile(name, text string) (_ string, err error) {
	name = strings.TrimSuffix(strings.TrimSpace(name), ".base")
	if name == "" || strings.HasSuffix(name, "/") {
		return "", errNoName
	}
	if text == "" {
		text, err = s.createTableText(notesOnlyFilter, "")
		if err != nil {
			return "", err
		}
	}
	outcome, err := s.app.applyOperation(vault.Attach(name+".base", []byte(text)))
	return outcome.Path, err
}

// CreateTableText returns the YAML of a table of the notes that have the type or the tag name, or are in the
// directory name. kind is "type", "tag" or "folder".
func (s *ViewService) CreateTableText(kind, name string) (string, error) {
	switch kind {
	case "type":
		// Unlike ==, contains ignores letter case, as the list of types does.
		return s.createTableText("list(file.type).contains("+expression.Quote(name)+")", "note.type")
	case "tag":
		return s.createTableText("file.hasTag("+expression.Quote(name)+")", "")
	case "folder":
		return s.createTableText("file.inFolder("+expression.Quote(name)+")", "")
	}
	return "", fmt.Errorf("a table lists a type, a tag or a folder, not %q", kind)
}

// createTableText returns a table whose columns are the commonest properties of its rows, less omittedID.
func (s *ViewService) createTableText(filter, omittedID string) (string, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return "", err
	}
	group := editing.FilterNode{Conjunction: "and", Children: []editing.FilterNode{{Expression: filter}}}
	text, err := editing.ApplyEdit("", newViewText, "", editing.ViewEdit{Filter: &group})
	if err != nil {
		return "", err
	}
	opened, err := w.parseView(ViewSource{Text: text})
	if err != nil {
		return "", err
	}
	columns := []string{"file.name"}
	err = opened.readResult(w, func(result *view.Result) {
		for _, property := range convertProperties(result.ListProperties()) {
			isHidden := strings.HasPrefix(property.Key, "_") || strings.EqualFold(property.ID, omittedID)
			if !isHidden && len(columns) < maxInitialColumns {
				columns = append(columns, property.ID)
			}
		}
	})
	if err != nil {
		return "", err
	}
	if len(columns) < maxInitialColumns {
		columns = append(columns, "file.mtime")
	}
	return editing.ApplyEdit("", text, "", editing.ViewEdit{Columns: columns})
}
