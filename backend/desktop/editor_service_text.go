package desktop

import (
	"encoding/json"

	"sidenote/backend/note"
)

// The methods in this file take the editor's text, which may be newer than the file, and touch no file.

// ParseOutline returns the headings and the named blocks in text.
func (s *EditorService) ParseOutline(text string) note.Outline {
	return note.ParseOutline(text)
}

// ParseProperties parses the frontmatter at the start of text.
func (s *EditorService) ParseProperties(text string) note.Frontmatter {
	return note.ParseFrontmatter(text)
}

// SetProperty returns text with the property key set to value.
func (s *EditorService) SetProperty(text, key string, value json.RawMessage) (string, error) {
	return note.SetProperty(text, key, value)
}

// SetPropertyText returns text with the property key set to input, in the type that it has in initialText.
func (s *EditorService) SetPropertyText(text, key, input, initialText string) (string, error) {
	return note.SetPropertyText(text, key, input, initialText)
}

// AddPropertyItem returns text with input appended to the list property key.
func (s *EditorService) AddPropertyItem(text, key, input string) (string, error) {
	return note.AddPropertyItem(text, key, input)
}

// RemovePropertyItem returns text without the item at index of the list property key.
func (s *EditorService) RemovePropertyItem(text, key string, index int, itemText string) (string, error) {
	return note.RemovePropertyItem(text, key, index, itemText)
}

// RemoveProperty returns text without the property key.
func (s *EditorService) RemoveProperty(text, key string) (string, error) {
	return note.SetProperties(text, nil, []string{key})
}

// RenameProperty returns text with the property oldKey renamed to newKey.
func (s *EditorService) RenameProperty(text, oldKey, newKey string) (string, error) {
	return note.RenameProperty(text, oldKey, newKey)
}
