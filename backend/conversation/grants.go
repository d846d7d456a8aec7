package conversation

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"sidenote/backend/agent"
	"sidenote/backend/events"
	"sidenote/backend/permission"
	"sidenote/backend/settings"
)

func (m *Manager) getGrantsPath() string { return filepath.Join(m.vault.DataDir(), "grants.json") }

// ListVaultGrants returns the grants that apply in every conversation of the vault.
func (m *Manager) ListVaultGrants() ([]events.Grant, error) {
	grants, err := settings.LoadState[[]events.Grant](m.getGrantsPath())
	if err != nil {
		return nil, fmt.Errorf("the vault's grants do not apply: %w", err)
	}
	return grants, nil
}

// SetVaultGrants adds grants to the vault or, unless isGranted, revokes them. It is safe across processes.
func (m *Manager) SetVaultGrants(isGranted bool, grants ...events.Grant) error {
	lock := flock.New(m.getGrantsPath() + ".lock")
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock the vault's grants: %w", err)
	}
	defer lock.Close()
	current, err := m.ListVaultGrants()
	if err != nil {
		return err
	}
	return settings.SaveState(m.getGrantsPath(), updateGrants(current, isGranted, grants))
}

// updateGrants returns a copy of current with or, unless isGranted, without each of changed.
func updateGrants(current []events.Grant, isGranted bool, changed []events.Grant) []events.Grant {
	updated := slices.DeleteFunc(append([]events.Grant{}, current...), func(grant events.Grant) bool {
		return slices.Contains(changed, grant)
	})
	if isGranted {
		return append(updated, changed...)
	}
	return updated
}

// SetGrants adds grants for scope or, unless isGranted, revokes them. It allows the pending calls that they cover.
func (c *Conversation) SetGrants(scope events.GrantScope, isGranted bool, grants ...events.Grant) (err error) {
	if scope == events.ScopeVault {
		err = c.manager.SetVaultGrants(isGranted, grants...)
	} else {
		c.updateState(func() {
			c.state.Grants = updateGrants(c.state.Grants, isGranted, grants)
			if _, turnCount, _ := c.log.State(); turnCount > 0 { // otherwise the first turn logs them
				err = c.log.Append(newAllowedEvent(c.state.Grants))
			}
		})
	}
	for _, open := range c.manager.listOpen() {
		if t := open.getTurn(); t != nil && isGranted && (open == c || scope == events.ScopeVault) {
			t.allowGrantedCalls()
		}
	}
	return err
}

func newAllowedEvent(grants []events.Grant) events.Allowed {
	allowed := events.Allowed{Tools: []string{}}
	for _, grant := range grants {
		if grant.Kind == events.GrantTool {
			allowed.Tools = append(allowed.Tools, grant.Value)
		} else {
			allowed.Grants = append(allowed.Grants, grant)
		}
	}
	return allowed
}

// readLoggedGrants returns the grants of the conversation in log.
func readLoggedGrants(log *events.Log) (grants []events.Grant) {
	_, allowed := events.FindLast[events.Allowed](log)
	for _, toolName := range allowed.Tools {
		grants = append(grants, permission.NewToolGrant(toolName))
	}
	return append(grants, allowed.Grants...)
}

// listActiveGrants returns the grants that now apply to a call of kind.
func (c *Conversation) listActiveGrants(kind agent.ToolKind) []events.Grant {
	state := c.State()
	grants := slices.Clone(state.Grants)
	for _, text := range state.Setup.Allow {
		if grant, err := permission.ParseGrant(text); err == nil { // ResolveGrant has reported any error
			grants = append(grants, grant)
		}
	}
	// The user gave the vault's grants for sandboxed commands, so they must not cover an unconfined one.
	if kind != agent.KindExecute || !state.Setup.NoSandbox {
		vaultGrants, err := c.manager.ListVaultGrants()
		logError("read the vault's grants", err) // the list in the window shows the error
		grants = append(grants, vaultGrants...)
	}
	return slices.DeleteFunc(grants, c.isUnusableGrant)
}

// isUnusableGrant reports whether grant names an outside directory that may not be read, as the disk is now.
func (c *Conversation) isUnusableGrant(grant events.Grant) bool {
	if grant.Kind != events.GrantRead {
		return false
	}
	resolved, err := c.manager.resolveReadableDirectory(c.ctx, grant.Value)
	return err != nil || resolved != grant.Value
}

// listReadableDirectories returns the outside directories that grants open.
func listReadableDirectories(grants []events.Grant) (directories []string) {
	for _, grant := range grants {
		if grant.Kind == events.GrantRead {
			directories = append(directories, grant.Value)
		}
	}
	slices.Sort(directories)
	return slices.Compact(directories)
}

// ResolveGrant parses text, as the flag --allow takes it, and checks that its directory may be granted.
func (m *Manager) ResolveGrant(ctx context.Context, text string) (events.Grant, error) {
	grant, err := permission.ParseGrant(text)
	switch {
	case err != nil:
	case grant.Kind == events.GrantRead:
		grant.Value, err = m.resolveReadableDirectory(ctx, grant.Value)
	case grant.Kind == events.GrantEdit:
		grant.Value, err = m.vault.Locate(grant.Value)
		if err == nil && grant.Value == "" {
			err = errors.New("name a folder in the vault; for the whole vault, use the mode edit")
		}
	}
	return grant, err
}
