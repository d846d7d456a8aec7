package undo

import (
	"cmp"
	"slices"
	"strings"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

// planReversal returns the restoration that undoes h or, if isRedo, redoes it.
func (u *Undoer) planReversal(h *fileHistory, isRedo bool) *Restoration {
	r := &Restoration{FileID: h.fileID}
	if h.isListed {
		r.ReportedPath = h.Path
	}
	if !h.Undoable {
		r.Err = errNotStored
		return r
	}
	for _, entry := range h.entries {
		r.TrashPath = cmp.Or(entry.Trash, r.TrashPath)
	}
	r.TargetPaths = h.listPaths()
	r.GetTarget = func(current history.State) (target history.State, err error) {
		steps := h.selectSteps(isRedo, current)
		target = current
		for _, step := range slices.Backward(steps) {
			target, err = u.reverseStep(step, target)
			if err != nil {
				return current, err
			}
		}
		r.isMerged = len(steps) > 0 && !target.Equal(steps[0].Old)
		return target, nil
	}
	return r
}

// reverseStep returns current with step reversed. Path, mode and content each revert unless they changed after step.
func (u *Undoer) reverseStep(step history.Entry, current history.State) (history.State, error) {
	before, after := step.Old, step.New
	switch {
	case current.Equal(after):
		return before, nil
	case !current.Exists() && before.Exists():
		return current, errDeletedSince
	case !current.Exists():
		return current, nil
	case !before.Exists() && current.HasSameContent(after) && current.Path == after.Path:
		return before, nil
	case !before.Exists():
		return current, ErrChangedSince
	case !after.Exists() && current.HasSameContent(before):
		return current, nil
	case !after.Exists():
		return current, errNameTaken
	}
	if current.Path == after.Path {
		current.Path = before.Path
	}
	if current.Mode == after.Mode {
		current.Mode = before.Mode
	}
	switch {
	case before.HasSameContent(after) || current.HasSameContent(before):
	case current.HasSameContent(after):
		current.Hash = before.Hash
		current.Size = before.Size
		current.Modified = before.Modified
	default:
		data, err := u.mergeReverse(before, after, current)
		if err != nil {
			return current, err
		}
		current.Hash = vaultfs.Hash(data)
		return current, u.store.PutVersion(current.Hash, data)
	}
	return current, nil
}

// A textFormat is how a text is stored in a file.
type textFormat struct {
	encoding note.Encoding
	hasCRLF  bool
}

// mergeReverse returns the bytes of current without the change from before to after.
// With errMergeConflict it returns the merge in which before wins each conflict.
func (u *Undoer) mergeReverse(before, after, current history.State) ([]byte, error) {
	const beforeIndex, afterIndex, currentIndex = 0, 1, 2
	var texts, plainTexts [3]string
	var formats [3]textFormat
	for i, state := range []history.State{before, after, current} {
		text, encoding, err := u.journal.DecodeVersion(state.Hash)
		if err != nil || !state.Mode.IsRegular() {
			return nil, ErrChangedSince
		}
		texts[i] = text
		plainTexts[i] = note.NormalizeLineEndings(text)
		formats[i] = textFormat{encoding, strings.Contains(text, "\r\n")}
	}
	merged, isClean := note.Merge(plainTexts[afterIndex], plainTexts[beforeIndex], plainTexts[currentIndex])
	// Line ends and encoding revert too, if the step changed them and nothing has since.
	formatIndex := currentIndex
	if formats[afterIndex] == formats[currentIndex] && formats[beforeIndex] != formats[afterIndex] {
		formatIndex = beforeIndex
	}
	data := note.Encode(note.RestoreLineEndings(texts[formatIndex], merged), formats[formatIndex].encoding)
	if !isClean {
		return data, errMergeConflict
	}
	return data, nil
}
