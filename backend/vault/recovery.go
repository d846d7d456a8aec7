package vault

import (
	"log/slog"
	"slices"

	"sidenote/backend/history"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/mover"
	"sidenote/backend/vault/trash"
	"sidenote/backend/vault/vaultfs"
)

// recoverBatch completes or discards a move or a change to many files that a crash interrupted.
func (v *Vault) recoverBatch() {
	batch, found := mover.FindUnfinishedBatch(v.files)
	if !found {
		return
	}
	// The batch's author completes it too, or an undo of their turn would reverse only part of it.
	claim := findBatchClaim(v.journal, batch)
	author := journal.Author{By: claim.By, Turn: claim.Turn}
	if vaultfs.IsWithin(batch.To, trash.Dir) {
		author.TrashPaths = map[string]string{batch.From: batch.To}
	} else if batch.From != "" {
		author.Moves = map[string]string{batch.From: batch.To}
	}
	err := v.journal.Write(v.scanner.Context(), author, claim.Paths, func() error { return mover.Recover(v.files) })
	if err != nil {
		slog.Warn("recover batch", "err", err) // the intent stays for the next attempt
	}
}

// findBatchClaim returns the latest claim that names every path of batch, or else the user's claim of no paths.
func findBatchClaim(j *journal.Journal, batch mover.Batch) history.Claim {
	claims, err := j.ListForeignClaims()
	if err != nil {
		slog.Warn("find the author of an interrupted batch", "err", err) // the files matter more than the record
	}
	latest := history.Claim{By: ByUser}
	for _, claim := range claims {
		isClaimed := newPathSet(claim.Paths)
		isUnclaimed := func(rewrite mover.Rewrite) bool { return !isClaimed[rewrite.Path] }
		isComplete := (batch.From == "" || isClaimed[batch.From]) && !slices.ContainsFunc(batch.Rewrites, isUnclaimed)
		if isComplete && claim.Since >= latest.Since {
			latest = claim
		}
	}
	return latest
}

// cleanUpKilledWrite records what the killed write writeID had done, and reports whether its files were all removed.
func (v *Vault) cleanUpKilledWrite(writeID string) bool {
	if mover.HasIntent(v.files) {
		return false // an unfinished batch needs its staged files
	}
	ctx := v.scanner.Context()
	if err := v.journal.RecordForeignClaims(ctx); err != nil {
		slog.Warn("record killed write", "err", err) // the next use of the history returns the error
	}
	scan, err := v.scanner.ScanDirectory(ctx, "")
	if err != nil {
		slog.Warn("scan for orphaned temporary files", "err", err)
		return false
	}
	return v.files.RemoveOrphanedTempFiles(scan.TempFiles(), writeID)
}
