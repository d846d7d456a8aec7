package journal

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

const (
	heartbeatInterval = 500 * time.Millisecond
	// ClaimTimeout is how long a claim stays valid after its last heartbeat.
	ClaimTimeout = 2 * time.Second
)

// A releaseFunc ends a claim. It takes the error from recording the claimed paths. If that is not nil,
// the claim stays stored, as after a crash, so that a later observation still finds its author.
type releaseFunc func(recordErr error) error

// claimPaths tells every process that from now on changes to paths, or with none to any file, are author's.
func (j *Journal) claimPaths(author Author, paths []string) (releaseFunc, error) {
	now := time.Now().UnixNano()
	claim := history.Claim{
		ID: rand.Text(), Author: author.toStored(), Paths: paths, Since: now, Heartbeat: now, Edit: author.Edit,
	}
	if err := j.store.PutClaim(claim); err != nil {
		return nil, err
	}
	j.ownClaims.Store(claim.ID, claim)
	ctx, stopHeartbeat := context.WithCancel(j.scanner.Context())
	var heartbeat sync.WaitGroup
	heartbeat.Go(func() { j.renewClaim(ctx, claim) })
	return func(recordErr error) error {
		stopHeartbeat()
		heartbeat.Wait()
		defer j.ownClaims.Delete(claim.ID)
		if recordErr != nil {
			return recordErr
		}
		return j.store.DeleteClaim(claim.ID, math.MaxInt64)
	}, nil
}

// renewClaim stores a heartbeat for claim at each interval until ctx ends.
func (j *Journal) renewClaim(ctx context.Context, claim history.Claim) {
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-time.After(heartbeatInterval):
			claim.Heartbeat = now.UnixNano()
			_ = j.store.PutClaim(claim) // recording the claimed paths meets the same error, and returns it
		}
	}
}

// ListForeignClaims returns the claims of other processes, running or dead.
func (j *Journal) ListForeignClaims() ([]history.Claim, error) {
	claims, err := j.store.ListClaims()
	return slices.DeleteFunc(claims, func(claim history.Claim) bool {
		_, isOwn := j.ownClaims.Load(claim.ID)
		return isOwn
	}), err
}

// deleteExpiredClaims deletes the claims that expired well before sweepTime, when a completed sweep started.
func (j *Journal) deleteExpiredClaims(sweepTime time.Time) error {
	cutoff := sweepTime.Add(-5 * ClaimTimeout).UnixNano()
	claims, err := j.ListForeignClaims()
	for _, claim := range claims {
		if claim.Heartbeat <= cutoff {
			err = errors.Join(err, j.store.DeleteClaim(claim.ID, cutoff))
		}
	}
	return err
}

// RecordForeignClaims records what other processes changed under their claims, in case they died before they could.
func (j *Journal) RecordForeignClaims(ctx context.Context) error {
	claims, err := j.ListForeignClaims()
	if err != nil {
		return err
	}
	var paths []string
	for _, claim := range claims {
		if len(claim.Paths) == 0 {
			return j.Checkpoint(ctx)
		}
		paths = append(paths, claim.Paths...)
	}
	if len(paths) == 0 {
		return nil
	}
	return j.SyncAndRecordPaths(ctx, paths)
}

// RecoverTurn records the changes of turn, whose process has died, and then deletes its claims.
func (j *Journal) RecoverTurn(ctx context.Context, turn history.Turn) error {
	if err := j.RecordForeignClaims(ctx); err != nil {
		return err
	}
	claims, err := j.ListForeignClaims()
	for _, claim := range claims {
		if claim.Turn == turn {
			err = errors.Join(err, j.store.DeleteClaim(claim.ID, math.MaxInt64))
		}
	}
	return err
}

// An indexedClaim is a claim with its paths in sets, for matching against many files.
type indexedClaim struct {
	history.Claim
	pathKeys, ancestorKeys map[string]bool // by normalized name, since the file system may ignore case
}

// loadClaims returns every claim in order of precedence: those that name paths first, then the latest first.
func (j *Journal) loadClaims() ([]indexedClaim, error) {
	claims, err := j.ListForeignClaims()
	for _, value := range j.ownClaims.Range {
		claim := value.(history.Claim)
		claim.Heartbeat = math.MaxInt64 - int64(ClaimTimeout) // valid even if the machine has just slept
		claims = append(claims, claim)
	}
	slices.SortFunc(claims, func(a, b history.Claim) int {
		return cmp.Or(min(len(b.Paths), 1)-min(len(a.Paths), 1), cmp.Compare(b.Since, a.Since))
	})
	indexed := make([]indexedClaim, len(claims))
	for i, claim := range claims {
		indexed[i] = indexedClaim{claim, map[string]bool{}, map[string]bool{}}
		for _, rel := range claim.Paths {
			key := note.NormalizeName(rel)
			indexed[i].pathKeys[key] = true
			vaultfs.AddAncestors(indexed[i].ancestorKeys, key, "")
		}
	}
	return indexed, err
}

// attributeChange is the only function that decides who made a change, and returns their claim.
// If isUndated, so that entry.ChangedAt may be too late, an expired claim that names the file matches too.
func attributeChange(entry history.Entry, claims []indexedClaim, isUndated bool) history.Claim {
	for _, claim := range claims {
		isValid := entry.ChangedAt < claim.Heartbeat+int64(ClaimTimeout) || isUndated && len(claim.Paths) > 0
		if isValid && claim.coversPath(cmp.Or(entry.New.Path, entry.Old.Path), entry.IsDirectory()) {
			return claim.Claim
		}
	}
	return history.Claim{By: history.External}
}

// filterVaultWideClaims returns the claims that name no paths.
func filterVaultWideClaims(claims []indexedClaim) []indexedClaim {
	return slices.DeleteFunc(slices.Clone(claims), func(claim indexedClaim) bool { return len(claim.Paths) > 0 })
}

func (c indexedClaim) coversPath(rel string, isDirectory bool) bool {
	if len(c.Paths) == 0 {
		return true
	}
	key := note.NormalizeName(rel)
	if isDirectory && c.ancestorKeys[key] {
		return true
	}
	for key != "" && !c.pathKeys[key] {
		key = vaultfs.Parent(key)
	}
	return key != ""
}
