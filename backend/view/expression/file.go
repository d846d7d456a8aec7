package expression

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"sidenote/backend/index"
	"sidenote/backend/note"
)

// newPathField returns a field that depends only on the file's path.
func newPathField(get func(path string) string) func(*Evaluator, *index.File) Value {
	return func(_ *Evaluator, f *index.File) Value { return get(f.Path) }
}

// newContentField returns a field that can change while the file keeps its path.
func newContentField(get func(*Evaluator, *index.File) Value) func(*Evaluator, *index.File) Value {
	return func(e *Evaluator, f *index.File) Value { return get(e, e.trackContent(f)) }
}

var fileFields = map[string]func(*Evaluator, *index.File) Value{
	"file":     func(_ *Evaluator, f *index.File) Value { return f },
	"path":     newPathField(func(p string) string { return p }),
	"name":     newPathField(note.GetStem),
	"basename": newPathField(func(p string) string { return strings.TrimSuffix(path.Base(p), path.Ext(p)) }),
	"ext":      newPathField(func(p string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(p), ".")) }),
	"folder":   newPathField(func(p string) string { return cmp.Or(getDirectory(p), "/") }),

	"size":       newContentField(func(_ *Evaluator, f *index.File) Value { return float64(f.GetSize()) }),
	"ctime":      newContentField(func(_ *Evaluator, f *index.File) Value { return newInstant(f.GetCreated()) }),
	"mtime":      newContentField(func(_ *Evaluator, f *index.File) Value { return newInstant(f.GetModified()) }),
	"properties": newContentField(func(e *Evaluator, f *index.File) Value { return f.ListProperties(e.Types) }),
	"links":      newContentField((*Evaluator).listLinks),
	"embeds":     newContentField(func(_ *Evaluator, f *index.File) Value { return appendLinks(nil, f, true) }),
	"backlinks":  newContentField((*Evaluator).listBacklinks),
	"tags":       newContentField(listTags),

	// Obsidian lacks these two.
	"title": newContentField(func(_ *Evaluator, f *index.File) Value { return f.Title }),
	"type":  newContentField(func(_ *Evaluator, f *index.File) Value { return f.Type }),
}

// ListFileFields returns the sorted names of the fields of `file`.
func ListFileFields() []string { return slices.Sorted(maps.Keys(fileFields)) }

// getDirectory returns "" for a file in the vault's root.
func getDirectory(file string) string { return file[:max(strings.LastIndexByte(file, '/'), 0)] }

func listTags(_ *Evaluator, f *index.File) Value {
	var tags []any
	for tag := range f.Tags() {
		tags = append(tags, index.TagName("#"+tag))
	}
	return tags
}

var fileMethods = map[string]function{
	"asLink": newMethod(func(e *Evaluator, f *index.File, a []Value) Value {
		return convertToLink(e, append([]Value{f}, a...))
	}, anyParameter|optional),
	"hasLink": newMethod(func(e *Evaluator, f *index.File, a []Value) Value {
		return e.hasLink(f, a[0])
	}, anyParameter),
	"hasTag": newMethod(newContainsTest(hasTag, false), anyParameter|repeated),
	"hasProperty": newMethod(func(e *Evaluator, f *index.File, a []Value) Value {
		_, found := e.trackContent(f).GetPropertyAs(a[0].(string), index.TypeText)
		return found
	}, textParameter),
	"inFolder": newMethod(func(_ *Evaluator, f *index.File, a []Value) Value {
		directory := note.NormalizeName(strings.Trim(a[0].(string), "/"))
		return directory == "" || hasPathPrefix(note.NormalizeName(getDirectory(f.Path)), directory)
	}, textParameter),
}

func hasTag(e *Evaluator, file, name Value) bool {
	ancestor := normalizeTag(convertToText(name))
	for tag := range e.trackContent(file.(*index.File)).Tags() {
		if isTagWithin(tag, ancestor) {
			return true
		}
	}
	return false
}
