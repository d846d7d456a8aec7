package vault

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/vaultfs"
)

// SaveOutcome is what happened to the text given to SaveNote.
type SaveOutcome string

// After the last three, the file is unchanged and the text is stored as a draft.
const (
	SaveWritten  SaveOutcome = "saved"
	SaveMerged   SaveOutcome = "merged"   // written, with changes that the editor has not loaded
	SaveConflict SaveOutcome = "conflict" // the file changed in the same words
	SaveMissing  SaveOutcome = "missing"  // the file no longer exists
	SaveBusy     SaveOutcome = "busy"     // a long scan holds the write lock: save again, with the latest text
)

// Saved is the result of SaveNote.
type Saved struct {
	Outcome SaveOutcome `json:"outcome"`
	Hash    string      `json:"hash"`              // of the file's current version
	Text    string      `json:"text,omitempty"`    // the merge, in which the editor's text wins each conflict
	Theirs  string      `json:"theirs,omitempty"`  // for SaveConflict, the merge in which the file's text wins
	Warning string      `json:"warning,omitempty"` // an error of the history, which did not stop the save
}

const (
	// saveLockTimeout keeps drafts frequent enough that a crash loses at most two seconds of typing.
	saveLockTimeout = time.Second
	maxSaveAttempts = 5
)

// SaveNote writes text, an edit of the version baseHash with plain line ends.
// The file keeps its encoding and line ends.
//
// The draft is stored first, and deleted only once the file contains the text.
func (v *Vault) SaveNote(ctx context.Context, name, baseHash, text string) (Saved, error) {
	historyErr := v.store.PutDraft(history.Draft{Path: name, Base: baseHash, Text: text})
	lockCtx, cancel := context.WithTimeout(ctx, saveLockTimeout)
	defer cancel()

	var saved Saved
	rel, err := v.Locate(name)
	if err == nil {
		author := journal.Author{By: ByUser, Written: map[string][]byte{}}
		err = v.journal.Write(lockCtx, author, []string{rel}, func() (err error) {
			if err := checkMaskSurvives(v, rel); err != nil {
				return err
			}
			for range maxSaveAttempts {
				saved, err = v.trySave(rel, baseHash, text, author.Written)
				if !errors.Is(err, ErrChanged) {
					break
				}
			}
			return err
		})
	}
	switch {
	case saved.Outcome == SaveWritten || saved.Outcome == SaveMerged:
		// Whatever failed after the write, the editor must learn that it happened.
		historyErr = errors.Join(historyErr, err, v.store.DeleteDraft(name))
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		saved.Outcome = SaveBusy
	case err != nil && historyErr != nil:
		return Saved{}, fmt.Errorf("%w; nor could a draft be kept (%w), so leave this window open", err, historyErr)
	case err != nil:
		return Saved{}, err
	}
	if saved.Warning == "" {
		saved.Warning = formatHistoryWarning(v.store, historyErr)
	}
	return saved, nil
}

// trySave makes one attempt against the file's current bytes, and adds what it writes to written.
func (v *Vault) trySave(rel, baseHash, text string, written map[string][]byte) (Saved, error) {
	diskData, err := v.files.ReadFile(rel)
	if errors.Is(err, fs.ErrNotExist) {
		return Saved{Outcome: SaveMissing}, nil
	} else if err != nil {
		return Saved{}, err
	}
	diskText, encoding, err := note.Decode(diskData)
	if err != nil {
		return Saved{}, fmt.Errorf("%s: %w", rel, err)
	}
	diskHash := vaultfs.Hash(diskData)
	saved := Saved{Outcome: SaveWritten, Hash: diskHash}
	var historyErr error
	if diskHash != baseHash {
		historyErr = v.store.PutVersion(diskHash, diskData)
		theirs := note.NormalizeLineEndings(diskText)
		merged, theirsMerged, isClean := mergeFromVersion(v.journal, baseHash, text, theirs)
		if !isClean {
			return Saved{SaveConflict, diskHash, merged, theirsMerged, formatHistoryWarning(v.store, historyErr)}, nil
		}
		if merged != text {
			saved.Outcome = SaveMerged
			saved.Text = merged
			text = merged
		}
	}
	data, err := journal.EncodeLike(diskText, encoding, text)
	if err != nil {
		return Saved{}, err
	}
	if !bytes.Equal(data, diskData) {
		saved.Hash = vaultfs.Hash(data)
		historyErr = errors.Join(historyErr, v.store.PutSuccessor(saved.Hash, data, diskHash)) // the next save's base
		if err := v.files.Replace(rel, diskData, data); err != nil {
			return Saved{}, err
		}
		written[rel] = data
	}
	saved.Warning = formatHistoryWarning(v.store, historyErr)
	return saved, nil
}

// mergeFromVersion returns the merge that prefers ours and, unless it is clean, the one that prefers theirs.
func mergeFromVersion(j *journal.Journal, baseHash, ours, theirs string) (merged, theirsMerged string, isClean bool) {
	base, _, err := j.DecodeVersion(baseHash)
	if err != nil {
		return ours, theirs, ours == theirs // without a base, every difference is a conflict
	}
	base = note.NormalizeLineEndings(base)
	merged, isClean = note.Merge(base, ours, theirs)
	if !isClean {
		theirsMerged, _ = note.Merge(base, theirs, ours)
	}
	return merged, theirsMerged, isClean
}

// RecreateNote writes text to a deleted note, with the encoding and line ends of the version baseHash.
// It never overwrites.
func (v *Vault) RecreateNote(ctx context.Context, name, baseHash, text string) error {
	rel, err := v.Locate(name)
	if err != nil {
		return err
	}
	data, err := v.journal.EncodeLikeVersion(baseHash, text)
	if err != nil {
		return err
	}
	createFile := func() error { return v.files.CreateFile(rel, data) }
	return v.journal.Write(ctx, journal.Author{By: ByUser}, []string{rel}, createFile)
}
