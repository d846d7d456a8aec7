package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"sidenote/backend/settings"
)

type identifyCommand struct {
	Key string `arg:"" optional:"" help:"The key of the known vault that this directory is, or \"new\"."`
}

// Run records the answer in Key, if there is one, and prints the vault's data directory.
func (cmd *identifyCommand) Run(_ context.Context, inv *invocation) error {
	directory := cmp.Or(inv.Vault, ".")
	if cmd.Key != "" {
		if err := settings.ResolveAmbiguity(directory, cmd.Key); err != nil {
			return err
		}
	}
	dataDir, err := settings.EnsureVaultDataDir(directory)
	if ambiguity, found := errors.AsType[*settings.AmbiguousVaultError](err); found && inv.JSON {
		return errors.Join(inv.printJSON(ambiguity), explainAmbiguity(err))
	}
	if err != nil {
		return explainAmbiguity(err)
	}
	if inv.JSON {
		return inv.printJSON(map[string]string{"data_directory": dataDir})
	}
	_, err = fmt.Fprintln(inv.Stdout, sanitizeText(dataDir))
	return err
}

// explainAmbiguity adds to an *AmbiguousVaultError the commands that resolve it. It returns other errors unchanged.
func explainAmbiguity(err error) error {
	ambiguity, found := errors.AsType[*settings.AmbiguousVaultError](err)
	if !found {
		return err
	}
	var choices strings.Builder
	for _, candidate := range ambiguity.Candidates {
		fmt.Fprintf(&choices,
			"\n  sidenote identify %s  if it is the vault last used on %s at %s (%d of %d sampled files match)",
			candidate.Key, candidate.LastUsed.Format(time.DateOnly), cmp.Or(candidate.Root, "an unrecorded path"),
			candidate.IdenticalCount, candidate.SampleCount)
	}
	return fmt.Errorf("%w. Open it in the window, or run one of these in that directory:%s\n"+
		"  sidenote identify %s  if it is a different vault", err, choices.String(), settings.NewVaultKey)
}
