package hunk

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxSummaryEdits limits the edits that a EditSummary lists.
const maxSummaryEdits = 4

// A DistinctEdit is a change without its position or context: Old replaced by New, or a change to a property.
type DistinctEdit struct {
	Old      string              `json:"old,omitempty"`
	New      string              `json:"new,omitempty"`
	Property *PropertyDifference `json:"property,omitempty"` // without the values that may differ between files
}

// An EditSummary describes the distinct edits of one file.
type EditSummary struct {
	// Key is equal for files with the same set of edits, however often and wherever each occurs.
	Key   [sha256.Size]byte `json:"-"`
	Edits []DistinctEdit    `json:"edits"` // the first few, with long texts cut
	Count int               `json:"count"`
}

// Summarize returns the EditSummary of one file's hunks.
func Summarize(hunks []Hunk) EditSummary {
	var summary EditSummary
	keys := map[string]bool{}
	addEdit := func(key string, edit DistinctEdit) {
		if !keys[key] && len(summary.Edits) < maxSummaryEdits {
			summary.Edits = append(summary.Edits, edit)
		}
		keys[key] = true
	}
	for _, h := range hunks {
		for _, change := range h.Properties {
			change.Unchanged = nil
			if !change.IsList { // setting a value is the same edit, whatever it replaces
				change.Removed = nil
			}
			key := fmt.Sprintf("%q %q %t %q %q", change.Key, change.OldKey, change.IsDeleted, change.Removed, change.Added)
			addEdit(key, DistinctEdit{Property: &change})
		}
		for _, piece := range h.Pieces {
			if piece.Old+piece.New == "" {
				continue
			}
			// Text that is appended needs more or fewer line ends, depending on how the note ended.
			old, replacement := trimLineEnds(piece.Old), trimLineEnds(piece.New)
			edit := DistinctEdit{Old: strings.Clone(keepStart(old)), New: strings.Clone(keepStart(replacement))}
			addEdit(old+"\x00"+replacement, edit)
		}
	}
	summary.Count = len(keys)
	summary.Key = sha256.Sum256([]byte(strings.Join(slices.Sorted(maps.Keys(keys)), "\x00\x00")))
	return summary
}

func trimLineEnds(text string) string {
	if trimmed := strings.Trim(text, "\n"); trimmed != "" {
		return trimmed
	}
	return text
}
