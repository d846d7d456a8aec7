package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sidenote/backend/events"
	"sidenote/backend/workspace"
)

type grantsCommand struct {
	Action string `arg:"" optional:"" enum:"list,add,remove" default:"list" help:"list, add or remove."`
	Grant  string `arg:"" optional:"" help:"As --allow takes it, such as \"command:wc -l\" or read:FOLDER."`
}

// Run applies the action, and prints the vault's grants.
func (cmd *grantsCommand) Run(ctx context.Context, inv *invocation) error {
	if (cmd.Action == "list") != (cmd.Grant == "") {
		return usageError{errors.New("add and remove take one grant, and list takes none")}
	}
	return inv.withWorkspace(workspace.Options{}, func(w *workspace.Workspace) error {
		if cmd.Action != "list" {
			if err := cmd.changeGrant(ctx, w); err != nil {
				return err
			}
		}
		grants, err := w.Conversations.ListVaultGrants()
		if err != nil {
			return err
		}
		if inv.JSON {
			return inv.printJSON(map[string][]events.Grant{"grants": append([]events.Grant{}, grants...)})
		}
		for _, grant := range grants {
			if _, err := fmt.Fprintln(inv.Stdout, sanitizeText(grant.String())); err != nil {
				return err
			}
		}
		return nil
	})
}

func (cmd *grantsCommand) changeGrant(ctx context.Context, w *workspace.Workspace) error {
	grant, resolveErr := resolveGrant(ctx, w, cmd.Grant)
	if cmd.Action == "add" {
		if resolveErr != nil {
			return resolveErr
		}
		return w.Conversations.SetVaultGrants(true, grant)
	}
	grants, err := w.Conversations.ListVaultGrants()
	if err != nil {
		return err
	}
	// A grant whose directory is gone no longer resolves, and matches only as it is listed.
	grants = slices.DeleteFunc(grants, func(stored events.Grant) bool {
		return stored.String() != cmd.Grant && (resolveErr != nil || stored != grant)
	})
	if len(grants) == 0 {
		return fmt.Errorf("this vault has no grant %q; `sidenote grants` lists them", cmd.Grant)
	}
	return w.Conversations.SetVaultGrants(false, grants...)
}

// resolveGrant returns the grant that text describes, or a usageError.
func resolveGrant(ctx context.Context, w *workspace.Workspace, text string) (events.Grant, error) {
	grant, err := w.Conversations.ResolveGrant(ctx, text)
	if err == nil && grant.Kind == events.GrantTool {
		err = workspace.CheckToolName(text)
	}
	if err != nil {
		return grant, usageError{err}
	}
	return grant, nil
}

// resolveAllowFlags returns the normalized grants of the flags --allow. Only a list of tools is split at its commas.
func resolveAllowFlags(ctx context.Context, w *workspace.Workspace, flags []string) ([]string, error) {
	var grants []string
	for _, flag := range flags {
		texts := []string{flag}
		if !strings.Contains(flag, ":") {
			texts = strings.Split(flag, ",")
		}
		for _, text := range texts {
			grant, err := resolveGrant(ctx, w, text)
			if err != nil {
				return nil, err
			}
			grants = append(grants, grant.String())
		}
	}
	return grants, nil
}
