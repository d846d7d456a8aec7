package vault

import (
	"context"
	"errors"
	"runtime"

	"sidenote/backend/vault/guard"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/vaultfs"
)

// BeginSandboxedCommand is BeginCommand for a command in a sandbox, and returns the paths that this must protect.
// It calls loadPolicy after any wait, so that the policy is current.
func (t *Turn) BeginSandboxedCommand(
	ctx context.Context, onWait func(), loadPolicy func() (guard.Policy, error),
) (command *guard.Command, err error) {
	if err := t.BeginCommand(ctx, onWait); err != nil {
		return nil, err
	}
	policy, err := loadPolicy()
	if err == nil {
		command, err = t.vault.guard.BeginCommand(ctx, journal.Author{By: ByShell, Turn: t.id}, policy)
	}
	if err != nil {
		return nil, errors.Join(err, t.EndCommand(context.WithoutCancel(ctx)))
	}
	return command, nil
}

// EndSandboxedCommand is EndCommand for command, whose processes have all exited. The result is valid with an error.
func (t *Turn) EndSandboxedCommand(ctx context.Context, command *guard.Command) (guard.Quarantine, error) {
	return command.Finish(ctx, func() error { return t.EndCommand(ctx) })
}

var errMaskedByCommand = errors.New("this private note is saved once the agent's command has ended, " +
	"so that the command cannot see it; the text is kept meanwhile")

// checkMaskSurvives returns an error if a save of rel would show it to a running command. On Linux a mask covers
// one inode, and a save passes through a second one. A private directory's mask covers both.
func checkMaskSurvives(v *Vault, rel string) error {
	if runtime.GOOS != "linux" || !v.guard.HasRunningCommand() {
		return nil
	}
	isPrivate, fileErr := v.private.IsStored(rel)
	isInPrivateDirectory, directoryErr := v.private.IsStored(vaultfs.Parent(rel))
	if isPrivate && !isInPrivateDirectory {
		return errMaskedByCommand
	}
	return errors.Join(fileErr, directoryErr)
}
