package conversation

import (
	"context"

	"sidenote/backend/events"
	"sidenote/backend/vault"
)

// emitChanges emits the changes of a turn. err is the error from listing them.
func (w *eventWriter) emitChanges(changes vault.Changes, err error) {
	if err != nil {
		w.emitNotice("vault_error", "This turn's changes may not all be listed: %v", err)
	}
	if changes.Warning != "" {
		w.emitNotice("vault_error", "%s", changes.Warning)
	}
	if len(changes.Files) == 0 {
		return
	}
	event := events.Changes{Total: len(changes.Files), BrokenLinks: []events.BrokenLink{}}
	for _, file := range changes.Files[:min(len(changes.Files), events.MaxChanges)] {
		event.Files = append(event.Files, events.FileChange{
			Path: file.Path, Op: string(file.Op), From: file.From, By: string(file.By), Undoable: file.Undoable,
		})
	}
	for _, link := range changes.BrokenLinks[:min(len(changes.BrokenLinks), events.MaxChanges)] {
		event.BrokenLinks = append(event.BrokenLinks, events.BrokenLink{Path: link.Path, Target: link.Target})
	}
	w.emitEvent(event)
}

// recoverCrashedTurn ends the last turn of log, if its process died before it could. The caller is log's writer.
func (m *Manager) recoverCrashedTurn(ctx context.Context, log *events.Log) {
	_, turnNumber, isOpen := log.State()
	if !isOpen {
		return
	}
	writer := &eventWriter{log: log}
	writer.closePendingCalls()
	lastChanges, _ := events.FindLast[events.Changes](log)
	if lastChanges.Turn != turnNumber {
		writer.emitChanges(m.vault.EndCrashedTurn(ctx, vault.TurnID{Conversation: log.ID(), Number: turnNumber}))
	}
	writer.emitDone(events.Done{Reason: events.Interrupted})
}
