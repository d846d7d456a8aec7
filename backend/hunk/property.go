package hunk

import (
	"slices"
	"strings"

	"sidenote/backend/note"
)

// maxFrontmatterMarks limits the marks that are described by property, since each costs a parse of the frontmatter.
const maxFrontmatterMarks = 64

// A PropertyDifference is the difference in one property's value.
type PropertyDifference struct {
	Key    string `json:"key"`
	OldKey string `json:"old_key,omitempty"` // if it was renamed, with the same value
	IsList bool   `json:"is_list,omitempty"`
	// IsDeleted distinguishes a property that was removed from one that was emptied.
	IsDeleted bool `json:"is_deleted,omitempty"`
	// A scalar is a list of at most one item.
	Unchanged []string `json:"unchanged,omitempty"`
	Removed   []string `json:"removed,omitempty"`
	Added     []string `json:"added,omitempty"`
}

// splitFrontmatter returns the hunks of the leading marks that lie in the frontmatter, and the other marks.
func splitFrontmatter(text string, marks []note.Mark) (hunks []Hunk, rest []note.Mark) {
	current := note.ParseFrontmatter(text)
	// A new frontmatter may be followed by a new blank line.
	end := len(text) - len(strings.TrimLeft(text[current.Body:], "\n"))
	count := 0
	for count < len(marks) && marks[count].From < current.Body && marks[count].To <= end {
		count++
	}
	if count == 0 || count > maxFrontmatterMarks {
		return nil, marks
	}
	head := text[:end]
	for start := 0; start < count; {
		changes := diffReverted(current, head, marks[start:start+1])
		next := start + 1
		for ; next < count; next++ {
			isRelated := isSameLine(text, marks[next-1], marks[next]) ||
				shareKey(changes, diffReverted(current, head, marks[next:next+1]))
			if !isRelated {
				break
			}
			changes = diffReverted(current, head, marks[start:next+1])
		}
		h := newTextHunk(text, marks[start:next])
		if len(changes) > 0 && !slices.ContainsFunc(h.Pieces, mayChangeComment) {
			h.Pieces = nil
			h.Properties = changes
		}
		hunks = append(hunks, h)
		start = next
	}
	if count < len(marks) && marks[count-1].To == marks[count].From { // Hunk.Contains could not tell them apart
		return nil, marks
	}
	return hunks, marks[count:]
}

func mayChangeComment(piece Piece) bool {
	changed := "\n" + piece.Old + "\n" + piece.New
	return strings.Contains(changed, " #") || strings.Contains(changed, "\n#")
}

func shareKey(a, b []PropertyDifference) bool {
	return slices.ContainsFunc(a, func(first PropertyDifference) bool {
		return slices.ContainsFunc(b, func(second PropertyDifference) bool { return first.Key == second.Key })
	})
}

// diffReverted returns what marks did to current, the frontmatter in head. It returns nothing if the properties
// do not account for them.
func diffReverted(current note.Frontmatter, head string, marks []note.Mark) []PropertyDifference {
	reverted := note.RevertMarks(head, marks)
	previous := note.ParseFrontmatter(reverted)
	if previous.Warning != current.Warning || strings.TrimSpace(reverted[previous.Body:]) != "" {
		return nil
	}
	return diffProperties(previous.Properties, current.Properties)
}

func diffProperties(previous, current []note.Property) (changes []PropertyDifference) {
	deleted := map[string]note.Property{}
	for _, property := range previous {
		deleted[property.Key] = property
	}
	var createdIndexes []int
	for _, property := range current {
		old, existed := deleted[property.Key]
		delete(deleted, property.Key)
		change := diffValues(property.Key, old, property)
		if !existed {
			createdIndexes = append(createdIndexes, len(changes))
		} else if len(change.Removed)+len(change.Added) == 0 {
			continue
		}
		changes = append(changes, change)
	}
	for _, property := range previous {
		if _, isDeleted := deleted[property.Key]; !isDeleted {
			continue
		}
		values := listValues(property)
		if len(createdIndexes) == 1 && len(deleted) == 1 && slices.Equal(values, changes[createdIndexes[0]].Added) {
			renamed := &changes[createdIndexes[0]]
			*renamed = PropertyDifference{Key: renamed.Key, OldKey: property.Key, IsList: renamed.IsList, Unchanged: values}
			continue
		}
		changes = append(changes, PropertyDifference{Key: property.Key, IsDeleted: true, Removed: values})
	}
	return changes
}

func diffValues(key string, previous, current note.Property) PropertyDifference {
	change := PropertyDifference{Key: key, IsList: previous.Kind == note.List || current.Kind == note.List}
	remainingCounts := map[string]int{}
	for _, value := range listValues(previous) {
		remainingCounts[value]++
	}
	for _, value := range listValues(current) {
		if remainingCounts[value] > 0 {
			remainingCounts[value]--
			change.Unchanged = append(change.Unchanged, value)
		} else {
			change.Added = append(change.Added, value)
		}
	}
	for _, value := range listValues(previous) {
		if remainingCounts[value] > 0 {
			remainingCounts[value]--
			change.Removed = append(change.Removed, value)
		}
	}
	return change
}

func listValues(property note.Property) []string {
	if property.Text != "" {
		return []string{property.Text}
	}
	return property.Items
}
