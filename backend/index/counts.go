package index

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sidenote/backend/note"
)

// Tag is a tag and the number of notes that have it or a tag nested under it.
type Tag struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Type is a note type. Path, Icon, Color and Template come from the note that defines it, if there is one.
type Type struct {
	Name     string `json:"name"`
	Count    int    `json:"count"`
	Path     string `json:"path,omitempty"`
	Icon     string `json:"icon,omitempty"`
	Color    string `json:"color,omitempty"`
	Template string `json:"template,omitempty"`
}

// A noteCounter counts notes by name. Names that fold to the same text share an entry.
type noteCounter struct {
	byKey      map[string]*countEntry
	bySpelling map[string]*countEntry
}

type countEntry struct {
	Tag
	lastFile *File // so that a note counts once
}

func newNoteCounter() noteCounter {
	return noteCounter{map[string]*countEntry{}, map[string]*countEntry{}}
}

func (c noteCounter) getEntry(name string) *countEntry {
	e := c.bySpelling[name]
	if e == nil {
		key := note.Fold(name)
		e = c.byKey[key]
		if e == nil {
			e = &countEntry{Name: name}
		}
		e.Name = min(e.Name, name)
		c.byKey[key] = e
		c.bySpelling[name] = e
	}
	return e
}

func (c noteCounter) countNote(name string, f *File) {
	e := c.getEntry(name)
	if e.lastFile != f {
		e.Count++
		e.lastFile = f
	}
}

func (c noteCounter) listSorted() []*countEntry {
	return slices.SortedFunc(maps.Values(c.byKey), func(a, b *countEntry) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name))
	})
}

// ListTags returns every tag and every ancestor of one, the most used first.
func (v View) ListTags() []Tag {
	const maxDepth = 16
	counter := newNoteCounter()
	for f := range v.Notes() {
		for tag := range f.listLines(tagsPart) {
			counter.countNote(tag, f)
			for i, depth := 1, 0; i < len(tag) && depth < maxDepth; i++ {
				if tag[i] == '/' {
					counter.countNote(tag[:i], f)
					depth++
				}
			}
		}
	}
	tags := []Tag{}
	for _, e := range counter.listSorted() {
		tags = append(tags, e.Tag)
	}
	return tags
}

// ListTypes returns every type that is used or defined, the most used first.
func (v View) ListTypes() []Type {
	counter := newNoteCounter()
	definitions := map[*countEntry]*Type{}
	for f := range v.Notes() {
		if f.typeDefinition != nil {
			e := counter.getEntry(f.typeDefinition.Name)
			if definitions[e] == nil || compareKeys(f.Path, definitions[e].Path) < 0 {
				definitions[e] = f.typeDefinition
			}
		} else if f.Type != "" {
			counter.countNote(f.Type, f)
		}
	}
	types := []Type{}
	for _, e := range counter.listSorted() {
		noteType := *cmp.Or(definitions[e], &Type{Name: e.Name})
		noteType.Count = e.Count
		types = append(types, noteType)
	}
	return types
}
