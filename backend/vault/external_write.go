package vault

import (
	"context"
	"errors"
	"log/slog"

	"sidenote/backend/vault/journal"
)

// An Author is who an external write is credited to.
type Author struct {
	By By
	// Turn, if not nil, lists the changes at its End and undoes them with its own.
	// Its edits, commands and other external writes may overlap this one.
	Turn *Turn
	// OnWait, if not nil, is called once if the wait for another author's external write is not brief.
	OnWait func()
}

// RunExternalWrite calls write, during which another program may change any file, and credits those changes to
// author. Before write it waits for other authors' external writes, in any process, and stores every file in the
// history; if that fails, write is not called. Afterwards it records the changes, even if write failed or ctx ended.
//
// write runs under the external lock alone, so it may call any method of v, except to start an external write or a
// command for another Turn or for none. A write through v, such as the user's SaveNote, keeps its own author.
func (v *Vault) RunExternalWrite(ctx context.Context, author Author, write func(context.Context) error) (err error) {
	end, err := v.beginExternalWrite(ctx, author)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, end(context.WithoutCancel(ctx))) }()
	return write(ctx)
}

// beginExternalWrite is the first half of RunExternalWrite, which Turn.BeginCommand shares.
func (v *Vault) beginExternalWrite(ctx context.Context, author Author) (journal.EndFunc, error) {
	turn := author.Turn
	if turn == nil {
		lock := v.journal.NewExternalLock()
		return v.journal.BeginExternalWrite(ctx, journal.Author{By: author.By}, lock, author.OnWait)
	}
	turnAuthor := journal.Author{By: author.By, Turn: turn.id}
	end, err := v.journal.BeginExternalWrite(ctx, turnAuthor, turn.externalLock, author.OnWait)
	if err == nil {
		turn.hasWritten.Store(true)
	}
	return end, err
}

// PreserveInode prepares for another program to replace the file rel by a rename, as Claude Code's Write and Edit
// do. The caller calls restore once after that write, to move the new bytes into the original inode. Where either
// step fails, the file stays as that program left it.
func (v *Vault) PreserveInode(rel string) (restore func()) {
	return v.files.PreserveInode(rel, func(work func()) {
		err := v.scanner.WithWriteLock(context.Background(), func() error {
			return v.store.WithJournalLock(func() error {
				work()
				return nil
			})
		})
		if err != nil {
			slog.Warn("restore inode", "err", err)
		}
	})
}
