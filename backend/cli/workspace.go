package cli

import (
	"errors"
	"os"
	"path/filepath"

	"sidenote/backend/settings"
	"sidenote/backend/workspace"
)

// openWorkspace opens the vault that --vault names. The caller closes it.
func (inv *invocation) openWorkspace(options workspace.Options) (*workspace.Workspace, error) {
	w, err := workspace.Open(inv.Vault, options)
	return w, explainAmbiguity(err)
}

// withWorkspace keeps the vault that --vault names open while fn runs.
func (inv *invocation) withWorkspace(options workspace.Options, fn func(*workspace.Workspace) error) (err error) {
	w, err := inv.openWorkspace(options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	return fn(w)
}

// fallBackToPlaceholderVault sets Vault to an empty directory if --vault is absent and the working directory, such
// as the home directory, cannot be a vault. It is for commands that read no notes.
func (inv *invocation) fallBackToPlaceholderVault() {
	if inv.Vault != "" {
		return
	}
	err := inv.withWorkspace(workspace.Options{}, func(*workspace.Workspace) error { return nil })
	if _, isAmbiguous := errors.AsType[*settings.AmbiguousVaultError](err); isAmbiguous || err == nil {
		return
	}
	// If either step fails, Vault stays empty, and the command reports why it cannot open that.
	dataDir, err := settings.EnsureDataDir()
	if err != nil {
		return
	}
	placeholder := filepath.Join(dataDir, "No vault")
	if err := os.MkdirAll(placeholder, 0o700); err == nil {
		inv.Vault = placeholder
	}
}
