package workspace

import (
	"context"

	"sidenote/backend/access"
	"sidenote/backend/claudecli"
	"sidenote/backend/tools"
)

// NewToolServer returns the vault tools for an external MCP client, restricted by the user's rules and private paths.
// version is reported to the client.
func (w *Workspace) NewToolServer(version string) *tools.Set {
	loadFilter := func(ctx context.Context) (*access.Filter, error) {
		return claudecli.Installation{Env: w.options.Env}.LoadVaultFilter(ctx, w.Vault)
	}
	return tools.New(w.Vault, tools.Options{Version: version, LoadFilter: loadFilter})
}
