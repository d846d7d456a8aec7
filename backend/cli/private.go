package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"sidenote/backend/access"
	"sidenote/backend/vault"
	"sidenote/backend/workspace"
)

type privateCommand struct {
	List   privateListCommand   `cmd:"" default:"1" help:"List the private paths. This is the default."`
	Add    privateAddCommand    `cmd:"" help:"Hide notes or folders from every model."`
	Remove privateRemoveCommand `cmd:"" help:"Let models see notes or folders again."`
}

type privateListCommand struct{}

func (*privateListCommand) Run(ctx context.Context, inv *invocation) error {
	return inv.withWorkspace(workspace.Options{}, func(w *workspace.Workspace) error {
		return inv.printPrivatePaths(ctx, w.Vault)
	})
}

type privateAddCommand struct {
	Paths []string `arg:"" name:"path" help:"A note, another file or a folder, from the top of the vault."`
}

func (cmd *privateAddCommand) Run(ctx context.Context, inv *invocation) error {
	return inv.withWorkspace(workspace.Options{}, func(w *workspace.Workspace) error {
		var errs []error
		for _, path := range cmd.Paths {
			errs = append(errs, w.Vault.PrivateList().AddPath(path))
		}
		if slices.Contains(errs, nil) {
			fmt.Fprintln(inv.Stderr, "Not covered: hard links, copies, and what earlier conversations have read.")
		}
		return errors.Join(append(errs, inv.printPrivatePaths(ctx, w.Vault))...)
	})
}

type privateRemoveCommand struct {
	Paths []string `arg:"" name:"path" help:"A path of the list."`
}

func (cmd *privateRemoveCommand) Run(ctx context.Context, inv *invocation) error {
	return inv.withWorkspace(workspace.Options{}, func(w *workspace.Workspace) error {
		var errs []error
		for _, path := range cmd.Paths {
			errs = append(errs, w.Vault.PrivateList().RemovePath(ctx, path))
		}
		return errors.Join(append(errs, inv.printPrivatePaths(ctx, w.Vault))...)
	})
}

// printPrivatePaths prints the list to stdout, and a warning for each missing path to stderr.
func (inv *invocation) printPrivatePaths(ctx context.Context, v *vault.Vault) error {
	listed, err := v.PrivateList().ListPaths(ctx)
	if err != nil {
		return err
	}
	var result struct {
		Paths   []string `json:"paths"`
		Missing []string `json:"missing,omitempty"`
	}
	result.Paths = []string{}
	var lines strings.Builder
	for _, item := range listed {
		result.Paths = append(result.Paths, item.Path)
		fmt.Fprintln(&lines, sanitizeText(item.Path))
		if item.IsMissing {
			result.Missing = append(result.Missing, item.Path)
			fmt.Fprintf(inv.Stderr, "%q is gone. If it was renamed, add its new name; otherwise remove it.\n",
				item.Path)
		}
	}
	if inv.JSON {
		return inv.printJSON(result)
	}
	_, err = io.WriteString(inv.Stdout, lines.String())
	return err
}

// confirmPrivateAttachment asks on the terminal whether the private file at path may be sent, and fails unless it may.
func (inv *invocation) confirmPrivateAttachment(ctx context.Context, path string) error {
	if !inv.isInteractive() {
		return fmt.Errorf("%w; pass --allow-private to send it", access.ErrPrivate)
	}
	terminal := terminalApprover{input: bufio.NewReader(inv.Stdin), output: inv.Stderr}
	answer, err := terminal.promptForLine(ctx, path+" is private. Send it to the model anyway? [y/N] ")
	if answer = strings.ToLower(answer); answer == "y" || answer == "yes" {
		return nil
	}
	return cmp.Or(err, access.ErrPrivate)
}
