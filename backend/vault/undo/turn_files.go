package undo

import (
	"context"
	"slices"
	"strings"

	"sidenote/backend/history"
	"sidenote/backend/index"
	"sidenote/backend/vault/journal"
)

// TurnFile is a Change with the id of its file. Two files of one turn can be listed under the same path.
type TurnFile struct {
	File int64 `json:"file"` // 0 for a file that is not part of the vault
	journal.Change
}

// ListTurnFiles returns what turn changed, and which of that is undone. It lists a directory
// only if it lists no file in it. The result is empty once the turn is pruned from the history.
func (u *Undoer) ListTurnFiles(turn history.Turn) ([]TurnFile, error) {
	histories, err := u.loadFileHistories(turn)
	files := []TurnFile{}
	for _, h := range histories {
		if h.isListed {
			files = append(files, TurnFile{h.fileID, h.Change})
		}
	}
	return files, err
}

// TurnFileCounts counts the files of a turn that an undo, and a redo, would change.
type TurnFileCounts struct {
	Done   int `json:"done"`
	Undone int `json:"undone"`
}

// CountTurnFiles returns zero counts once turn is pruned from the history.
func (u *Undoer) CountTurnFiles(turn history.Turn) (counts TurnFileCounts, err error) {
	files, err := u.ListTurnFiles(turn)
	for _, file := range files {
		if file.Undone {
			counts.Undone++
		} else if file.Undoable {
			counts.Done++
		}
	}
	return counts, err
}

// SummarizeTurn returns, by path, the changes of turn and those in outsideEntries to other
// files, and the links that the turn broke. It returns the changes even if the links fail.
func (u *Undoer) SummarizeTurn(
	ctx context.Context, turn history.Turn, outsideEntries []history.Entry,
) (changes []journal.Change, brokenLinks []index.Link, err error) {
	histories, err := u.loadFileHistories(turn)
	if err != nil {
		return nil, nil, err
	}
	listedIDs := map[int64]bool{}
	for _, h := range histories {
		listedIDs[h.fileID] = h.isListed
	}
	outsideEntries = slices.DeleteFunc(outsideEntries, func(entry history.Entry) bool {
		return listedIDs[entry.File] || entry.IsDirectory()
	})
	changes = []journal.Change{}
	for _, h := range slices.Concat(histories, groupEntriesByFile(outsideEntries)) {
		if h.isListed {
			changes = append(changes, h.Change)
		}
	}
	slices.SortStableFunc(changes, func(a, b journal.Change) int { return strings.Compare(a.Path, b.Path) })
	brokenLinks, err = u.findBrokenLinks(ctx, histories)
	return changes, brokenLinks, err
}

// findBrokenLinks returns the unresolved links that resolved to the files of histories before the turn.
// It needs the index only if a file lost a name, a heading or a block id that a link could use.
func (u *Undoer) findBrokenLinks(ctx context.Context, histories []*fileHistory) (links []index.Link, err error) {
	var parser index.Parser
	var previousFiles []*index.File
	previousPaths := map[string]string{}
	for _, h := range histories {
		if !h.isListed || h.fileID == 0 || h.Op == journal.OpCreated || h.turnSteps[0].IsDirectory() {
			continue
		}
		before, after := h.getNetStates()
		text, _ := u.journal.ReadNoteText(before) // without text, links to the file's name still count
		if h.Op == journal.OpModified {
			currentText, _ := u.journal.ReadNoteText(after)
			if index.HaveSameLinkTargets(text, currentText) {
				continue
			}
		}
		previousFiles = append(previousFiles, parser.Parse(index.Source{Path: before.Path, Text: text}))
		if h.Op == journal.OpMoved {
			previousPaths[after.Path] = before.Path
		}
		for _, entry := range h.entries { // a move may have pointed links at a name that the file then lost
			if entry.Old.Path != entry.New.Path && entry.Old.Exists() && entry.Old.Path != before.Path {
				previousFiles = append(previousFiles, parser.Parse(index.Source{Path: entry.Old.Path, Text: text}))
			}
		}
	}
	if len(previousFiles) == 0 {
		return nil, nil
	}
	if err := u.scanner.CatchUp(ctx); err != nil {
		return nil, err
	}
	err = u.scanner.WithReadLock(func() error {
		links = u.scanner.Index().ListNewlyBrokenLinks(previousFiles, previousPaths)
		return nil
	})
	return links, err
}
