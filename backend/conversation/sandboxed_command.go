package conversation

import (
	"context"
	"slices"

	"sidenote/backend/agent"
	"sidenote/backend/process"
	"sidenote/backend/vault/guard"
)

// beginSandboxedCommand is beginCommand for a call in the sandbox. It completes config with the protected paths.
func (t *turn) beginSandboxedCommand(
	ctx context.Context, call agent.ToolCall, config *agent.SandboxConfig,
) (finishFunc, error) {
	command, err := t.vaultTurn.BeginSandboxedCommand(ctx, t.reportWait, func() (guard.Policy, error) {
		filter, err := t.conversation.manager.options.LoadFilter(ctx)
		return guard.Policy{
			Filter: filter, ProtectsUnrestorable: config.ProtectsUnrestorable,
			ReadableDirectories: slices.Concat(config.ReadableDirectories, call.SupportDirectories),
		}, err
	})
	if err != nil {
		return nil, t.reportJournalError(err)
	}
	config.ReadableDirectories = command.ReadableDirectories
	config.MaskedPaths = command.MaskedPaths
	config.ReadOnlyPaths = command.ReadOnlyPaths
	config.MaxFileSize = command.MaxFileSize
	stopProcesses := trackProcesses(call.ProcessTree)
	return func(bool) error {
		stopProcesses()
		quarantine, err := t.vaultTurn.EndSandboxedCommand(context.WithoutCancel(ctx), command)
		if notice := quarantine.FormatNotice(); notice != "" {
			t.writer.emitNotice("quarantined", "%s", notice)
		}
		return err
	}, nil
}

// trackProcesses returns a function that ends the background processes that tree, if not nil, has gained since.
func trackProcesses(tree *process.Tree) (stopProcesses func()) {
	if tree == nil {
		return func() {}
	}
	baseline := tree.Members()
	return func() { tree.StopOrphans(baseline) }
}
