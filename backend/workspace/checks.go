package workspace

import (
	"context"
	"os"

	"sidenote/backend/chat"
	"sidenote/backend/claudecli"
	"sidenote/backend/doctor"
	"sidenote/backend/settings"
	"sidenote/backend/vault"
)

// RunChecks runs every setup check, and sends one minimal request to the configured chat model.
func (w *Workspace) RunChecks(ctx context.Context) doctor.CheckReport {
	w.Vault.Start()
	return doctor.Run(ctx, doctor.Inputs{Dependencies: w.newChatDependencies(), Vault: w.Vault})
}

// RunStandaloneChecks is RunChecks for the doctor command, which must work when the settings are damaged or the vault
// does not open. v is nil if Open failed with openErr. models, unless empty, replaces the configured chat model.
func RunStandaloneChecks(ctx context.Context, v *vault.Vault, openErr error, models []string) doctor.CheckReport {
	if v != nil {
		v.Start()
	}
	preferences, _ := settings.Load() // one of the checks reports a damaged file
	locator := claudecli.Locator{Env: os.Environ(), ConfiguredPath: preferences.ClaudePath}
	dependencies := chat.Dependencies{Getenv: os.Getenv, FindCLI: locator.FindCLI}
	return doctor.Run(ctx, doctor.Inputs{Dependencies: dependencies, Vault: v, VaultErr: openErr, Models: models})
}

// CheckCLI checks only the CLI's path, version and sign-in, which calls no API.
func (w *Workspace) CheckCLI(ctx context.Context) doctor.CheckReport {
	return doctor.CheckCLI(ctx, w.newChatDependencies())
}
