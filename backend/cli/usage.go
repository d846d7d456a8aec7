package cli

import (
	"context"
	"fmt"
	"text/tabwriter"

	"sidenote/backend/workspace"
)

type usageCommand struct{}

func (usageCommand) Run(ctx context.Context, inv *invocation) error {
	inv.fallBackToPlaceholderVault()
	return inv.withWorkspace(workspace.Options{}, func(w *workspace.Workspace) error {
		report, err := w.GetUsage(ctx)
		if err != nil {
			return err
		}
		if inv.JSON {
			return inv.printJSON(report)
		}
		table := tabwriter.NewWriter(inv.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "Day\tModel\tTurns\tInput\tOutput\tCache read\tCache write\tNominal cost")
		for _, row := range append(report.Days, workspace.DayUsage{Day: "Total", Amount: report.Total}) {
			cost := "-"
			if row.CostUSD != nil {
				cost = fmt.Sprintf("$%.4f", *row.CostUSD)
			}
			fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%d\t%d\t%s\n",
				row.Day, sanitizeText(row.Model), row.Turns, row.InputTokens, row.OutputTokens,
				row.CacheReadTokens, row.CacheWriteTokens, cost)
		}
		fmt.Fprintln(table, "\nCosts are nominal, at list prices. They are not a bill.")
		if report.Total.Unpriced > 0 {
			fmt.Fprintf(table, "Turns left out of the cost, since their model's price is unknown: %d.\n",
				report.Total.Unpriced)
		}
		return table.Flush()
	})
}
