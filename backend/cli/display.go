package cli

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"sidenote/backend/events"
)

// newEventPrinter returns a function that prints one event, as JSON with --json and otherwise as text.
func (inv *invocation) newEventPrinter() func(events.Event) error {
	if inv.JSON {
		return func(event events.Event) error { return inv.printJSON(event) }
	}
	printer := &textPrinter{answerOutput: inv.Stdout, statusOutput: inv.Stderr, streaming: isTerminal(inv.Stdout)}
	return printer.printEvent
}

// textPrinter writes the model's answer to answerOutput, and tool calls, notices and changes to statusOutput.
type textPrinter struct {
	answerOutput, statusOutput io.Writer
	// streaming prints each text delta. A file or a pipe cannot handle a Retract, so it gets only the final text.
	streaming bool

	turnEvents []events.Event
	blockID    string
	midLine    bool
}

func (p *textPrinter) printEvent(event events.Event) error {
	p.turnEvents = append(p.turnEvents, event)
	switch body := event.Body.(type) {
	case events.TextDelta:
		if p.streaming && body.Parent == "" {
			if body.Block != p.blockID {
				p.endLine()
			}
			p.blockID = body.Block
			p.midLine = !strings.HasSuffix(body.Text, "\n")
			_, err := io.WriteString(p.answerOutput, sanitizeText(body.Text))
			return err
		}
	case events.Retract:
		if p.streaming {
			p.printStatus("The connection broke, so that text is withdrawn.")
		}
	case events.ToolInput:
		p.printStatus("· %s", body.Title)
	case events.ToolDone:
		if body.Status == events.ToolError {
			p.printStatus("  Failed: %s", events.FormatHeadline(body.Output))
		}
	case events.Notice:
		p.printStatus("%s", body.Text)
	case events.Changes:
		p.printChanges(body)
	case events.Done:
		return p.finishTurn(body)
	}
	return nil
}

func (p *textPrinter) printChanges(changes events.Changes) {
	for _, file := range changes.Files {
		if file.From != "" {
			file.Path = file.From + " → " + file.Path
		}
		p.printStatus("%-8s %s (%s)", file.Op, file.Path, file.By)
	}
	if omittedCount := changes.Total - len(changes.Files); omittedCount > 0 {
		p.printStatus("… and %d more", omittedCount)
	}
	for _, link := range changes.BrokenLinks {
		p.printStatus("broken   the link to %s in %s", link.Target, link.Path)
	}
}

func (p *textPrinter) finishTurn(done events.Done) (err error) {
	p.endLine()
	for _, turn := range events.GroupExchanges(p.turnEvents) {
		if !p.streaming && turn.Answer != "" {
			_, err = fmt.Fprintln(p.answerOutput, sanitizeText(strings.TrimSuffix(turn.Answer, "\n")))
		}
	}
	p.turnEvents = nil
	switch done.Reason {
	case events.Cancelled:
		p.printStatus("Stopped.")
	case events.Interrupted:
		p.printStatus("Sidenote ended during this turn.")
	}
	return err
}

func (p *textPrinter) endLine() {
	if p.midLine {
		fmt.Fprintln(p.answerOutput)
		p.midLine = false
	}
}

func (p *textPrinter) printStatus(format string, args ...any) {
	p.endLine()
	fmt.Fprintln(p.statusOutput, sanitizeText(fmt.Sprintf(format, args...)))
}

// sanitizeText replaces control characters, with which a note or a model could inject terminal escape sequences
// or hide part of a command.
func sanitizeText(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
