package journal

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"time"

	"sidenote/backend/authorship"
	"sidenote/backend/history"
)

const (
	// maxMergeSources is the most notes that a turn can have deleted for their text to keep its authors elsewhere.
	maxMergeSources = 20
	// authorshipBatchSize is the number of notes whose authorship is stored in one transaction.
	authorshipBatchSize = 500
)

// FindAuthorship returns the authorship of text, which is the note at rel with any unsaved typing.
func (j *Journal) FindAuthorship(ctx context.Context, rel, text string) (*authorship.Record, error) {
	if err := j.SyncAndRecordFile(ctx, rel); err != nil {
		return nil, err
	}
	files, err := j.store.GetFiles([]string{rel})
	file, isRecorded := files[rel]
	if !isRecorded {
		return &authorship.Record{}, err
	}
	replay, err := j.newAuthorshipReplayer().replayEntries(file.ID, true)
	if err != nil {
		return nil, err
	}
	if replay.entryCount == 0 {
		replay.text, _ = j.ReadNoteText(file.State) // without the text, only unchanged sentences are recognized
	}
	replay.record.ApplyChange(replay.text, text, nil)
	return replay.record, nil
}

// storeAuthorship brings every stored authorship up to date, so that the entries that it derives from can be pruned.
func (j *Journal) storeAuthorship(ctx context.Context) error {
	fileIDs, err := j.store.ListStaleAuthorships()
	if err != nil {
		return err
	}
	replayer := j.newAuthorshipReplayer()
	for batch := range slices.Chunk(fileIDs, authorshipBatchSize) {
		var rows []history.Authorship
		for _, fileID := range batch {
			if err := ctx.Err(); err != nil {
				return err
			}
			replay, err := replayer.replayEntries(fileID, true)
			if err != nil {
				return err
			}
			data, err := json.Marshal(replay.record)
			if err != nil {
				return err
			}
			rows = append(rows, history.Authorship{File: fileID, Rev: replay.revision, Record: data})
		}
		if err := j.store.PutAuthorships(rows...); err != nil {
			return err
		}
	}
	return nil
}

// authorshipReplayer applies notes' entries to their stored authorship. It is not safe for concurrent use.
type authorshipReplayer struct {
	journal *Journal
	sources map[history.Turn][]authorshipReplay // the notes that each turn deleted
}

// authorshipReplay is the authorship of a note at revision, where the note has text.
type authorshipReplay struct {
	record     *authorship.Record
	revision   int64
	text       string // for a deleted note, its last text; empty if entryCount is 0
	entryCount int    // that were applied
}

func (j *Journal) newAuthorshipReplayer() authorshipReplayer {
	return authorshipReplayer{j, map[history.Turn][]authorshipReplay{}}
}

// replayEntries returns the current authorship of fileID. With followsMerges, text that an agent took from a note
// that it deleted in the same turn keeps its authors.
func (r authorshipReplayer) replayEntries(fileID int64, followsMerges bool) (authorshipReplay, error) {
	stored, err := r.journal.store.GetAuthorship(fileID)
	if err != nil {
		return authorshipReplay{}, err
	}
	replay := authorshipReplay{revision: stored.Rev}
	replay.record, err = authorship.Decode(stored.Record)
	if err != nil {
		slog.Warn("restart a damaged authorship record", "file", fileID) // it must not block pruning for ever
		replay.record = &authorship.Record{}
	}
	entries, err := r.journal.store.ListFileEntries(fileID, stored.Rev+1)
	if len(entries) == 0 {
		return replay, err
	}
	applyState := func(state history.State, author *authorship.Author) {
		if text, isText := r.journal.ReadNoteText(state); isText && state.Exists() {
			replay.record.ApplyChange(replay.text, text, author)
			replay.text = text
		}
	}
	replay.text, _ = r.journal.ReadNoteText(entries[0].Old) // an unreadable version counts as empty
	// Each run of the user's and other programs' changes is applied as one.
	for _, entry := range entries {
		// Without the old version, the agent's words cannot be told from the others.
		if !entry.NeedsReview() || entry.Old.HasSameContent(entry.New) || !entry.Old.IsRestorable() {
			continue
		}
		applyState(entry.Old, nil)
		if followsMerges && entry.New.Size > entry.Old.Size {
			if err := r.importSources(replay.record, entry); err != nil {
				return replay, err
			}
		}
		writeTime := time.Unix(0, entry.RecordedAt).UTC().Truncate(time.Second)
		applyState(entry.New, &authorship.Author{
			Conversation: entry.Turn.Conversation, Turn: entry.Turn.Number, Time: writeTime,
		})
	}
	last := entries[len(entries)-1]
	applyState(cmp.Or(last.New, last.Old), nil)
	replay.revision = last.Rev
	replay.entryCount = len(entries)
	return replay, nil
}

// importSources imports into record the sentences that entry took from the notes that its turn deleted.
func (r authorshipReplayer) importSources(record *authorship.Record, entry history.Entry) error {
	turn := entry.Turn
	if _, isLoaded := r.sources[turn]; !isLoaded {
		deletions, err := r.journal.store.ListTurnDeletions(turn, maxMergeSources)
		if err != nil {
			return err
		}
		r.sources[turn] = nil
		for _, deletion := range deletions {
			source, err := r.replayEntries(deletion.File, false)
			if err != nil {
				return err
			}
			source.text, _ = r.journal.ReadNoteText(deletion.Old) // an unreadable version has nothing to import
			r.sources[turn] = append(r.sources[turn], source)
		}
	}
	for _, source := range r.sources[turn] {
		text, _ := r.journal.ReadNoteText(entry.New) // an unreadable version takes nothing
		record.Import(text, source.record, source.text)
	}
	return nil
}
