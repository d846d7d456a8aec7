// Package vault is the only code that changes the user's files. A Vault coordinates these packages, each of which
// imports only those before it, and none of which imports this one:
//
//   - vaultfs: paths and atomic writes
//   - mover and trash: the rewrites of many files and a rename, as one change; the .trash directory
//   - scanner: the directory tree, the index, the watcher and the change feed
//   - journal: file versions, authors and claims
//   - undo: undo, redo and earlier versions
//   - review: the changes that await the user
//   - private: the paths that are hidden from every model
//   - guard: the paths that a sandboxed command must not touch, and the repairs after one
//
// # Lock order
//
// A goroutine takes locks in this order, and may skip any. None is reentrant, except that writes share an
// ExternalLock. Those marked with a file name are kernel locks, which exclude other processes too.
//
//  1. The external lock (commands.lock): one external writer at a time. See [Vault.RunExternalWrite].
//  2. The journal's catch-up lock: one sweep of the disk into the history.
//  3. The write lock, [scanner.Scanner.WithWriteLock]: one scanner or writer in this process.
//  4. The operation lock (operation.lock): from the plan of an [Operation] to its write.
//  5. The history lock (history.db.hold): an observation of a file and its record are one step.
//  6. The lock of the private list (private.lock), then the intent lock (move.lock): one change to many files.
//  7. The scanner's read-write mutex, which [Vault.ReadIndex] holds for reading.
//  8. Leaf locks, under which no other is taken: the mutexes of the watcher and of a [Turn], and the commit
//     locks of vaultfs.
//
// The holder of the write lock may read the tree and the index without the scanner's mutex. No goroutine waits for
// the write lock with the catch-up lock held. The lock on a write id (writes/ID) is unique, so it has no order.
// The guard's mutex is taken under the external lock alone, and no other is taken under it.
package vault

import (
	"context"
	"errors"
	"log/slog"

	"sidenote/backend/history"
	"sidenote/backend/vault/guard"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/private"
	"sidenote/backend/vault/review"
	"sidenote/backend/vault/scanner"
	"sidenote/backend/vault/undo"
	"sidenote/backend/vault/vaultfs"
)

// Vault is an open directory of notes. Its methods are safe for concurrent use.
type Vault struct {
	files    *vaultfs.FS
	store    *history.Store
	scanner  *scanner.Scanner
	journal  *journal.Journal
	undoer   *undo.Undoer
	reviewer *review.Reviewer
	private  *private.List
	guard    *guard.Guard
}

// Open checks that dir can be a vault, and recovers from a crash. Listing and indexing
// start on first need. Sidenote's own files for the vault are stored in dataDir.
func Open(dir, dataDir string) (*Vault, error) {
	files, err := vaultfs.Open(dir, dataDir)
	if err != nil {
		return nil, err
	}
	v := &Vault{files: files, store: history.New(dataDir), scanner: scanner.New(files)}
	v.journal = journal.New(files, v.scanner, v.store)
	v.undoer = undo.New(files, v.scanner, v.store, v.journal)
	v.reviewer = review.New(v.store, v.journal, v.undoer)
	v.private = private.New(files, v.scanner)
	v.guard = guard.New(files, v.store, v.journal)
	v.recoverBatch()
	files.RecoverKilledWrites(v.cleanUpKilledWrite)
	v.guard.RecoverKilledCommands()
	return v, nil
}

// OpenWithIdentity is Open for a vault that refuses a different directory put at its path while it is open.
func OpenWithIdentity(dir, dataDir string, identity Identity) (*Vault, error) {
	v, err := Open(dir, dataDir)
	if err == nil {
		v.files.Identity = identity
	}
	return v, err
}

// Start lists, indexes and watches the vault in the background, until Close.
func (v *Vault) Start() { v.scanner.Start() }

// StartHistory makes the first checkpoint in the background, then records every change until Close.
func (v *Vault) StartHistory() { v.journal.Start() }

// Close stops the background work, after a write in progress has finished. A second call does nothing.
func (v *Vault) Close() error {
	if err := v.scanner.Close(); errors.Is(err, ErrClosed) {
		return nil
	} else if err != nil {
		return err
	}
	if v.files.Identity != nil {
		if err := v.files.Identity.Refresh(); err != nil {
			slog.Warn("refresh vault identity", "err", err) // the previous record still identifies the vault
		}
	}
	return errors.Join(v.store.Close(), v.files.Close())
}

// Root returns the vault's absolute path, with symbolic links resolved.
func (v *Vault) Root() string { return v.files.Dir() }

// DataDir returns the directory of Sidenote's own files for this vault.
func (v *Vault) DataDir() string { return v.files.DataDir() }

// Reviewer returns the changes that await the user's review.
func (v *Vault) Reviewer() *review.Reviewer { return v.reviewer }

// Undoer returns the recorded turns and versions.
func (v *Vault) Undoer() *undo.Undoer { return v.undoer }

// PrivateList returns the paths that are hidden from every model.
func (v *Vault) PrivateList() *private.List { return v.private }

// Status does not wait for a scan in progress.
func (v *Vault) Status() Status { return v.scanner.Status() }

// WaitForUpdate waits until the vault's files or state have changed since revision. The first revision is 0.
func (v *Vault) WaitForUpdate(ctx context.Context, revision int) (Update, error) {
	return v.scanner.WaitForUpdate(ctx, revision)
}

// Sync compares paths, or with none the whole vault, with the disk and applies what differs.
func (v *Vault) Sync(ctx context.Context, paths ...string) error {
	return v.scanner.Sync(ctx, paths...)
}

// SweepIfPolling makes the next query see every change so far, even where that takes a sweep.
// Without it, a vault that is polled may answer from a slightly earlier state.
func (v *Vault) SweepIfPolling(ctx context.Context) error { return v.scanner.SweepIfPolling(ctx) }

// Checkpoint returns once the history holds the current version of every file.
func (v *Vault) Checkpoint(ctx context.Context) error { return v.journal.Checkpoint(ctx) }

// CanStoreFile reports whether the history can store the current version of rel, so that a change to it can be undone.
func (v *Vault) CanStoreFile(rel string) bool { return v.journal.CanStoreFile(rel) }

// VerifyRoot fails if the vault's path no longer leads to the vault. It takes no lock while the directory is unchanged.
// Call it before starting a process in Root.
func (v *Vault) VerifyRoot(ctx context.Context) error {
	if v.files.IsRootCurrent() {
		return nil
	}
	return v.Sync(ctx)
}
