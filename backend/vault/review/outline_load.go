package review

import (
	"fmt"
	"slices"

	"sidenote/backend/history"
	"sidenote/backend/hunk"
	"sidenote/backend/note"
	"sidenote/backend/vault/journal"
)

// A Scope selects the changes of an Outline. The zero value is all that are pending. With Conversation it is that
// conversation's pending changes, and with Number too, all the changes of that turn.
type Scope = history.Turn

// A scopedFile is an OutlineFile with what its diff is computed from.
type scopedFile struct {
	OutlineFile
	before, after history.State
	marks         []note.Mark // on the text of after; nil if the whole difference from before counts
	isTurnStart   bool        // before is the state in which the scope's turn found the file
}

// LoadOutline returns the changes of scope. If maxFiles is not -1 and that many are pending, it returns only those,
// in a time that is independent of the rest.
func (rv *Reviewer) LoadOutline(scope Scope, maxFiles int) (Outline, error) {
	entries, err := rv.store.ListUnreviewedEntries(scope, maxFiles)
	if err != nil {
		return Outline{}, err
	}
	entriesByFile := map[int64][]history.Entry{}
	var fileIDs []int64
	for _, entry := range entries {
		if entriesByFile[entry.File] == nil {
			fileIDs = append(fileIDs, entry.File)
		}
		entriesByFile[entry.File] = append(entriesByFile[entry.File], entry)
	}
	files, err := rv.loadPendingFiles(scope, fileIDs, entriesByFile)
	isPartial := len(fileIDs) == maxFiles
	if err == nil && scope.Number > 0 && !isPartial {
		files, err = rv.addReviewedFiles(scope, files)
	}
	if err != nil {
		return Outline{}, err
	}
	return groupFiles(rv.summarizeFiles(files), isPartial), nil
}

func (rv *Reviewer) loadPendingFiles(
	scope Scope, fileIDs []int64, entriesByFile map[int64][]history.Entry,
) (files []scopedFile, err error) {
	if len(fileIDs) == 0 {
		return nil, nil
	}
	rows, err := rv.listRows(fileIDs)
	if err != nil {
		return nil, err
	}
	isOutsideScope := func(entry history.Entry) bool {
		return scope.Conversation != "" && entry.Turn.Conversation != scope.Conversation ||
			scope.Number > 0 && entry.Turn.Number != scope.Number
	}
	for _, row := range rows {
		entries := entriesByFile[row.File]
		r := newSingleEntryReview(entries[0])
		if !isSingleEntry(row) || row.Since != entries[0].Rev {
			r, err = rv.computeAndCacheReview(row)
		}
		if err != nil {
			return nil, err
		}
		if r.isPending() {
			file := newPendingFile(row.File, r)
			file.HasOtherTurns = slices.ContainsFunc(entries, isOutsideScope)
			files = append(files, file)
		}
	}
	return files, nil
}

func newPendingFile(fileID int64, r review) scopedFile {
	file := scopedFile{
		File: fileID, Change: r.toPendingFile(fileID).Change, Status: StatusPending,
		before: r.base, after: r.current,
	}
	if !r.isBinary {
		file.marks = append([]note.Mark{}, r.marks...)
	}
	return file
}

// addReviewedFiles returns each file of turn: from pendingFiles, or else with the turn's own change.
func (rv *Reviewer) addReviewedFiles(turn history.Turn, pendingFiles []scopedFile) (files []scopedFile, err error) {
	changes, err := rv.undoer.ListTurnChanges(turn)
	if err != nil {
		return nil, err
	}
	pendingByID := map[int64]scopedFile{}
	for _, file := range pendingFiles {
		pendingByID[file.File] = file
	}
	for _, change := range changes {
		if file, isPending := pendingByID[change.File]; isPending && !change.Undone {
			file.isTurnStart = file.before.Equal(change.Before)
			files = append(files, file)
			continue
		}
		current, err := rv.store.GetFileState(change.File)
		if err != nil {
			return nil, err
		}
		file := scopedFile{File: change.File, Change: change.Change, before: change.Before, after: change.After}
		switch {
		case change.Undone:
			file.Status = StatusUndone
		case change.File == 0 || current.Equal(change.After):
			file.Status = StatusKept
		case current.Equal(change.Before):
			file.Status = StatusReverted
		default:
			file.Status = StatusEdited
		}
		files = append(files, file)
	}
	return files, nil
}

// getDiffKey identifies the hunks of f. Resolving a hunk changes either the file or the number of marks.
func (f scopedFile) getDiffKey() string {
	return fmt.Sprintf("%s %s %t %d",
		abbreviateHash(f.before.Hash), abbreviateHash(f.after.Hash), f.marks == nil, len(f.marks))
}

// LoadDiff returns the hunks of the file fileID in the outline of scope, where it has status.
func (rv *Reviewer) LoadDiff(scope Scope, fileID int64, status FileStatus) (FileDiff, error) {
	if status != StatusPending {
		change, err := rv.undoer.GetTurnChange(scope, fileID)
		return FileDiff{Hunks: diffTexts(rv.readText(change.Before), rv.readText(change.After))}, err
	}
	r, err := rv.loadReview(fileID)
	if err != nil || !r.isPending() {
		return FileDiff{}, err
	}
	file := newPendingFile(fileID, r)
	hunks, _ := file.splitHunks(rv.readText(r.base), rv.readText(r.current))
	diff := FileDiff{Hunks: hunks}
	if file.marks != nil && file.Op != journal.OpCreated && file.Op != journal.OpDeleted {
		diff.Hash = r.current.Hash
	}
	return diff, nil
}

// splitHunks returns the hunks of f, given the texts of its states, and whether they are their whole difference.
func (f scopedFile) splitHunks(before, after string) (hunks []hunk.Hunk, isWhole bool) {
	if f.marks == nil {
		return diffTexts(before, after), true
	}
	if len(f.marks) > 0 && f.marks[len(f.marks)-1].To > len(after) { // the version is unreadable
		return nil, false
	}
	return hunk.Split(after, f.marks), note.RevertMarks(after, f.marks) == before
}

// maxOtherTextBytes is the size of the largest file other than a note whose changes are shown.
const maxOtherTextBytes = 1 << 20

// readText returns the text of state, which need not be a note, or "" if it has none.
func (rv *Reviewer) readText(state history.State) string {
	if state.Hash == "" || !note.IsNote(state.Path) && state.Size > maxOtherTextBytes {
		return ""
	}
	text, _, err := rv.journal.DecodeVersion(state.Hash)
	if err != nil { // binary, or pruned
		return ""
	}
	return note.NormalizeLineEndings(text)
}
