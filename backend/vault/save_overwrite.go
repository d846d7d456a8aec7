package vault

import (
	"context"
	"slices"
	"strings"
	"time"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault/journal"
)

const (
	// maxOverwriteDelay is how long after a save another program's write may count as a stale copy.
	maxOverwriteDelay = 10 * time.Minute
	// maxOverwriteEntries bounds the entries read: continuous typing makes 400 saves in maxOverwriteDelay.
	maxOverwriteEntries = 512
	// maxFartherVersions ends the search for a stale copy's base after this many versions that match it no better.
	maxFartherVersions = 16
)

// Overwrite describes the last time that another program wrote a note soon after the user saved it.
type Overwrite struct {
	Rev   int64    `json:"revision"`        // of the last entry before that write; 0 if there was no such write
	Draft *Draft   `json:"draft,omitempty"` // the edits that it reverted, which SaveNote merges back; nil if none
	Lost  []string `json:"lost,omitempty"`  // the text that those edits added
}

// FindOverwrite reports whether another program has just replaced the user's saved edits to rel with a stale copy:
// a text that is closer to a version from before those edits than to the version that it replaced.
func (v *Vault) FindOverwrite(ctx context.Context, rel string) (Overwrite, error) {
	entries, err := v.syncAndListEntries(ctx, rel)
	writeIndex := slices.IndexFunc(entries, func(e history.Entry) bool { return !isUserSave(e) })
	if writeIndex < 0 || entries[writeIndex].By != ByOutside {
		return Overwrite{}, err
	}
	if time.Since(time.Unix(0, entries[writeIndex].RecordedAt)) > maxOverwriteDelay {
		return Overwrite{}, nil
	}
	previousIndex := writeIndex
	for previousIndex < len(entries) && entries[previousIndex].By == ByOutside {
		previousIndex++
	}
	if previousIndex == len(entries) || !entries[writeIndex].New.Exists() {
		return Overwrite{}, nil
	}
	overwrite := Overwrite{Rev: entries[previousIndex].Rev}
	earlier := listEntriesSince(entries[previousIndex:], getChangeTime(entries[writeIndex]).Add(-maxOverwriteDelay))
	if !slices.ContainsFunc(earlier, isUserSave) {
		return overwrite, nil
	}
	saved, savedIsText := v.journal.ReadNoteText(entries[previousIndex].New)
	written, writtenIsText := v.journal.ReadNoteText(entries[writeIndex].New)
	current, _ := v.journal.ReadNoteText(entries[0].New)
	if !savedIsText || !writtenIsText {
		return overwrite, nil
	}
	baseHash, base := findStaleBase(ctx, v.journal, earlier, saved, written)
	if baseHash == "" || journal.CountChangedBytes(base, current) >= journal.CountChangedBytes(saved, current) {
		return overwrite, ctx.Err() // the write was not stale, or the user has restored the edits since
	}
	overwrite.Draft = &Draft{Base: baseHash, Text: saved}
	for _, m := range note.ComputeMarks(base, saved) {
		if added := strings.TrimSpace(saved[m.From:m.To]); added != "" {
			overwrite.Lost = append(overwrite.Lost, added)
		}
	}
	return overwrite, nil
}

// syncAndListEntries returns the recent entries of rel, the latest first, including a write that the editor
// read before the watcher reported it.
func (v *Vault) syncAndListEntries(ctx context.Context, rel string) ([]history.Entry, error) {
	fileID, err := v.store.FindFileID(rel)
	if err != nil || fileID == 0 {
		return nil, err
	}
	if err := v.journal.SyncAndRecordFile(ctx, rel); err != nil {
		return nil, err
	}
	return v.store.ListRecentEntries(fileID, maxOverwriteEntries)
}

func isUserSave(e history.Entry) bool { return e.By == ByUser && e.Action == "" }

// getChangeTime returns when the change of e was made if that is known, or else when it was seen.
func getChangeTime(e history.Entry) time.Time {
	if e.ChangedAt == 0 {
		return time.Unix(0, e.RecordedAt)
	}
	return time.Unix(0, min(e.ChangedAt, e.RecordedAt))
}

// listEntriesSince returns those of entries, which are the latest first, that were seen from since on.
func listEntriesSince(entries []history.Entry, since time.Time) []history.Entry {
	end := slices.IndexFunc(entries, func(e history.Entry) bool { return e.RecordedAt < since.UnixNano() })
	if end < 0 {
		return entries
	}
	return entries[:end]
}

// findStaleBase returns the version before a user's save in entries that is closest to written.
// It returns an empty hash if none is closer than saved.
func findStaleBase(
	ctx context.Context, j *journal.Journal, entries []history.Entry, saved, written string,
) (hash, text string) {
	minDistance := journal.CountChangedBytes(saved, written)
	fartherCount := 0
	for _, e := range entries {
		if minDistance == 0 || fartherCount == maxFartherVersions || ctx.Err() != nil {
			break
		}
		if !isUserSave(e) || !e.Old.Exists() {
			continue
		}
		old, isText := j.ReadNoteText(e.Old)
		if !isText {
			continue
		}
		distance := journal.CountChangedBytes(old, written)
		if distance < minDistance {
			hash = e.Old.Hash
			text = old
			minDistance = distance
			fartherCount = 0
		} else {
			fartherCount++
		}
	}
	return hash, text
}
