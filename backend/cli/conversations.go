package cli

import (
	"context"
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"sidenote/backend/events"
	"sidenote/backend/workspace"
)

type conversationsCommand struct {
	ID     string `arg:"" optional:"" help:"The conversation to print, or to act on."`
	Search string `xor:"action" placeholder:"WORDS" help:"List only those that hold every word."`
	Rename string `xor:"action" placeholder:"TITLE" help:"Give it a title."`
	Export bool   `xor:"action" help:"Save it as a note in the vault, and print the note's path."`
	Delete bool   `xor:"action" help:"Delete it. The notes stay as they are."`
}

func (cmd *conversationsCommand) Run(ctx context.Context, inv *invocation) error {
	if cmd.ID == "" && (cmd.Rename != "" || cmd.Export || cmd.Delete) {
		return usageError{errors.New("name the conversation by its id")}
	}
	return inv.withWorkspace(workspace.Options{}, func(w *workspace.Workspace) error {
		switch {
		case cmd.ID == "":
			return inv.listConversations(ctx, w, cmd.Search)
		case cmd.Rename != "":
			return w.Conversations.Rename(cmd.ID, cmd.Rename)
		case cmd.Delete:
			return w.Conversations.Delete(cmd.ID)
		case !cmd.Export:
			return inv.printConversation(w, cmd.ID)
		}
		path, err := w.Conversations.Export(ctx, cmd.ID)
		if err != nil {
			return err
		}
		if inv.JSON {
			return inv.printJSON(map[string]string{"path": path})
		}
		_, err = fmt.Fprintln(inv.Stdout, sanitizeText(path))
		return err
	})
}

func (inv *invocation) listConversations(ctx context.Context, w *workspace.Workspace, query string) error {
	summaries, err := w.Conversations.List(ctx, query)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(inv.Stdout, 0, 0, 2, ' ', 0)
	for _, summary := range summaries {
		if !inv.JSON {
			date := summary.Updated.Local().Format(time.DateOnly)
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", summary.ID, date, summary.Kind, sanitizeText(summary.Title))
		} else if err := inv.printJSON(summary); err != nil {
			return err
		}
	}
	return table.Flush()
}

func (inv *invocation) printConversation(w *workspace.Workspace, id string) error {
	storedEvents, err := w.Conversations.ReadEvents(id)
	if err != nil {
		return err
	}
	printer := &textPrinter{answerOutput: inv.Stdout, statusOutput: inv.Stdout}
	printEvent := printer.printEvent
	if inv.JSON {
		printEvent = inv.newEventPrinter()
	}
	for _, event := range storedEvents {
		if prompt, ok := event.Body.(events.Prompt); ok && !inv.JSON {
			printer.printStatus("\n> %s\n", prompt.Text)
		}
		if err := printEvent(event); err != nil {
			return err
		}
		if done, ok := event.Body.(events.Done); ok && done.Error != nil && !inv.JSON {
			printer.printStatus("%s", done.Error.Message)
		}
	}
	return nil
}
