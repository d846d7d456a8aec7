package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path"
	"path/filepath"
	"strings"

	"sidenote/backend/events"
	"sidenote/backend/vault/undo"
	"sidenote/backend/workspace"
)

type undoCommand struct {
	Conversation string   `placeholder:"ID" help:"The conversation. Default: the one that last changed a file."`
	Turn         *int     `placeholder:"N" help:"The turn, from 1. Default: the last to have changed a file; for redo, the last undone."`
	Paths        []string `arg:"" optional:"" name:"path" sep:"none" help:"Only these files or folders, as the turn listed them."`
}

type redoCommand undoCommand

func (cmd undoCommand) Run(ctx context.Context, inv *invocation) error {
	return cmd.applyToTurn(ctx, inv, false)
}

func (cmd redoCommand) Run(ctx context.Context, inv *invocation) error {
	return undoCommand(cmd).applyToTurn(ctx, inv, true)
}

func (cmd undoCommand) applyToTurn(ctx context.Context, inv *invocation, redo bool) error {
	turn := 0
	if cmd.Turn != nil {
		turn = *cmd.Turn
		if turn < 1 {
			return usageError{errors.New("--turn counts from 1")}
		}
	}
	return inv.withWorkspace(workspace.Options{}, func(w *workspace.Workspace) error {
		event, err := w.Conversations.Undo(ctx, cmd.Conversation, turn, redo, inv.normalizePaths(cmd.Paths)...)
		if err != nil {
			return err
		}
		undone := event.Body.(events.Undone)
		if inv.JSON {
			err = inv.printJSON(event)
		}
		conflictCount := 0
		for _, file := range undone.Files {
			line := fmt.Sprintf("%-8s %s", file.Outcome, file.Path)
			if file.Outcome == string(undo.Conflict) {
				conflictCount++
				line += ": " + file.Reason
			}
			if !inv.JSON && err == nil {
				_, err = fmt.Fprintln(inv.Stdout, sanitizeText(line))
			}
		}
		staleLinkNotes, indexErr := w.Conversations.ListNotesWithStaleLinks(ctx, undone)
		if indexErr != nil { // the undo itself has succeeded
			slog.Warn("find stale links after undo", "err", indexErr)
		}
		for _, note := range staleLinkNotes {
			fmt.Fprintln(inv.Stderr, sanitizeText(note), "still links to a file by the path that it no longer has.")
		}
		switch {
		case conflictCount > 0:
			return fmt.Errorf("%d of %d files could not be taken back, and were left as they are",
				conflictCount, len(undone.Files))
		case len(undone.Files) == 0 && redo:
			fmt.Fprintf(inv.Stderr, "Nothing of turn %d stands undone.\n", undone.OfTurn)
		case len(undone.Files) == 0:
			fmt.Fprintf(inv.Stderr, "Turn %d is already undone. Name an earlier one with --turn.\n", undone.OfTurn)
		}
		return err
	})
}

// normalizePaths converts paths, absolute or relative to the vault, to the form that events use.
func (inv *invocation) normalizePaths(paths []string) (normalized []string) {
	root, _ := filepath.Abs(cmp.Or(inv.Vault, ".")) // the vault has been opened by that path
	for _, name := range paths {
		relativePath := strings.TrimPrefix(name, root+string(filepath.Separator))
		normalized = append(normalized, path.Clean(filepath.ToSlash(relativePath)))
	}
	return normalized
}
