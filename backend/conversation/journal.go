package conversation

import (
	"context"
	"errors"
	"os"

	"sidenote/backend/agent"
	"sidenote/backend/permission"
	"sidenote/backend/process"
)

// finishFunc records the effects of a call that has ended.
type finishFunc func(failed bool) error

// beginCall is journalCall for a call that has passed the commandGate.
func (t *turn) beginCall(ctx context.Context, a *approval) (finish finishFunc, err error) {
	call := a.request.Call
	switch call.Kind {
	case agent.KindRead:
		var finishers []finishFunc
		for _, file := range a.request.Paths {
			if file.IsNote {
				finishers = append(finishers, t.beginRead(file.Relative, call.Lines))
			}
		}
		return combineFinishFuncs(finishers), nil
	case agent.KindEdit:
		return t.beginEdits(ctx, a)
	case agent.KindVault: // a vault tool journals its own writes
		if call.VaultTool == "get_note" {
			return t.beginGetNote(ctx, call.Input), nil
		}
		if call.VaultTool == "get_notes" {
			return t.beginGetNotes(ctx, call.Input), nil
		}
		return nil, nil
	case agent.KindSearch, agent.KindFetch, agent.KindWebSearch, agent.KindQuestion, agent.KindPlan,
		agent.KindDelegate, agent.KindTasks, agent.KindEnterPlan, agent.KindThink:
		return nil, nil
	default:
		if a.decision.Sandbox != nil {
			return t.beginSandboxedCommand(ctx, call, a.decision.Sandbox)
		}
		return t.beginCommand(ctx, call.ProcessTree)
	}
}

func combineFinishFuncs(finishers []finishFunc) finishFunc {
	return func(failed bool) (err error) {
		for _, finish := range finishers {
			err = errors.Join(err, finish(failed))
		}
		return err
	}
}

func (t *turn) beginEdits(ctx context.Context, a *approval) (finishFunc, error) {
	var finishers []finishFunc
	for i, edit := range a.request.Call.Edits {
		finish, err := t.beginEdit(ctx, a.request.Paths[i], edit, a.isFullyRead[i])
		if err != nil {
			return nil, errors.Join(err, combineFinishFuncs(finishers)(true))
		}
		finishers = append(finishers, finish)
	}
	return combineFinishFuncs(finishers), nil
}

// beginEdit stores the current version of file, and attributes the change that edit predicts to this turn.
func (t *turn) beginEdit(
	ctx context.Context, file permission.Path, edit agent.Edit, isFullyRead bool,
) (finishFunc, error) {
	if file.Location != permission.InVault {
		_, statErr := os.Lstat(file.Resolved)
		return func(failed bool) error {
			if failed {
				return nil
			}
			return t.vaultTurn.RecordUntrackedWrite(getDisplayPath(file), statErr == nil)
		}, nil
	}
	if err := t.vaultTurn.BeginEdit(ctx, file.Relative, edit.Apply); err != nil {
		return nil, t.reportJournalError(err)
	}
	restoreInode := t.vault.PreserveInode(file.Relative)
	return func(failed bool) error {
		restoreInode()
		written, err := t.vault.ReadNote(file.Relative)
		if !failed && isFullyRead && err == nil {
			t.conversation.reads.recordRead(file.Relative, written.Text, wholeFile)
		}
		return t.vaultTurn.EndEdit(context.WithoutCancel(ctx), file.Relative)
	}, nil
}

// beginCommand waits until no other turn runs a command in the vault, then attributes every change in the vault
// to this turn until the returned function is called. tree holds the processes of a shell command, or is nil.
// The command's background processes extend the period until they exit, and are terminated when the turn ends.
func (t *turn) beginCommand(ctx context.Context, tree *process.Tree) (finishFunc, error) {
	err := t.vaultTurn.BeginCommand(ctx, t.reportWait)
	if err != nil {
		return nil, t.reportJournalError(err)
	}
	var baseline []int
	if tree != nil {
		baseline = tree.Members()
	}
	return func(bool) error {
		ctx := context.WithoutCancel(ctx)
		if tree == nil || len(tree.FindOrphans(baseline)) == 0 {
			return t.vaultTurn.EndCommand(ctx)
		}
		return t.vaultTurn.ExtendCommand(ctx, func(untilTurnEnd context.Context) {
			terminated := tree.WaitForOrphans(untilTurnEnd, baseline)
			if terminated {
				t.writer.emitNotice("background_stopped",
					"A command was still running in the background, and was stopped with the turn.")
			}
		})
	}, nil
}

func (t *turn) reportWait() {
	t.writer.emitNotice("waiting",
		"Waiting for a command of another conversation to end. You can keep waiting, or stop.")
}

// reportJournalError tells the user that a change is refused because of err, and returns err.
func (t *turn) reportJournalError(err error) error {
	if t.ctx.Err() == nil {
		t.writer.emitNotice("write_refused", "A change was refused, because it could not have been taken back: %v", err)
	}
	return err
}
