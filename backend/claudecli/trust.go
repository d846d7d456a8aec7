package claudecli

import (
	"fmt"

	"sidenote/backend/settings"
)

// Trust describes the vault's own configuration of the CLI, and the user's decision on it.
type Trust struct {
	Fingerprint string   `json:"fingerprint"` // empty when the vault has no configuration
	Effects     []string `json:"effects,omitempty"`
	Decided     bool     `json:"decided"` // for this fingerprint
	Trusted     bool     `json:"trusted"`
}

// trustDecision is the stored decision on one version of the vault's configuration.
type trustDecision struct {
	Fingerprint string `json:"fingerprint"`
	Trusted     bool   `json:"trusted"`
}

// LoadTrust reads the vault's configuration and the stored decision.
func (p *Provider) LoadTrust() (Trust, error) {
	config, err := readVaultConfig(p.vault.Root())
	if err != nil {
		return Trust{}, fmt.Errorf("the vault's own Claude Code settings stay off: %w", err)
	}
	decision, err := settings.LoadState[trustDecision](p.getTrustPath())
	isCurrent := decision.Fingerprint == config.Fingerprint
	return Trust{
		Fingerprint: config.Fingerprint, Effects: config.Effects,
		Decided: isCurrent, Trusted: isCurrent && decision.Trusted,
	}, err
}

// SetTrust stores the user's decision on the configuration that has fingerprint. It applies to new sessions.
func (p *Provider) SetTrust(fingerprint string, trusted bool) error {
	decision := trustDecision{Fingerprint: fingerprint, Trusted: trusted && fingerprint != ""}
	return settings.SaveState(p.getTrustPath(), decision)
}

// loadTrustedConfig returns the vault's configuration if the user trusts its current version, and otherwise the
// zero value. Any error counts as untrusted; LoadTrust reports it.
func (p *Provider) loadTrustedConfig() (config vaultConfig, isTrusted bool) {
	decision, err := settings.LoadState[trustDecision](p.getTrustPath())
	if err != nil || !decision.Trusted {
		return vaultConfig{}, false
	}
	config, err = readVaultConfig(p.vault.Root())
	if err != nil || config.Fingerprint != decision.Fingerprint {
		return vaultConfig{}, false
	}
	return config, true
}

func (p *Provider) getTrustPath() string { return settings.TrustPath(p.vault.DataDir()) }
