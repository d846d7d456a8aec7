package conversation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sidenote/backend/events"
	"sidenote/backend/history"
	"sidenote/backend/vault"
	"sidenote/backend/vault/undo"
)

// Undo reverts a turn's changes or, with redo, reapplies them: to paths, or to every file if there are none.
// The result is an Undone, which is also logged unless another process has locked the log.
//
// If turn is 0, it selects the conversation's latest turn that changed a file or, for a redo, that was undone.
// If conversation is empty, it selects the latest such turn in the vault.
func (m *Manager) Undo(
	ctx context.Context, conversation string, turn int, redo bool, paths ...string,
) (events.Event, error) {
	return m.UndoSelection(ctx, conversation, turn, redo, undo.Selection{Paths: paths})
}

// UndoSelection is Undo for files that may be given by id.
func (m *Manager) UndoSelection(
	ctx context.Context, conversation string, turn int, redo bool, selection undo.Selection,
) (events.Event, error) {
	if conversation == "" {
		latestTurn, err := m.vault.Undoer().FindLatestTurn(ctx, "", redo && turn == 0)
		if err != nil {
			return events.Event{}, err
		}
		conversation = latestTurn.Conversation
		turn = cmp.Or(turn, latestTurn.Number)
	}
	log, isWritable, release := m.acquireLog(conversation)
	defer release()
	id, err := m.resolveUndoTarget(ctx, log, vault.TurnID{Conversation: conversation, Number: turn}, redo)
	if err != nil {
		return events.Event{}, err
	}
	reversals, err := m.vault.Undoer().UndoTurn(ctx, id, redo, selection)
	if err != nil {
		return events.Event{}, err
	}
	undone := events.Undone{OfTurn: id.Number, Redo: redo, Files: []events.UndoneFile{}}
	for _, reversal := range reversals {
		undone.Files = append(undone.Files, events.UndoneFile{
			Path: reversal.Path, Outcome: string(reversal.Outcome), Reason: reversal.Reason,
			From: reversal.From, To: reversal.To,
		})
	}
	header := events.Header{
		Type: events.TypeUndone, Conversation: conversation, Turn: id.Number,
		Time: time.Now().UTC().Truncate(time.Millisecond),
	}
	if isWritable && len(reversals) > 0 && log.Append(undone) == nil {
		header, _ = events.FindLast[events.Undone](log)
	}
	return events.Event{Header: header, Body: undone}, nil
}

// ListNotesWithStaleLinks returns the notes whose links did not follow the files that an undo moved.
func (m *Manager) ListNotesWithStaleLinks(ctx context.Context, undone events.Undone) ([]string, error) {
	moves := map[string]string{}
	for _, file := range undone.Files {
		if file.From != "" {
			moves[file.From] = file.To
		}
	}
	return m.vault.ListFilesToRelink(ctx, moves)
}

// acquireLog returns a conversation's log, with any crashed turn closed, and starts no session.
// It is nil if it cannot be read: a turn can be undone after its conversation was deleted.
func (m *Manager) acquireLog(id string) (log *events.Log, isWritable bool, release func()) {
	if c, err := m.Get(id); err == nil {
		return c.log, true, func() {}
	}
	log, err := m.openLog(id, events.Open)
	isWritable = err == nil
	if errors.Is(err, events.ErrLocked) {
		log, err = m.openLog(id, events.OpenReadOnly)
	}
	if err != nil {
		return nil, false, func() {}
	}
	if isWritable {
		m.recoverCrashedTurn(context.Background(), log)
	}
	return log, isWritable, func() { logError("close conversation log", log.Close()) }
}

// resolveUndoTarget replaces turn 0 with the latest turn, and a fork's copied turn with its original.
func (m *Manager) resolveUndoTarget(
	ctx context.Context, log *events.Log, id vault.TurnID, redo bool,
) (_ vault.TurnID, err error) {
	requestedID := id.Conversation
	if id.Number == 0 {
		id, err = m.vault.Undoer().FindLatestTurn(ctx, requestedID, redo)
	}
	if log == nil {
		files, listErr := m.vault.Undoer().ListTurnFiles(id)
		logError("list turn files", listErr)
		if len(files) == 0 {
			return id, newNotFoundError(requestedID)
		}
		return id, err
	}
	if _, lastTurn, running := log.State(); running && lastTurn == id.Number {
		return id, fmt.Errorf("turn %d is still running; stop it first", lastTurn)
	}
	for header, changes := range events.Backward[events.Changes](log) {
		if header.Turn <= id.Number {
			if header.Turn == id.Number {
				id.Conversation = cmp.Or(changes.Origin, requestedID)
			}
			break
		}
	}
	return id, err
}

var reversalDescriptions = map[history.Action]string{
	history.Undo:   "The user undid your changes to these files",
	history.Redo:   "The user restored your changes to these files, after undoing them",
	history.Revert: "The user reverted some or all of your changes to these files",
}

// describeReversals lists, for the model, its changes that the user has undone, reverted or redone since its last
// answer. It returns "" if there are none.
func (c *Conversation) describeReversals() string {
	if lastChanges, _ := events.FindLast[events.Changes](c.log); lastChanges.Seq == 0 {
		return ""
	}
	lastResult, _ := events.FindLast[events.Result](c.log)
	var since events.Header
	for since = range events.Backward[events.Prompt](c.log) {
		if since.Turn <= lastResult.Turn {
			break
		}
	}
	reversals, err := c.manager.vault.Undoer().ListReversals(since.Time)
	logError("list reversals", err) // the user is told of a failing history before the next change
	reversals = c.manager.deleteHiddenReversals(c.ctx, reversals)
	if len(reversals) == 0 {
		return ""
	}
	ownTurns := map[vault.TurnID]bool{}
	for header, changes := range events.Backward[events.Changes](c.log) {
		ownTurns[vault.TurnID{Conversation: cmp.Or(changes.Origin, c.ID()), Number: header.Turn}] = true
	}
	latestActions := map[string]history.Action{}
	for _, reversal := range reversals {
		if ownTurns[reversal.Turn] {
			latestActions[reversal.Path] = reversal.Action
		}
	}
	var description strings.Builder
	for _, action := range []history.Action{history.Undo, history.Revert, history.Redo} {
		paths := slices.Sorted(maps.Keys(latestActions))
		paths = slices.DeleteFunc(paths, func(path string) bool { return latestActions[path] != action })
		if len(paths) > maxListedPaths {
			paths = append(paths[:maxListedPaths], fmt.Sprintf("and %d more", len(paths)-maxListedPaths))
		}
		if len(paths) > 0 {
			fmt.Fprintf(&description, "%s: %q.\n", reversalDescriptions[action], paths)
		}
	}
	if description.Len() == 0 {
		return ""
	}
	return description.String() +
		"Read them again before you rely on them, and do not make a change that was taken back again unless asked.\n"
}
