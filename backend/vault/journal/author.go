package journal

import (
	"cmp"

	"sidenote/backend/history"
	"sidenote/backend/vault/vaultfs"
)

// An Author is who makes a write, with the facts about it that a scan cannot determine.
// The maps may be nil. A write may fill them while it runs, since they are read after it.
type Author struct {
	By   history.Actor
	Turn history.Turn
	Act  history.Action

	Moves      map[string]string // old path to new
	TrashPaths map[string]string // the path of a file or directory to its path in the trash
	FileIDs    map[string]int64  // the history's id of the file that is now at a path
	Written    map[string][]byte // the bytes written to a path

	// Edit is the one change that the author's claim covers, or nil for any change.
	Edit *history.PredictedEdit

	isCatchUp bool // the observed changes may be old
}

func (a Author) toStored() history.Author {
	return history.Author{By: a.By, Turn: a.Turn, Action: a.Act}
}

// findOverwrittenWrite returns the path and bytes that a wrote, if another program
// changed the file again before it was observed in the state current.
func (a Author) findOverwrittenWrite(previous, current history.State) (rel string, data []byte, ok bool) {
	rel = cmp.Or(current.Path, a.Moves[previous.Path], previous.Path)
	data, ok = a.Written[rel]
	if !ok || (previous.Mode|current.Mode).Type() != 0 {
		return "", nil, false
	}
	hash := vaultfs.Hash(data)
	return rel, data, hash != previous.Hash && hash != current.Hash
}

// getTrashPath returns the path in the trash to which a moved rel, alone or with an ancestor, or "".
func (a Author) getTrashPath(rel string) string {
	for ancestor := rel; ancestor != ""; ancestor = vaultfs.Parent(ancestor) {
		if trashPath, ok := a.TrashPaths[ancestor]; ok {
			return trashPath + rel[len(ancestor):]
		}
	}
	return ""
}
