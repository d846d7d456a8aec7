package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sidenote/backend/errcode"
	"sidenote/backend/index"
	"sidenote/backend/tools"
	"sidenote/backend/vault"
	"sidenote/backend/workspace"
)

type searchCommand struct {
	Limit    int      `default:"20" placeholder:"N" help:"Print at most this many notes."`
	Passages bool     `help:"Read the query as a question in plain words, and print each note's best passage."`
	Lines    bool     `help:"Print every matching line of each note, not only the best."`
	Order    string   `placeholder:"ORDER" help:"relevance (default), name[_desc], modified[_asc] or created[_asc]."`
	Excluded bool     `name:"include-excluded" help:"Also print the matches among the vault's excluded files."`
	Query    []string `arg:"" help:"Obsidian's syntax, such as: tag:idea \"a phrase\" /regex/. Put -- before a -word."`
}

func (cmd *searchCommand) Run(ctx context.Context, inv *invocation) error {
	if cmd.Limit < 1 {
		return usageError{errors.New("--limit must be 1 or more")}
	}
	if cmd.Passages {
		if cmd.Lines || cmd.Order != "" || cmd.Excluded {
			return usageError{errors.New("--passages cannot be combined with --lines, --order or --include-excluded")}
		}
		return inv.searchPassages(ctx, strings.Join(cmd.Query, " "), cmd.Limit)
	}
	request := vault.SearchRequest{
		Query:           strings.Join(cmd.Query, " "),
		Order:           index.Order(cmd.Order),
		Limit:           cmd.Limit,
		IncludeExcluded: cmd.Excluded,
	}
	if cmd.Lines {
		request.MaxLines = math.MaxInt32 - 1
	} else if inv.JSON {
		request.MaxLines = tools.MaxLinesPerHit
	}
	return inv.withWorkspace(workspace.Options{}, func(w *workspace.Workspace) error {
		results, err := w.Vault.SearchWithoutIndex(ctx, request)
		switch {
		case errcode.Get(err) == index.CodeInvalidQuery:
			return usageError{err}
		case err != nil:
			return err
		case inv.JSON && cmd.Lines:
			return inv.printJSON(tools.NewSearchResult(results, 0))
		case inv.JSON:
			return inv.printJSON(tools.LimitLines(tools.NewSearchResult(results, 0)))
		}
		if err := inv.printHits(results.Hits); err != nil {
			return err
		}
		for _, remark := range cmd.listRemarks(results) {
			fmt.Fprintln(inv.Stderr, sanitizeText(remark))
		}
		return nil
	})
}

// printHits prints the lines of each hit, or else its snippet, or only the path of an attachment.
func (inv *invocation) printHits(hits []vault.Hit) error {
	for _, hit := range hits {
		lines := hit.Lines
		if len(lines) == 0 {
			lines = []index.Line{{Number: hit.Line, Text: hit.Snippet}}
		}
		for _, line := range lines {
			output := hit.Path
			if line.Number > 0 {
				output += fmt.Sprintf(":%d: %s", line.Number, line.Text)
			}
			if _, err := fmt.Fprintln(inv.Stdout, sanitizeText(output)); err != nil {
				return err
			}
		}
	}
	return nil
}

// listRemarks returns the lines for stderr: what was not searched or not printed.
func (cmd *searchCommand) listRemarks(results vault.Results) (remarks []string) {
	addRemark := func(format string, arguments ...any) { remarks = append(remarks, fmt.Sprintf(format, arguments...)) }
	for _, hit := range results.Hits {
		if hit.Problem != "" && !slices.Contains(results.Unread, vault.Problem{Path: hit.Path, Problem: hit.Problem}) {
			addRemark("%s: %s", hit.Path, hit.Problem)
		}
	}
	for _, unread := range results.Unread {
		addRemark("%s was not fully searched: %s", unread.Path, unread.Problem)
	}
	if omittedCount := results.TotalUnread - len(results.Unread); omittedCount > 0 {
		addRemark("Nor were %d more.", omittedCount)
	}
	if results.Warning != "" {
		addRemark("Warning: %s.", results.Warning)
	}
	if results.Total == 0 {
		addRemark("No note matches.")
	} else if results.Total > len(results.Hits) {
		addRemark("%d of %d notes; --limit shows more.", len(results.Hits), results.Total)
	}
	if results.TotalExcluded > 0 && !cmd.Excluded {
		addRemark("%d more in the vault's excluded files; --include-excluded shows them.", results.TotalExcluded)
	}
	return remarks
}
