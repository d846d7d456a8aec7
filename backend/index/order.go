package index

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"sidenote/backend/note"
)

// Order is the order of a search's results. The zero value means ByRelevance.
type Order string

// The values of Order.
const (
	ByRelevance         Order = "relevance"
	ByName              Order = "name" // by title, with 2 before 10
	ByNameDescending    Order = "name_desc"
	ByModified          Order = "modified" // the latest first
	ByModifiedAscending Order = "modified_asc"
	ByCreated           Order = "created" // the latest first
	ByCreatedAscending  Order = "created_asc"
)

var allOrders = []Order{
	ByRelevance, ByName, ByNameDescending, ByModified, ByModifiedAscending, ByCreated, ByCreatedAscending,
}

// Validate returns an error unless o is one of the values of Order.
func (o Order) Validate() error {
	if o != "" && !slices.Contains(allOrders, o) {
		return newQueryError("the order %q is not one of %q", o, allOrders)
	}
	return nil
}

func (o Order) isByScore() bool { return o == "" || o == ByRelevance }

func (o Order) compareFiles(a, b *File) int {
	switch o {
	case ByName:
		return compareTitles(a, b)
	case ByNameDescending:
		return compareTitles(b, a)
	case ByModified:
		return cmp.Compare(b.modified, a.modified)
	case ByModifiedAscending:
		return cmp.Compare(a.modified, b.modified)
	case ByCreated:
		return cmp.Compare(b.created, a.created)
	default:
		return cmp.Compare(a.created, b.created)
	}
}

func compareTitles(a, b *File) int {
	keyA := note.AppendNaturalKey(make([]byte, 0, 128), a.getFoldedTitle())
	keyB := note.AppendNaturalKey(make([]byte, 0, 128), b.getFoldedTitle())
	return bytes.Compare(keyA, keyB)
}

func (f *File) getFoldedTitle() string {
	stem, rest, _ := strings.Cut(f.getPart(labelsPart)[1:], "\n")
	title, _, _ := strings.Cut(rest, "\n")
	return cmp.Or(title, stem)
}
