package conversation

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"sidenote/backend/access"
	"sidenote/backend/agent"
	"sidenote/backend/events"
	"sidenote/backend/history"
	"sidenote/backend/permission"
)

const missingPrivatePathCode = "private_path_missing"

// reportMissingPrivatePaths warns, once in a conversation, of each private path whose file cannot be found.
func (t *turn) reportMissingPrivatePaths() {
	if t.vaultTurn == nil {
		return
	}
	paths, _ := t.vault.PrivateList().ListPaths(t.ctx) // an unreadable list fails the turn or its calls
	for _, path := range paths {
		text := fmt.Sprintf("The private path %q is gone. If it was renamed, hide it again under its new name; "+
			"otherwise remove it from the list, in Settings or with `sidenote private remove`.", path.Path)
		notice := events.Notice{Code: missingPrivatePathCode, Text: text}
		if path.IsMissing && !hasNotice(t.conversation.log, notice) {
			t.writer.emitEvent(notice)
		}
	}
}

func hasNotice(log *events.Log, notice events.Notice) bool {
	for _, logged := range events.Backward[events.Notice](log) {
		if logged.Code == notice.Code && logged.Text == notice.Text {
			return true
		}
	}
	return false
}

// checkSearchRoots refuses a search that may reach a private path from outside the vault,
// where the exclusions of a search do not apply.
func checkSearchRoots(filter *access.Filter, request permission.Request) error {
	for _, root := range request.Paths {
		switch {
		case request.Call.Kind != agent.KindSearch || root.Location != permission.Outside || filter == nil:
		case !filepath.IsAbs(root.Resolved):
			return fmt.Errorf("give %s as a full path, without ~", root.Resolved)
		case filter.ContainsPrivatePath(root.Resolved):
			return errors.New("that folder contains a private path, which a search from there cannot skip; " +
				"search the vault itself, or a narrower folder")
		}
	}
	return nil
}

// deleteHiddenReversals drops the reversals of files that the model may not see, under their present paths either.
func (m *Manager) deleteHiddenReversals(ctx context.Context, reversals []history.Reversal) []history.Reversal {
	filter, err := m.options.LoadFilter(ctx)
	logError("load filter for reversals", err) // each call of the turn reports it
	if err != nil {
		return nil
	}
	if !filter.RestrictsVault() {
		return reversals
	}
	return slices.DeleteFunc(reversals, func(reversal history.Reversal) bool {
		currentPath, err := m.vault.Undoer().GetCurrentPath(reversal.File)
		return err != nil || !filter.IsVisible(reversal.Path) || !filter.IsVisible(currentPath)
	})
}
