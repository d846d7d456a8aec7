package vault

import (
	"cmp"
	"context"
	"slices"

	"sidenote/backend/access"
	"sidenote/backend/index"
	"sidenote/backend/note"
)

// Links are the links from and to one file.
type Links struct {
	Outgoing, Incoming []index.Link
}

// BrokenLink is a link whose file, heading or block is missing.
type BrokenLink struct {
	Path   string `json:"path"`
	Target string `json:"target"`
}

// GetLinks returns the links from and to a file that FindFile has returned.
func (s Snapshot) GetLinks(rel string) Links {
	visible := s.filterIndexWith(rel)
	return Links{visible.ListOutgoingLinks(rel), visible.ListBacklinks(rel)}
}

// ListUnresolvedLinks returns the broken links of a note, of a directory or, for "", of the whole vault.
func (s Snapshot) ListUnresolvedLinks(under string) ([]index.Link, error) {
	if err := s.view.filter.Check(access.Read, under); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(s.filterIndexWith(under).ListBrokenLinks(under), func(link index.Link) bool {
		return s.index.IsSymlink(link.From) && !s.view.vault.files.IsDanglingSymlink(link.From)
	}), nil
}

// filterIndexWith is filterIndex that also has the file requested, if the user has approved a read of it.
func (s Snapshot) filterIndexWith(requested string) index.View {
	if s.isVisible(requested) || !s.isReadable(requested) {
		return s.filterIndex()
	}
	return s.index.Filter(func(rel string) bool { return rel == requested || s.isVisible(rel) })
}

// FilterBrokenLinks returns those of links that their notes still contain, and that are still unresolved.
func (v *Vault) FilterBrokenLinks(ctx context.Context, links []BrokenLink) ([]BrokenLink, error) {
	return queryIndex(ctx, v.NewView(nil), func(s Snapshot) (remaining []BrokenLink) {
		unresolved := map[BrokenLink]bool{}
		checkedPaths := map[string]bool{}
		for _, link := range links {
			if !checkedPaths[link.Path] && s.index.GetFile(link.Path) != nil {
				for _, current := range s.index.ListBrokenLinks(link.Path) {
					unresolved[BrokenLink{current.From, current.Target}] = true
				}
			}
			checkedPaths[link.Path] = true
			if unresolved[link] {
				remaining = append(remaining, link)
			}
		}
		return remaining
	})
}

// Backlinks are the lines of other notes that link to one.
type Backlinks struct {
	Total int        `json:"total"`
	Links []Backlink `json:"links"`
}

// Backlink is one line that links to a note.
type Backlink struct {
	Path     string `json:"path"`
	Title    string `json:"title"`
	Line     int    `json:"line"`
	Property string `json:"property,omitempty"`
	Sentence string `json:"sentence"`

	target string
}

// ToBacklinks returns one Backlink, without its sentence, for each line of the Incoming links of GetLinks.
func (s Snapshot) ToBacklinks(incoming []index.Link) []Backlink {
	backlinks := []Backlink{}
	for _, link := range incoming {
		backlink := Backlink{
			Path: link.From, Title: s.index.GetFile(link.From).Title, Line: link.Line, Property: link.Property,
			target: link.Target,
		}
		if s.index.IsSymlink(link.From) {
			backlink.Sentence = "Symbolic link"
		}
		backlinks = append(backlinks, backlink)
	}
	return slices.CompactFunc(backlinks, func(a, b Backlink) bool { return a.Path == b.Path && a.Line == b.Line })
}

func listBacklinkLines(ctx context.Context, v *Vault, rel string) ([]Backlink, error) {
	return queryIndex(ctx, v.NewView(nil), func(s Snapshot) []Backlink {
		return s.ToBacklinks(s.index.ListBacklinks(rel))
	})
}

// ListBacklinks returns the first limit lines that link to rel, each with its sentence.
func (v *Vault) ListBacklinks(ctx context.Context, rel string, limit int) (Backlinks, error) {
	backlinks, err := listBacklinkLines(ctx, v, rel)
	if err != nil {
		return Backlinks{}, err
	}
	page := backlinks[:min(len(backlinks), max(limit, 0))]
	v.NewView(nil).ReadSentences(page)
	return Backlinks{len(backlinks), page}, nil
}

// ReadSentences sets the Sentence of each of page, which comes from ToBacklinks of a snapshot of w.
func (w View) ReadSentences(page []Backlink) {
	var text string
	var links []note.Link
	for i, backlink := range page {
		if backlink.Sentence != "" {
			continue
		}
		if i == 0 || backlink.Path != page[i-1].Path {
			text = w.vault.files.ReadTextOrEmpty(backlink.Path)
			links = note.ParseLinks(backlink.Path, text)
		}
		linkIndex := slices.IndexFunc(links, func(link note.Link) bool {
			return link.Line == backlink.Line && link.Target == backlink.target
		})
		if linkIndex >= 0 {
			page[i].Sentence = links[linkIndex].GetExcerpt(text)
			links = links[linkIndex:]
		}
	}
}

// Relationship is a note that links to another in a property.
type Relationship struct {
	Property string `json:"property"`
	Path     string `json:"path"`
	Title    string `json:"title"`
}

// ListRelationships returns the notes that link to rel in a property, by property and title.
func (v *Vault) ListRelationships(ctx context.Context, rel string) ([]Relationship, error) {
	backlinks, err := listBacklinkLines(ctx, v, rel)
	relationships := []Relationship{}
	for _, backlink := range backlinks {
		if backlink.Property != "" && backlink.Property[0] != '_' {
			relationships = append(relationships, Relationship{backlink.Property, backlink.Path, backlink.Title})
		}
	}
	slices.SortFunc(relationships, func(a, b Relationship) int {
		return cmp.Or(cmp.Compare(a.Property, b.Property), cmp.Compare(a.Title, b.Title), cmp.Compare(a.Path, b.Path))
	})
	return slices.Compact(relationships), err
}
