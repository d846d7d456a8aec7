package conversation

import (
	"context"
	"math"

	"sidenote/backend/events"
)

// turnsPerPage is how many turns the window loads at a time.
const turnsPerPage = 10

// Page is the events between two positions in a conversation's log, prepared for display.
type Page struct {
	Events []events.Event `json:"events,omitempty"`
	// Calls holds, by call ID, the details of each call that has an event in Events.
	Calls map[string]CallView `json:"calls,omitempty"`
	From  int                 `json:"from"`
	To    int                 `json:"to"`
}

// ReadPageBefore returns the last turnsPerPage turns before position, or before the end if position is negative.
func (c *Conversation) ReadPageBefore(position int) (Page, error) {
	if position < 0 {
		position, _, _ = c.log.State()
	}
	return c.readPage(c.log.FindTurnsStart(position, turnsPerPage), position)
}

// WaitForPageAfter waits for events past position, and returns them.
func (c *Conversation) WaitForPageAfter(ctx context.Context, position int) (Page, error) {
	if err := c.log.Wait(ctx, position); err != nil {
		return Page{}, err
	}
	return c.readPage(position, math.MaxInt)
}

func (c *Conversation) readPage(from, to int) (Page, error) {
	pageEvents, err := c.log.Read(from, to)
	page := Page{Events: pageEvents, Calls: map[string]CallView{}, From: from, To: from + len(pageEvents)}
	calls := callIndex{log: c.log, names: map[string]string{}, inputs: map[string]events.ToolInput{}}
	for i, event := range pageEvents {
		switch body := event.Body.(type) {
		case events.Prompt:
			for j := range body.Context {
				body.Context[j].Data = nil // megabytes that the transcript does not show
			}
		case events.ToolStart:
			calls.names[body.ID] = body.Name
			page.Calls[body.ID] = CallView{Label: newPendingCallLabel(body.Name)}
		case events.ToolInput:
			calls.inputs[body.ID] = body
			call := c.parseToolCall(calls.findName(body.ID, event.Turn), body.Input)
			page.Calls[body.ID] = newCallView(call, body)
			if body.Kind == "" { // the log predates the fields kind and diff
				description := describeCall(c.manager.vault, call)
				body.Kind = description.Kind
				body.Diff = description.Diff
				pageEvents[i].Body = body
			}
		case events.ToolDone:
			name := calls.findName(body.ID, event.Turn)
			page.Calls[body.ID] = c.newFinishedCallView(name, calls.findInput(body.ID, event.Turn), body)
		}
	}
	return page, err
}

// callIndex finds the earlier events of a call: in the page that is being read, or else in the log.
type callIndex struct {
	log    *events.Log
	names  map[string]string           // by call ID
	inputs map[string]events.ToolInput // by call ID
}

func (x callIndex) findName(callID string, turnNumber int) string {
	if name, found := x.names[callID]; found {
		return name
	}
	return findInTurn(x.log, turnNumber, func(start events.ToolStart) bool { return start.ID == callID }).Name
}

func (x callIndex) findInput(callID string, turnNumber int) events.ToolInput {
	if input, found := x.inputs[callID]; found {
		return input
	}
	return findInTurn(x.log, turnNumber, func(input events.ToolInput) bool { return input.ID == callID })
}

// findInTurn returns the last event of the turn turnNumber that matches, or the zero value.
func findInTurn[B events.Body](log *events.Log, turnNumber int, matches func(B) bool) (zero B) {
	for header, body := range events.Backward[B](log) {
		if header.Turn < turnNumber {
			break
		}
		if header.Turn == turnNumber && matches(body) {
			return body
		}
	}
	return zero
}
