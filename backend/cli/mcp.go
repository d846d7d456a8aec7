package cli

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"

	"sidenote/backend/workspace"
)

type mcpCommand struct{}

func (mcpCommand) Run(ctx context.Context, inv *invocation) error {
	return inv.withWorkspace(workspace.Options{}, func(w *workspace.Workspace) error {
		defer runtime.KeepAlive(tuneGarbageCollector())
		w.Vault.Start()
		return w.NewToolServer(inv.version).Serve(ctx, inv.Stdin, os.Stdout)
	})
}

// tuneGarbageCollector keeps the heap near the size of the index, which is most of the heap and is never garbage;
// by default Go lets the heap double. The ballast is never touched, so it takes no physical memory, and it prevents
// a collection at every call in a small vault.
func tuneGarbageCollector() (ballast []byte) {
	debug.SetGCPercent(6)
	return make([]byte, 96<<20)
}
