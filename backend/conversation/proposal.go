package conversation

import (
	"context"
	"fmt"

	"sidenote/backend/agent"
	"sidenote/backend/permission"
	"sidenote/backend/tools"
)

// ListProposedEdits returns the edits that the pending request askID would make. The caller must not modify them.
func (c *Conversation) ListProposedEdits(askID string) ([]tools.Edit, error) {
	if t := c.getTurn(); t != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		if a, isPending := t.pendingApprovals[askID]; isPending {
			return a.edits, nil
		}
	}
	return nil, permission.ErrNotPending
}

// excludeFiles makes the approved call of a skip the files that the user left out. If it cannot, the call is denied.
func (t *turn) excludeFiles(ctx context.Context, a *approval) error {
	call := a.request.Call
	if call.Kind != agent.KindVault && len(a.excludedPaths) == 0 {
		return nil
	} else if call.Kind != agent.KindVault {
		return fmt.Errorf("the user did not allow changes to %q", a.excludedPaths)
	}
	if err := t.conversation.tools.ExcludeFiles(ctx, call.VaultTool, call.Input, a.excludedPaths); err != nil {
		return fmt.Errorf("the user allowed this only without %q: %w", a.excludedPaths, err)
	}
	return nil
}
