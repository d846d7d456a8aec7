package journal

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"sidenote/backend/history"
	"sidenote/backend/vault/vaultfs"
)

// observeSubtrees is observePaths for paths with their ancestors and descendants.
func (j *Journal) observeSubtrees(author Author, paths []string) error {
	expanded := map[string]bool{}
	spellings := j.files.NewSpellingCache()
	for _, rel := range paths {
		rel = spellings.ResolveSpelling(rel)
		if vaultfs.IsHidden(rel) || rel == "" {
			continue
		}
		for ancestor := rel; ancestor != "" && !expanded[ancestor]; ancestor = vaultfs.Parent(ancestor) {
			expanded[ancestor] = true
		}
		recordedDescendants, err := j.store.ListDescendants(rel)
		if err != nil {
			return err
		}
		for _, descendant := range recordedDescendants {
			expanded[descendant] = true
		}
		// Whatever cannot be read keeps its recorded state, so both errors are ignored.
		if stamp, _ := j.files.ReadStamp(rel); stamp.Mode.IsDir() {
			scan, _ := j.scanner.ScanDirectory(context.Background(), rel)
			for descendant := range scan.Stamps() {
				expanded[descendant] = true
			}
		}
	}
	return j.observePaths(author, slices.Sorted(maps.Keys(expanded)))
}

// An observation is the state of one call to observePaths.
type observation struct {
	journal       *Journal
	author        Author
	claims        []indexedClaim
	hasCheckpoint bool
	packs         []*history.Pack
	changeTimes   map[string]int64 // a cache for getChangeTime
}

// observePaths records how exactly these paths differ from the history. The caller holds the history lock.
func (j *Journal) observePaths(author Author, paths []string) error {
	previous, err := j.store.GetFiles(paths)
	if err != nil {
		return err
	}
	current, packs, err := j.captureFiles(paths, previous)
	if err != nil {
		return err
	}
	hasCheckpoint, err := j.store.IsCheckpointed()
	if err != nil {
		return err
	}
	claims, err := j.loadClaims()
	if err != nil {
		return err
	}
	author.Moves, err = j.addReplacingMoves(author.Moves, previous, current, claims)
	if err != nil {
		return err
	}
	o := observation{j, author, claims, hasCheckpoint, packs, map[string]int64{}}
	var updates []history.Update
	for _, pair := range matchFiles(author, previous, current, claims) {
		pair.current.ID = pair.previous.ID
		if pair.current == pair.previous {
			continue
		}
		entries, err := o.buildEntries(pair.previous.State, pair.current.State)
		if err != nil {
			return err
		}
		updates = append(updates, history.Update{File: pair.current, Entries: entries})
	}
	if len(updates) == 0 {
		return nil
	}
	if err := j.store.RecordUpdates(o.packs, updates); err != nil {
		return err
	}
	if j.OnRecord == nil {
		return nil
	}
	return j.OnRecord(author, updates)
}

// buildEntries returns the entries that take one file from previous to current, each with its author.
func (o *observation) buildEntries(previous, current history.State) (entries []history.Entry, err error) {
	// splitChange credits writer with the change from previous to data, and leaves the rest to other authors.
	splitChange := func(writer history.Author, rel string, data []byte) {
		intermediate := history.State{
			Path: rel, Hash: vaultfs.Hash(data), Mode: cmp.Or(previous.Mode, current.Mode), Size: int64(len(data)),
			Modified: time.Now().UnixNano(),
		}
		pack := &history.Pack{}
		pack.Add(intermediate.Hash, data)
		o.packs = append(o.packs, pack)
		entries = []history.Entry{{ChangedAt: intermediate.Modified, Author: writer, Old: previous, New: intermediate}}
		previous = intermediate
	}
	claims := o.claims
	if rel, data, ok := o.author.findOverwrittenWrite(previous, current); ok {
		splitChange(o.author.toStored(), rel, data)
		claims = filterVaultWideClaims(claims)
	}
	// Before the first checkpoint, a file that is not in the history is new only if a claim covers it.
	if previous.Equal(current) || !o.hasCheckpoint && !previous.Exists() && len(claims) == 0 {
		return entries, nil
	}
	entry := history.Entry{Old: previous, New: current, ChangedAt: o.getChangeTime(cmp.Or(current.Path, previous.Path))}
	// A deletion is dated by its directory, which may have changed again unless scans were being recorded.
	isUndated := !current.Exists() && (o.author.isCatchUp || !o.journal.isFollowing.Load())
	claim := attributeChange(entry, claims, isUndated)
	share, data, err := o.journal.measureEditShare(claim.Edit, entry, o.packs)
	if err != nil {
		return nil, err
	}
	if share == sharePart {
		splitChange(claim.Author, current.Path, data)
	}
	if share != shareAll {
		claim = attributeChange(entry, filterVaultWideClaims(claims), isUndated)
	}
	entry.Author = claim.Author
	entry.Old = previous
	if !current.Exists() {
		entry.Trash = o.author.getTrashPath(previous.Path)
	}
	if entry.By == history.External && isUndated {
		entry.ChangedAt = 0
	}
	if o.hasCheckpoint || previous.Exists() || entry.By != history.External {
		entries = append(entries, entry)
	}
	return entries, nil
}

// getChangeTime returns when rel last changed or, if it is deleted or unreadable, its nearest readable ancestor.
func (o *observation) getChangeTime(rel string) int64 {
	changeTime, isCached := o.changeTimes[rel]
	if isCached {
		return changeTime
	}
	if stamp, _ := o.journal.files.ReadStamp(rel); stamp != (vaultfs.Stamp{}) {
		changeTime = stamp.LastChange()
	} else if rel != "" {
		changeTime = o.getChangeTime(vaultfs.Parent(rel))
	}
	o.changeTimes[rel] = changeTime
	return changeTime
}
