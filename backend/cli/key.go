package cli

import (
	"context"
	"fmt"
	"io"

	"golang.org/x/term"

	"sidenote/backend/workspace"
)

const maxKeySize = 4096

type keyCommand struct {
	Remove bool `help:"Take the key out of the keychain."`
}

func (cmd *keyCommand) Run(ctx context.Context, inv *invocation) error {
	if cmd.Remove {
		return workspace.DeleteAPIKey()
	}
	read := func() ([]byte, error) { return io.ReadAll(io.LimitReader(inv.Stdin, maxKeySize)) }
	if inv.isInteractive() {
		fd := int(inv.Stdin.Fd())
		if state, err := term.GetState(fd); err == nil {
			defer term.Restore(fd, state) //nolint:errcheck // Ctrl+C would leave the echo off
		}
		fmt.Fprintln(inv.Stderr, "Paste the Anthropic API key, which will not show, then press Enter.")
		read = func() ([]byte, error) { return term.ReadPassword(fd) }
	}
	key, err := readWithContext(ctx, read)
	if err != nil {
		return err
	}
	return workspace.StoreAPIKey(string(key))
}
