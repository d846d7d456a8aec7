package cli

import (
	"context"
	"fmt"
	"strings"

	"sidenote/backend/index"
	"sidenote/backend/tools"
	"sidenote/backend/workspace"
)

// searchPassages runs `search --passages`. Term rarity needs every note, so it builds the index.
func (inv *invocation) searchPassages(ctx context.Context, question string, limit int) error {
	if _, err := index.ParseQuestion(question); err != nil {
		return usageError{err}
	}
	return inv.withWorkspace(workspace.Options{}, func(w *workspace.Workspace) error {
		hits, err := w.Vault.NewView(nil).SearchPassages(ctx, question, limit)
		if err != nil {
			return err
		}
		if inv.JSON {
			return inv.printJSON(tools.PassagesResult{Hits: hits})
		}
		if len(hits) == 0 {
			fmt.Fprintln(inv.Stderr, "No note has any word of the question.")
		}
		for _, hit := range hits {
			header := strings.TrimSpace(fmt.Sprintf("%s:%d: %s", hit.Path, hit.Line, hit.Heading))
			text := header + "\n    " + strings.ReplaceAll(hit.Passage, "\n", "\n    ") + "\n"
			if _, err := fmt.Fprintln(inv.Stdout, sanitizeText(text)); err != nil {
				return err
			}
		}
		return nil
	})
}
