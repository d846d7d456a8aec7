package undo

import (
	"context"
	"errors"
	"slices"

	"sidenote/backend/history"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/vaultfs"
)

// UndoOutcome is the result of an undo, a redo or a revert for one file.
type UndoOutcome string

// The outcomes for a file.
const (
	Restored UndoOutcome = "restored" // it has exactly its earlier bytes
	Merged   UndoOutcome = "merged"   // later edits were preserved
	Conflict UndoOutcome = "conflict" // it was not changed
)

// Reversal is what an undo, a redo or a revert did to one file.
type Reversal struct {
	Path    string      `json:"path"`
	Outcome UndoOutcome `json:"outcome"`
	Reason  string      `json:"reason,omitempty"` // for a conflict
	From    string      `json:"from,omitempty"`   // with To, if the file was moved
	To      string      `json:"to,omitempty"`
}

// A Restoration takes one file or directory from its current state to a target state.
type Restoration struct {
	FileID       int64
	ReportedPath string   // the Path of its Reversal; empty to report none
	TargetPaths  []string // each path that GetTarget may return, other than the current one
	TrashPath    string   // its path in the trash while it is deleted, or ""
	// GetTarget is called once, with the history lock held.
	GetTarget func(current history.State) (history.State, error)
	// Err is why the file was not restored. A Restoration that starts with one is only reported.
	Err error

	current, target history.State
	originalPath    string
	isMerged        bool
}

// NewReversalRecord returns the record that r applied act to a change of turn.
func (r *Restoration) NewReversalRecord(turn history.Turn, act history.Action) history.Reversal {
	return history.Reversal{Turn: turn, Action: act, Path: r.ReportedPath, File: r.FileID}
}

func (r *Restoration) isFailed() bool { return r.Err != nil }

func (r *Restoration) toReversal() Reversal {
	if r.Err != nil {
		return Reversal{Path: r.ReportedPath, Outcome: Conflict, Reason: vaultfs.StripPath(r.Err).Error()}
	}
	reversal := Reversal{Path: r.ReportedPath, Outcome: Restored}
	if r.isMerged {
		reversal.Outcome = Merged
	}
	if r.originalPath != "" && r.target.Exists() && r.originalPath != r.target.Path {
		reversal.From = r.originalPath
		reversal.To = r.target.Path
	}
	return reversal
}

// RestoreFiles applies restorations as author, then calls commit before their changes are
// recorded. A restoration that fails leaves its file unchanged, and the others continue.
func (u *Undoer) RestoreFiles(
	ctx context.Context, author journal.Author, restorations []*Restoration, commit func() error,
) ([]Reversal, error) {
	active := slices.DeleteFunc(slices.Clone(restorations), (*Restoration).isFailed)
	paths, isAnyMissing, err := u.listAffectedPaths(active)
	if err == nil && isAnyMissing { // it may have been moved while no process was recording
		err = u.journal.Checkpoint(ctx)
		if err == nil {
			paths, _, err = u.listAffectedPaths(active)
		}
	}
	if err != nil {
		return nil, err
	}
	author.Moves = map[string]string{}
	author.TrashPaths = map[string]string{}
	author.FileIDs = map[string]int64{}
	err = u.scanner.WithWriteLock(ctx, func() error {
		if err := u.scanner.SyncIfLoaded(paths, nil); err != nil {
			return err
		}
		endWrite := u.files.BeginWrite()
		defer endWrite()
		var commitErr error
		// commit runs under the claim, so after a crash markKilledUndos completes what is missing.
		err := u.journal.RunClaimed(author, paths, func() bool {
			restorer{u.files, u.store, author}.applyRestorations(active)
			commitErr = commit()
			return true
		})
		return errors.Join(err, commitErr, u.scanner.SyncIfLoaded(paths, author.Moves))
	})
	reversals := []Reversal{}
	for _, r := range restorations {
		if r.ReportedPath != "" {
			reversals = append(reversals, r.toReversal())
		}
	}
	return reversals, err
}

// listAffectedPaths returns the paths that restorations may change, and whether a file is not at its recorded path.
func (u *Undoer) listAffectedPaths(restorations []*Restoration) (paths []string, isAnyMissing bool, err error) {
	for _, r := range restorations {
		current, err := u.store.GetFileState(r.FileID)
		if err != nil {
			return nil, false, err
		}
		paths = append(paths, r.TargetPaths...)
		if current.Exists() {
			paths = append(paths, current.Path)
			isAnyMissing = isAnyMissing || !u.files.MayExist(current.Path)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(rel string) bool { return rel == "" }), isAnyMissing, nil
}
