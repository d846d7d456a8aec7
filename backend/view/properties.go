package view

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"sidenote/backend/index"
	"sidenote/backend/note"
	"sidenote/backend/view/expression"
)

// PropertyUsage is a frontmatter key and the number of notes that have it, in any case.
type PropertyUsage struct {
	Key   string             `json:"key"`  // its most common spelling
	Type  index.PropertyType `json:"type"` // declared, or else that of most of its values
	Count int                `json:"count"`
}

// ValueUsage is a value or a list item of a property, and the number of times that it is used.
type ValueUsage struct {
	Text  string `json:"text"` // as written, such as [[Sci-fi]]
	Count int    `json:"count"`
}

// ListProperties returns the keys of all notes, the most used first. It omits those that start with _.
func ListProperties(source Source) []PropertyUsage {
	return countProperties(source.Files.Notes(), source.Types)
}

// ListProperties is the function ListProperties for the view's rows.
func (r *Result) ListProperties() []PropertyUsage {
	return countProperties(func(yield func(*index.File) bool) {
		for _, g := range r.groups {
			for _, member := range g.rows {
				if !yield(member.file) {
					return
				}
			}
		}
	}, r.env.Types)
}

// findMostCommon returns the key with the highest count, the least among equals, or the zero value.
func findMostCommon[K cmp.Ordered](counts map[K]int) (mostCommon K) {
	for key, count := range counts {
		if count > counts[mostCommon] || count == counts[mostCommon] && key < mostCommon {
			mostCommon = key
		}
	}
	return mostCommon
}

func countProperties(files iter.Seq[*index.File], declared index.PropertyTypes) []PropertyUsage {
	type keyCounts struct {
		total     int
		spellings map[string]int
		types     map[index.PropertyType]int
	}
	byKey := map[string]*keyCounts{}
	for f := range files {
		for spelling, value := range f.GetPackedProperties().Members() {
			key := strings.ToLower(spelling)
			if byKey[key] == nil {
				byKey[key] = &keyCounts{spellings: map[string]int{}, types: map[index.PropertyType]int{}}
			}
			counts := byKey[key]
			counts.total++
			counts.spellings[spelling]++
			if inferred := index.InferPropertyType(value); inferred != "" {
				counts.types[inferred]++
			}
		}
	}
	usages := []PropertyUsage{}
	for key, counts := range byKey {
		if !strings.HasPrefix(key, "_") {
			propertyType := cmp.Or(declared.Get(key), findMostCommon(counts.types), index.TypeText)
			usages = append(usages, PropertyUsage{findMostCommon(counts.spellings), propertyType, counts.total})
		}
	}
	slices.SortFunc(usages, func(a, b PropertyUsage) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Key, b.Key))
	})
	return usages
}

// getPropertyType returns the declared type of key, or else that of most of its values in the first rows.
func (r *Result) getPropertyType(key string) index.PropertyType {
	if declared := r.env.Types.Get(key); declared != "" {
		return declared
	}
	const sampleSize = 100
	counts := map[index.PropertyType]int{}
	for _, member := range selectRows(r.listGroups(), 0, sampleSize) {
		if inferred := index.InferPropertyType(member.file.GetPackedProperty(key)); inferred != "" {
			counts[inferred]++
		}
	}
	return cmp.Or(findMostCommon(counts), index.TypeText)
}

// ListValues returns at most limit values of the property key that contain substring, ignoring case and accents,
// the most used first.
func ListValues(source Source, key, substring string, limit int) []ValueUsage {
	counts := map[string]int{}
	for f := range source.Files.Notes() {
		value, _ := f.GetPropertyAs(key, index.TypeText)
		for _, item := range expression.ToList(value) {
			if _, isObject := item.(index.Object); !isObject && !expression.IsEmpty(item) {
				counts[expression.ToString(item)]++
			}
		}
	}
	substring = note.Fold(substring)
	maps.DeleteFunc(counts, func(text string, _ int) bool { return !strings.Contains(note.Fold(text), substring) })
	usages := []ValueUsage{}
	for text, count := range counts {
		usages = append(usages, ValueUsage{text, count})
	}
	slices.SortFunc(usages, func(a, b ValueUsage) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Text, b.Text))
	})
	return usages[:min(max(limit, 0), len(usages))]
}

// ListViewFiles returns the sorted paths of the files that IsViewFile accepts.
func ListViewFiles(source Source) []string {
	paths := []string{}
	var mu sync.Mutex
	source.Files.ScanFiles(func(files iter.Seq[*index.File]) {
		for f := range files {
			if !note.IsNote(f.Path) && IsViewFile(f.Path) {
				mu.Lock()
				paths = append(paths, f.Path)
				mu.Unlock()
			}
		}
	})
	slices.Sort(paths)
	return paths
}
