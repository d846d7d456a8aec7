// Package workspace opens a vault together with its conversations, providers and terminals.
// The window and the commands both start here, and reach the providers' packages only through it.
package workspace

import (
	"cmp"
	"os"
	"sync"

	"sidenote/backend/conversation"
	"sidenote/backend/settings"
	"sidenote/backend/terminal"
	"sidenote/backend/vault"
)

// Options configure a Workspace. The zero value suits a one-shot command.
type Options struct {
	Env      []string // the environment of agents and terminals; nil means this process's
	Launched bool     // started from a desktop launcher, so Env is completed from the login shell
	KeepWarm bool     // several turns are likely: watch the vault, and keep agent processes running between turns

	// Interactive means that a user operates the window. Each conversation's setup and queue are then stored,
	// and a failed turn pauses the queue.
	Interactive bool
	ShowNote    func(path, heading string) // opens a note in the window; nil without one
}

// Workspace is one open vault. It is safe for concurrent use.
type Workspace struct {
	Vault         *vault.Vault
	Conversations *conversation.Manager
	Terminals     terminal.Manager
	PreviousRoot  string // the vault's former path, if Open found that it had moved

	options Options
	providerState
}

// Open opens the vault at directory; "" means the working directory. It starts no process.
// The error is a *settings.AmbiguousVaultError if the user must first say which known vault directory is.
func Open(directory string, options Options) (*Workspace, error) {
	directory = cmp.Or(directory, ".")
	identity, err := settings.Identify(directory)
	if err != nil {
		return nil, err
	}
	v, err := vault.OpenWithIdentity(directory, identity.DataDir, identity)
	if err != nil {
		return nil, err
	}
	if options.KeepWarm {
		v.Start()
	}
	if options.Env == nil {
		options.Env = os.Environ()
	}
	w := New(v, options)
	w.PreviousRoot = identity.PreviousRoot
	return w, nil
}

// Close stops every turn and terminal, waits for their processes to exit, and then closes the vault.
func (w *Workspace) Close() error {
	var group sync.WaitGroup
	group.Go(w.Terminals.Close)
	group.Go(w.Conversations.Close)
	group.Wait()
	return w.Vault.Close()
}
