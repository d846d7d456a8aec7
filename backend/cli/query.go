package cli

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

	"sidenote/backend/note"
	"sidenote/backend/vault"
	"sidenote/backend/view"
	"sidenote/backend/workspace"
)

type queryCommand struct {
	View  string `placeholder:"NAME" help:"The view to evaluate. Default: the first."`
	This  string `placeholder:"PATH" help:"The note that the view is embedded in. Default: FILE."`
	Limit *int   `placeholder:"N" help:"Print at most this many rows. Default: all."`
	CSV   bool   `name:"csv" help:"Print CSV."`
	File  string `arg:"" help:"A .base file or a view of Tolaria, from the vault's root; - reads a Base from stdin."`
}

func (cmd *queryCommand) Run(ctx context.Context, inv *invocation) error {
	query := vault.Query{Path: cmd.File, View: cmd.View, This: cmd.This, Limit: math.MaxInt}
	if cmd.Limit != nil {
		query.Limit = *cmd.Limit
	}
	switch {
	case query.Limit < 1:
		return usageError{errors.New("--limit must be 1 or more")}
	case cmd.CSV && inv.JSON:
		return usageError{errors.New("--csv and --json cannot be used together")}
	case cmd.File == "":
		return usageError{errors.New("FILE is empty; name a .base file, or give - to read one from stdin")}
	case cmd.File == "-":
		text, err := inv.readBase(ctx)
		if err != nil {
			return err
		}
		query.Path = ""
		query.YAML = text
	}
	return inv.withWorkspace(workspace.Options{}, func(w *workspace.Workspace) error {
		table, err := w.Vault.NewView(nil).RunQuery(ctx, query)
		switch {
		case err != nil:
			return err
		case inv.JSON:
			return inv.printJSON(table)
		}
		defer inv.printTableNotices(table)
		if cmd.CSV {
			return inv.printCSV(table)
		}
		return inv.printAlignedTable(table)
	})
}

func (inv *invocation) readBase(ctx context.Context) (string, error) {
	data, err := readWithContext(ctx, func() ([]byte, error) {
		return io.ReadAll(io.LimitReader(inv.Stdin, view.MaxFileBytes+1))
	})
	if err != nil {
		return "", err
	}
	text, _, _ := note.Decode(data) // as for a file, bytes that are not UTF-8 are decoded as well as possible
	if strings.TrimSpace(text) == "" {
		return "", usageError{errors.New("stdin is empty; give the YAML of a Base")}
	}
	return text, nil
}

func (inv *invocation) printTableNotices(table view.Table) {
	for _, warning := range table.Warnings {
		fmt.Fprintln(inv.Stderr, sanitizeText(warning))
	}
	if table.Total == 0 {
		fmt.Fprintln(inv.Stderr, "No file matches.")
	} else if table.Total > len(table.Rows) {
		fmt.Fprintf(inv.Stderr, "%d of %d rows; --limit shows more.\n", len(table.Rows), table.Total)
	}
}

// formatRecord returns format of each of values, in the order of the columns.
func formatRecord(table view.Table, values map[string]any, format func(any) string) []string {
	record := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		record[i] = format(values[column.ID])
	}
	return record
}

func getColumnNames(table view.Table) map[string]any {
	names := map[string]any{}
	for _, column := range table.Columns {
		names[column.ID] = column.Name
	}
	return names
}

func (inv *invocation) printCSV(table view.Table) error {
	format := formatCSVField
	if isTerminal(inv.Stdout) {
		format = func(value any) string { return sanitizeText(formatCSVField(value)) }
	}
	records := [][]string{formatRecord(table, getColumnNames(table), format)}
	for _, row := range table.Rows {
		records = append(records, formatRecord(table, row.Values, format))
	}
	return csv.NewWriter(inv.Stdout).WriteAll(records)
}

// formatCSVField puts an apostrophe before text that a spreadsheet would run as a formula.
func formatCSVField(value any) string {
	text := view.FormatJSONValue(value)
	_, isNumber := value.(float64)
	if !isNumber && strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}

func formatTableField(value any) string {
	return strings.Join(strings.Fields(sanitizeText(view.FormatJSONValue(value))), " ")
}

// printAlignedTable prints a header and the rows. The first column is the group, if the view has groups.
func (inv *invocation) printAlignedTable(table view.Table) error {
	var aligned strings.Builder
	writer := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	printRecord := func(group any, values map[string]any) {
		if table.Groups != nil {
			fmt.Fprint(writer, formatTableField(group), "\t")
		}
		fmt.Fprintln(writer, strings.Join(formatRecord(table, values, formatTableField), "\t"))
	}
	printRecord("group", getColumnNames(table))
	for _, row := range table.Rows {
		printRecord(row.Group, row.Values)
	}
	summaries := map[string]any{}
	for _, column := range table.Columns {
		if column.Summary != "" {
			summaries[column.ID] = column.Summary + ": " + view.FormatJSONValue(table.Summaries[column.ID])
		}
	}
	if len(summaries) > 0 {
		printRecord(nil, summaries)
	}
	if err := writer.Flush(); err != nil {
		return err
	}
	var trimmed strings.Builder
	for line := range strings.Lines(aligned.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	_, err := io.WriteString(inv.Stdout, trimmed.String())
	return err
}
