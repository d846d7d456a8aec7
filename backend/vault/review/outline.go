package review

import (
	"cmp"
	"crypto/sha256"
	"path"
	"slices"
	"strings"

	"sidenote/backend/hunk"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/vaultfs"
)

// FileStatus is how far the review of a file's change has got.
type FileStatus string

// The values of FileStatus. Only the outline of a turn has files that are no longer pending.
const (
	StatusProposed FileStatus = "proposed" // it awaits approval, and is not in the file yet
	StatusPending  FileStatus = "pending"
	StatusKept     FileStatus = "kept"
	StatusEdited   FileStatus = "edited" // it was reviewed, and the file has changed since
	StatusReverted FileStatus = "reverted"
	StatusUndone   FileStatus = "undone"
)

// An Outline is a set of changes without their diffs, in which files with identical edits are grouped.
type Outline struct {
	Groups []FileGroup   `json:"groups"` // the largest first
	Files  []OutlineFile `json:"files"`  // those in no group, by path
	// IsPartial means that only the first files were read, as requested.
	IsPartial bool `json:"is_partial"`
}

// A FileGroup is two or more files with the same operation and the same edits.
type FileGroup struct {
	ID      string           `json:"id"`
	Summary hunk.EditSummary `json:"summary"`
	Files   []OutlineFile    `json:"files"` // by path
}

// OutlineFile is one changed file.
type OutlineFile struct {
	File int64 `json:"file"` // its id, or its index among proposed edits
	journal.Change
	Status FileStatus `json:"status"`
	// Version changes whenever the file's FileDiff does.
	Version string `json:"version"`
	// IsWholeTurn means that the pending changes are exactly the turn's, so an undo of the turn reverts them.
	IsWholeTurn bool `json:"is_whole_turn,omitempty"`
	// HasOtherTurns means that some of the pending changes were made outside the outline's scope.
	HasOtherTurns bool `json:"has_other_turns,omitempty"`
	// IsOptional means that a proposed edit can be left out.
	IsOptional bool `json:"is_optional,omitempty"`

	summary hunk.EditSummary
}

// FileDiff is the text changes of one OutlineFile.
type FileDiff struct {
	Hunks []hunk.Hunk `json:"hunks"`
	// Hash is the version to pass to ResolveRange. It is empty unless the hunks can be resolved one by one.
	Hash string `json:"hash,omitempty"`
}

// getGroupID returns a string that is equal for files that belong in one FileGroup.
func (f OutlineFile) getGroupID() string {
	id := string(f.Op) + " " + string(f.summary.Key[:])
	if f.Op == journal.OpMoved {
		from, to := strings.TrimSuffix(f.From, "/"), strings.TrimSuffix(f.Path, "/")
		id += vaultfs.Parent(from) + "\x00" + vaultfs.Parent(to)
		if path.Base(from) != path.Base(to) { // a rename is unlike any other
			id += "\x00" + to
		}
	}
	return id
}

func groupFiles(files []OutlineFile, isPartial bool) Outline {
	slices.SortStableFunc(files, func(a, b OutlineFile) int { return strings.Compare(a.Path, b.Path) })
	filesByGroup := map[string][]OutlineFile{}
	for _, file := range files {
		id := file.getGroupID()
		filesByGroup[id] = append(filesByGroup[id], file)
	}
	outline := Outline{IsPartial: isPartial}
	for _, file := range files {
		id := file.getGroupID()
		members := filesByGroup[id]
		if len(members) == 1 {
			outline.Files = append(outline.Files, file)
		} else if members != nil {
			outline.Groups = append(outline.Groups, FileGroup{abbreviateHash(vaultfs.Hash([]byte(id))), file.summary, members})
			delete(filesByGroup, id)
		}
	}
	slices.SortStableFunc(outline.Groups, func(a, b FileGroup) int { return cmp.Compare(len(b.Files), len(a.Files)) })
	return outline
}

func abbreviateHash(hash string) string { return hash[:min(len(hash), sha256.Size/4)] }
