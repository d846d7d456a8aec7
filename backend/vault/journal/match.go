package journal

import (
	"errors"
	"maps"
	"slices"
	"time"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault/scanner"
	"sidenote/backend/vault/vaultfs"
)

// MaxSaveDuration is how long another program's save may take, from removing or truncating a file to rewriting it.
const MaxSaveDuration = 2 * time.Second

// A filePair is one file before and after a change. Either may be absent.
type filePair struct{ previous, current history.File }

// matchFiles pairs each file of previous with the same file in current. It deletes matched files from both maps.
func matchFiles(author Author, previous, current map[string]history.File, claims []indexedClaim) (pairs []filePair) {
	addPair := func(source history.File, to string) {
		if target, ok := current[to]; ok && (!source.Exists() || source.Mode.Type() == target.Mode.Type()) {
			pairs = append(pairs, filePair{source, target})
			delete(previous, source.Path)
			delete(current, to)
		}
	}
	if len(author.FileIDs) > 0 {
		byID := map[int64]history.State{}
		for _, file := range previous {
			byID[file.ID] = file.State
		}
		for to, id := range author.FileIDs {
			addPair(history.File{ID: id, State: byID[id]}, to)
		}
	}
	for _, from := range slices.Sorted(maps.Keys(author.Moves)) { // the database inserts sorted rows faster
		if file, ok := previous[from]; ok {
			addPair(file, author.Moves[from])
		}
	}
	for rel, file := range previous {
		addPair(file, rel)
	}
	addMove := func(from, to string) {
		// An agent may write a new note by renaming a visible temporary file, which a scan may have recorded.
		// That is a creation: a predicted edit never accounts for a move.
		hasPredictedEdit := func(claim indexedClaim) bool { return claim.Edit != nil && claim.coversPath(to, false) }
		if !slices.ContainsFunc(claims, hasPredictedEdit) {
			addPair(previous[from], to)
		}
	}
	scanner.DetectMoves(previous, current, addMove, getIdentityKey, getContentKey)
	for _, rel := range slices.Sorted(maps.Keys(previous)) {
		pairs = append(pairs, filePair{previous: previous[rel]})
	}
	for _, rel := range slices.Sorted(maps.Keys(current)) {
		pairs = append(pairs, filePair{current: current[rel]})
	}
	return pairs
}

// getIdentityKey returns the fields that a rename does not change. Directories do not match.
func getIdentityKey(file history.File) history.State {
	if file.Mode.IsDir() {
		return history.State{}
	}
	file.Path = ""
	return file.State
}

var emptyHash = vaultfs.Hash(nil)

// getContentKey returns the hash alone. Empty files do not match.
func getContentKey(file history.File) history.State {
	if file.Hash == emptyHash {
		return history.State{}
	}
	return history.State{Hash: file.Hash}
}

// addReplacingMoves returns moves, old path to new, plus each note that was renamed onto the path of another.
// Without them that would be recorded as an edit of the replaced note and a deletion of the renamed one.
func (j *Journal) addReplacingMoves(
	moves map[string]string, previous, current map[string]history.File, claims []indexedClaim,
) (allMoves map[string]string, err error) {
	removed := map[string]history.File{}
	replaced := map[string]history.File{}
	for rel, previousFile := range previous {
		file, exists := current[rel]
		switch {
		case !note.IsNote(rel) || moves[rel] != "":
		case !exists:
			removed[rel] = previousFile
		case !file.HasSameContent(previousFile.State):
			replaced[rel] = file
		}
	}
	allMoves = map[string]string{}
	scanner.DetectMoves(removed, replaced, func(from, to string) {
		isTemporary, queryErr := j.isTemporaryFile(previous[from].ID, claims)
		err = errors.Join(err, queryErr)
		if !isTemporary {
			allMoves[from] = to
		}
	}, getIdentityKey)
	if len(allMoves) == 0 {
		return moves, err
	}
	maps.Copy(allMoves, moves)
	return allMoves, err
}

// isTemporaryFile reports whether the file fileID was created within MaxSaveDuration, or in a turn
// that still runs: renaming such a file over a note is a way to save that note.
func (j *Journal) isTemporaryFile(fileID int64, claims []indexedClaim) (bool, error) {
	entries, err := j.store.ListFileEntries(fileID, 0)
	if len(entries) == 0 || entries[0].Old.Exists() {
		return false, err
	}
	creation := entries[0]
	isInTurn := creation.Turn.Number > 0 &&
		slices.ContainsFunc(claims, func(claim indexedClaim) bool { return claim.Turn == creation.Turn })
	return isInTurn || time.Since(time.Unix(0, creation.RecordedAt)) < MaxSaveDuration, nil
}
