package journal

import (
	"context"
	"errors"
	"time"
)

// An EndFunc ends an external write: it records the changes, then releases the claim. It is called exactly once.
type EndFunc func(ctx context.Context) error

// BeginFileWrite records rel, and credits its changes to author until end is called. If edit is not nil,
// author is credited only with the change that it predicts. After an error, nothing may be written.
func (j *Journal) BeginFileWrite(ctx context.Context, author Author, rel string, edit EditFunc) (EndFunc, error) {
	paths := []string{rel}
	err := j.SyncAndRecordPaths(ctx, paths)
	if err == nil && edit != nil {
		author.Edit, err = j.predictEdit(rel, edit)
	}
	if err != nil {
		return nil, err
	}
	release, err := j.claimPaths(author, paths)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) error { return release(j.SyncAndRecordPaths(ctx, paths)) }, nil
}

// BeginExternalWrite acquires lock, records every file, and credits all changes to author until end is called.
// It calls onWait, if not nil, once if the wait for lock is not brief. After an error, nothing may be written.
func (j *Journal) BeginExternalWrite(
	ctx context.Context, author Author, lock *ExternalLock, onWait func(),
) (EndFunc, error) {
	if err := lock.acquireLock(ctx, onWait); err != nil {
		return nil, err
	}
	release, err := j.claimVault(ctx, author)
	if err != nil {
		return nil, errors.Join(err, lock.releaseLock())
	}
	return func(ctx context.Context) error { return errors.Join(release(j.Checkpoint(ctx)), lock.releaseLock()) }, nil
}

// claimVault records every file, then claims all of them. The caller holds the external lock.
func (j *Journal) claimVault(ctx context.Context, author Author) (releaseFunc, error) {
	if err := j.waitForAbandonedClaims(ctx); err != nil {
		return nil, err
	}
	if err := j.Checkpoint(ctx); err != nil {
		return nil, err
	}
	return j.claimPaths(author, nil)
}

// waitForAbandonedClaims returns when the vault-wide claims of dead processes have expired: the kernel
// releases a killed process's lock before its command has exited. The caller holds the external lock.
func (j *Journal) waitForAbandonedClaims(ctx context.Context) error {
	claims, err := j.ListForeignClaims()
	var remaining time.Duration
	for _, claim := range claims {
		if len(claim.Paths) == 0 {
			remaining = max(remaining, time.Until(time.Unix(0, claim.Heartbeat).Add(ClaimTimeout)))
		}
	}
	if err != nil || remaining == 0 {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(min(remaining, ClaimTimeout)): // the clock may have been set back
		return nil
	}
}
