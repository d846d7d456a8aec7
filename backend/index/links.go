package index

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"sidenote/backend/note"
)

// Link is one link between files.
type Link struct {
	From     string
	Target   string // as written; with its anchor only if Reason is MissingHeading or MissingBlock
	To       string // empty if it resolves to no file
	Property string
	Line     int
	Reason   Reason // set only by ListBrokenLinks and ListNewlyBrokenLinks
}

// Reason is the part of a broken link that does not exist.
type Reason string

// The values of Reason.
const (
	MissingFile    Reason = "file"
	MissingHeading Reason = "heading"
	MissingBlock   Reason = "block"
)

func (v View) resolveLink(f *File, l link) Link {
	return Link{
		From:     f.Path,
		Target:   f.getWrittenTarget(l),
		To:       v.Resolve(f.Path, f.getText(l.target)),
		Property: f.getText(l.property),
		Line:     int(l.line),
	}
}

// ListOutgoingLinks returns the links of the note at path in text order, except those in comments or to itself.
func (v View) ListOutgoingLinks(path string) []Link {
	var links []Link
	if f := v.GetFile(path); f != nil {
		for _, l := range f.links {
			if !l.hidden && f.getText(l.target) != "" {
				links = append(links, v.resolveLink(f, l))
			}
		}
	}
	return links
}

// ListBacklinks returns the links from other notes that resolve to path, sorted by note and line.
func (v View) ListBacklinks(path string) []Link {
	f := v.GetFile(path)
	if f == nil {
		return nil
	}
	names := f.hashLinkNames()
	var linksBySource [][]Link
	for source := range v.filterFiles(slices.Values(v.index.findLinkSources(names))) {
		var links []Link
		for _, l := range source.links {
			if _, hasName := slices.BinarySearch(names, l.name); hasName && !l.hidden && source != f {
				if resolved := v.resolveLink(source, l); resolved.To == path {
					links = append(links, resolved)
				}
			}
		}
		if len(links) > 0 {
			linksBySource = append(linksBySource, links)
		}
	}
	return concatByPath(linksBySource)
}

// findLinkSources returns the files with a link whose hashName is one of names.
func (ix *Index) findLinkSources(names []uint32) (notes []*File) {
	var slots []slot
	for _, name := range names {
		slots = append(slots, ix.linkSources[name]...)
	}
	slices.Sort(slots)
	for _, n := range slices.Compact(slots) {
		notes = append(notes, ix.blocks.getFile(n))
	}
	return notes
}

// hashLinkNames returns the sorted hashName of each name by which a link can refer to f.
func (f *File) hashLinkNames() []uint32 {
	var hashes []uint32
	for _, name := range slices.AppendSeq([]string{note.GetStem(f.Path), f.Title}, f.listLines(aliasesPart)) {
		hashes = append(hashes, hashName(note.NormalizeName(name)))
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// ListBrokenLinks returns the links whose file, heading or block is missing, once per source file and target.
// prefix is the path of a note or a directory, or "" for the whole vault.
func (v View) ListBrokenLinks(prefix string) []Link {
	if f := v.GetFile(prefix); f != nil {
		return v.listBrokenLinks(f, nil)
	}
	if prefix != "" {
		prefix += "/"
	}
	var mu sync.Mutex
	var linksBySource [][]Link
	v.index.blocks.runParallel(func(assigned iter.Seq[*bloomBlock]) {
		for block := range assigned {
			for f := range block.selectFiles(v.selectVisible(block)) {
				if !strings.HasPrefix(f.Path, prefix) {
					continue
				}
				if links := v.listBrokenLinks(f, nil); len(links) > 0 {
					mu.Lock()
					linksBySource = append(linksBySource, links)
					mu.Unlock()
				}
			}
		}
	})
	return concatByPath(linksBySource)
}

// listBrokenLinks returns the broken links of f that include accepts. A nil include accepts all.
func (v View) listBrokenLinks(f *File, include func(link) bool) (links []Link) {
	checked := map[[2]string]bool{}
	reported := map[string]bool{}
	for _, l := range f.links {
		anchor := f.getAnchor(l)
		key := [2]string{f.getText(l.target), anchor}
		if l.hidden || checked[key] {
			continue
		}
		checked[key] = true
		resolved := v.resolveLink(f, l)
		switch {
		case resolved.To == "":
			resolved.Reason = MissingFile
		case anchor == "" || v.index.files[resolved.To].hasAnchor(anchor):
			continue
		case anchor[0] == '^':
			resolved.Reason = MissingBlock
			resolved.Target += "#" + anchor
		default:
			resolved.Reason = MissingHeading
			resolved.Target += "#" + anchor
		}
		if !reported[resolved.Target] && (include == nil || include(l)) {
			reported[resolved.Target] = true
			links = append(links, resolved)
		}
	}
	return links
}

// hasAnchor reports whether a link can point at anchor in f. It is true if f is an attachment or was not
// wholly read, since its anchors (a PDF's page, an image's style) are then unknown.
func (f *File) hasAnchor(anchor string) bool {
	return anchor == "" || f.incomplete || !note.IsNote(f.Path) || note.Anchors(f.getPart(anchorsPart)).Contains(anchor)
}

// concatByPath concatenates the links of several notes, sorted by source path.
func concatByPath(linksBySource [][]Link) []Link {
	slices.SortFunc(linksBySource, func(a, b []Link) int { return strings.Compare(a[0].From, b[0].From) })
	return slices.Concat(linksBySource...)
}
