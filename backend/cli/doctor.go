package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"sidenote/backend/doctor"
	"sidenote/backend/vault"
	"sidenote/backend/workspace"
)

type doctorCommand struct {
	Model []string `placeholder:"RECIPE:MODEL" help:"Send this model a tiny request. May be repeated. Default: the chat model."`
}

func (cmd *doctorCommand) Run(ctx context.Context, inv *invocation) error {
	for _, name := range cmd.Model {
		if err := workspace.ValidateChatModel(name); err != nil {
			return usageError{err}
		}
	}
	var v *vault.Vault
	w, openErr := inv.openWorkspace(workspace.Options{})
	if openErr == nil {
		defer w.Close()
		v = w.Vault
	}
	checkup := workspace.RunStandaloneChecks(ctx, v, openErr, cmd.Model)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err := inv.printCheckup(checkup); err != nil || checkup.OK {
		return err
	}
	return errors.New("the set-up has a fault")
}

func (inv *invocation) printCheckup(checkup doctor.CheckReport) error {
	if inv.JSON {
		return inv.printJSON(checkup)
	}
	table := tabwriter.NewWriter(inv.Stdout, 0, 0, 2, ' ', 0)
	for _, check := range checkup.Checks {
		detail := strings.ReplaceAll(sanitizeText(check.Detail), "\n", "\n\t\t")
		fmt.Fprintf(table, "%s\t%s\t%s\n", check.Status, sanitizeText(check.Name), detail)
	}
	return table.Flush()
}
