package index

import (
	"iter"
	"runtime"
	"slices"
	"time"

	"sidenote/backend/note"
)

// GetID returns a number below View.CountIDs that no other file of the index has. A new version of f may get another.
func (f *File) GetID() int { return int(f.slot) }

// GetSize returns the size of the file in bytes.
func (f *File) GetSize() int64 { return f.size }

// GetCreated returns the file's birth time, or its modification time where the file system records none.
func (f *File) GetCreated() time.Time { return time.UnixMilli(f.created) }

// GetModified returns the file's modification time.
func (f *File) GetModified() time.Time { return time.UnixMilli(f.modified) }

// GetFoldedBody returns note.Fold of the text after the frontmatter.
func (f *File) GetFoldedBody() string { return note.StripFrontmatter(f.getPart(textPart)) }

// Tags yields the tags of the frontmatter and the body, without their #.
func (f *File) Tags() iter.Seq[string] { return f.listLines(tagsPart) }

// ListWikilinks returns the embeds of f, or its other links, in source order. It omits those in comments.
func (f *File) ListWikilinks(embeds bool) (links []Wikilink) {
	for _, l := range f.links {
		if l.hidden || l.isEmbed != embeds {
			continue
		}
		labelStart := l.target.end + uint32(l.anchorLength)
		label := f.getText(span{labelStart, labelStart + uint32(l.labelLength)})
		links = append(links, Wikilink{f.Path, f.getText(l.target), f.getAnchor(l), label})
	}
	return links
}

// A NameHash is the hash of the last segment of a link's target, or of a name by which a link can reach a file.
// A link can reach only a file that has its NameHash.
type NameHash = uint32

// HashTarget returns the NameHash of a link's target.
func HashTarget(target string) NameHash { return hashName(note.NormalizeName(target)) }

// HashNames returns the sorted NameHash of the stem, the title and each alias of f.
func (f *File) HashNames() []NameHash { return f.hashLinkNames() }

// FindLinkTargets yields the target of each link or embed of f, outside comments, whose NameHash is in names.
func (f *File) FindLinkTargets(names []NameHash) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, l := range f.links {
			if _, found := slices.BinarySearch(names, l.name); found && !l.hidden && !yield(f.getText(l.target)) {
				return
			}
		}
	}
}

// HashEquivalentNames returns a sorted superset of the NameHash of each link that is spelled as target,
// or that reaches the same file from any source.
func (v View) HashEquivalentNames(target string) []NameHash {
	key := note.NormalizeName(target)
	names := []NameHash{hashName(key)}
	for _, f := range slices.Concat(v.index.byName.getFiles(getBaseName(key)), v.index.byAlias.getFiles(key),
		v.index.byTitle.getFiles(key)) {
		names = append(names, f.hashLinkNames()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// CountIDs returns the upper bound of File.GetID.
func (v View) CountIDs() int { return len(v.index.blocks.all) * 64 }

// GetFileByID returns the file whose GetID is id, or nil.
func (v View) GetFileByID(id int) *File {
	if f := v.index.blocks.getFile(slot(id)); f != nil && v.contains(f) {
		return f
	}
	return nil
}

// ScanFiles calls work once on each of up to GOMAXPROCS goroutines.
// Together their sequences yield each note and attachment once.
func (v View) ScanFiles(work func(iter.Seq[*File])) {
	v.index.blocks.runParallel(func(assigned iter.Seq[*bloomBlock]) {
		work(func(yield func(*File) bool) {
			for block := range assigned {
				visible := v.selectVisible(block)
				block.prefetchFiles(visible)
				for f := range block.selectFiles(visible) {
					if !yield(f) {
						return
					}
				}
			}
		})
	})
}

// prefetchFiles loads what views read of the files in set into the processor's cache. The loads of these short loops
// overlap, whereas an evaluation would wait for each in turn, which is half of its time.
func (block *bloomBlock) prefetchFiles(set uint64) {
	const cacheLineBytes = 64
	sum := 0
	for f := range block.selectFiles(set) {
		sum += len(f.Path) + len(f.data) + len(f.links) + int(f.slot)
	}
	for f := range block.selectFiles(set) {
		properties := f.getPart(packedPropertiesPart)
		sum += int(f.Path[len(f.Path)-1]) + int(properties[0]) + int(properties[min(cacheLineBytes, len(properties)-1)])
	}
	runtime.KeepAlive(sum)
}
