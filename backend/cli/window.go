package cli

import (
	"context"
	"errors"
)

// Window holds the launch options of the window.
type Window struct {
	Dir     string // the vault; empty for the last one used, or none
	Version string
	Env     []string // the environment of the Claude Code CLI; nil for this process's
	Demo    bool     // the model is scripted
}

// ErrNoDisplay means that no window can be shown: there is no display, or this build has no window.
var ErrNoDisplay = errors.New("cannot show a window")

type windowCommand struct {
	Dir string `arg:"" optional:"" type:"existingdir" help:"The folder of notes. Default: the last one opened."`
}

func (cmd *windowCommand) Run(_ context.Context, inv *invocation) error {
	if cmd.Dir == "" {
		cmd.Dir = inv.Vault
	}
	return inv.openWindow(Window{Dir: cmd.Dir, Version: inv.version})
}
