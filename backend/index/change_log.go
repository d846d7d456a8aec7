package index

import (
	"slices"
	"sync/atomic"

	"sidenote/backend/note"
)

// Change is one call of Put or Remove. It retains no version of the file.
type Change struct {
	Path       string
	PreviousID int // the File.GetID of the replaced or removed version, or -1

	// Names has the hashName of every name of both versions if a link may now reach another file than before.
	Names []uint32
	// LinkNames has the hashName of the targets that only one of the versions links to.
	LinkNames []uint32
}

const maxLoggedChanges = 512

// A changeLog retains the latest changes, from the first call of GetRevision on. The first scan thus logs nothing.
type changeLog struct {
	isEnabled atomic.Bool
	revision  int
	recent    []Change
}

// recordChange logs that current replaced previous. One of them may be nil.
func (log *changeLog) recordChange(previous, current *File) {
	if !log.isEnabled.Load() {
		return
	}
	change := Change{PreviousID: -1}
	hasSameNames := previous != nil && current != nil &&
		previous.Title == current.Title && previous.getPart(aliasesPart) == current.getPart(aliasesPart)
	versionsByTarget := map[string]int{} // a bit for each version that has the target
	for version, f := range []*File{previous, current} {
		if f == nil {
			continue
		}
		change.Path = f.Path
		if version == 0 {
			change.PreviousID = int(f.slot)
		}
		if !hasSameNames {
			change.Names = append(change.Names, f.hashLinkNames()...)
		}
		for _, l := range f.links {
			if !l.hidden {
				versionsByTarget[f.getText(l.target)] |= 1 << version
			}
		}
	}
	for target, versions := range versionsByTarget {
		if versions != 0b11 {
			change.LinkNames = append(change.LinkNames, hashName(note.NormalizeName(target)))
		}
	}
	log.revision++
	log.recent = append(log.recent[max(len(log.recent)-maxLoggedChanges+1, 0):], change)
}

// GetRevision returns the argument for a later call of ListChanges.
func (v View) GetRevision() int {
	v.index.changes.isEnabled.Store(true)
	return v.index.changes.revision
}

// ListChanges returns the changes since revision, in order. ok is false if they are no longer all retained.
func (v View) ListChanges(revision int) (changes []Change, ok bool) {
	log := &v.index.changes
	count := log.revision - revision
	if count > len(log.recent) {
		return nil, false
	}
	isHidden := func(change Change) bool { return v.isVisible != nil && !v.isVisible(change.Path) }
	return slices.DeleteFunc(slices.Clone(log.recent[len(log.recent)-count:]), isHidden), true
}
