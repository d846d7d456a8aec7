package events

import (
	"errors"
	"fmt"
	"slices"
)

type phase int

const (
	betweenTurns phase = iota
	running
	afterResult
	afterChanges
)

// Order is the state machine that validates the sequence of a conversation's events.
// The zero value is between two turns.
type Order struct {
	phase        phase
	pendingCalls []string // the IDs of calls without a ToolDone
	pendingAsks  []string // the IDs of asks without an Answer
}

// Add advances o by one event. If body is out of order, it returns an error and leaves o unchanged.
func (o *Order) Add(body Body) error {
	switch body.(type) {
	case nil, Notice, Undone, Renamed, Allowed, Forked:
		return nil
	case Prompt:
		return o.changePhase(body, betweenTurns, betweenTurns, running)
	case Result:
		return o.changePhase(body, running, running, afterResult)
	case Changes:
		return o.changePhase(body, running, afterResult, afterChanges)
	case Done:
		return o.changePhase(body, running, afterChanges, betweenTurns)
	}
	if o.phase != running {
		return fmt.Errorf("%s outside a running turn", body.storedType())
	}
	switch b := body.(type) {
	case ToolStart:
		return addPendingID(&o.pendingCalls, b.ID)
	case ToolInput:
		if !slices.Contains(o.pendingCalls, b.ID) {
			return fmt.Errorf("input for %q, which is not open", b.ID)
		}
	case ToolDone:
		return removePendingID(&o.pendingCalls, b.ID)
	case Ask:
		return addPendingID(&o.pendingAsks, b.ID)
	case Answer:
		return removePendingID(&o.pendingAsks, b.ID)
	}
	return nil
}

func (o *Order) changePhase(body Body, earliest, latest, next phase) error {
	if o.phase < earliest || o.phase > latest {
		return fmt.Errorf("%s out of order", body.storedType())
	}
	if pending := slices.Concat(o.pendingAsks, o.pendingCalls); len(pending) > 0 {
		return fmt.Errorf("%s while %q are open", body.storedType(), pending)
	}
	o.phase = next
	return nil
}

func addPendingID(pending *[]string, id string) error {
	if slices.Contains(*pending, id) {
		return fmt.Errorf("%q is already open", id)
	}
	*pending = append(*pending, id)
	return nil
}

func removePendingID(pending *[]string, id string) error {
	i := slices.Index(*pending, id)
	if i < 0 {
		return fmt.Errorf("%q is not open", id)
	}
	*pending = slices.Delete(*pending, i, i+1)
	return nil
}

// InTurn reports whether a turn is open.
func (o *Order) InTurn() bool { return o.phase != betweenTurns }

// ListClosingEvents returns the events that close every pending Ask and tool call.
func (o *Order) ListClosingEvents() []Body {
	var closing []Body
	for _, id := range o.pendingAsks {
		closing = append(closing, Answer{ID: id, Choice: Deny})
	}
	for _, id := range o.pendingCalls {
		closing = append(closing, ToolDone{ID: id, Status: ToolCancelled})
	}
	return closing
}

// ValidateSequence returns the first error in the order or the numbering of events, which are whole turns.
func ValidateSequence(events []Event) error {
	var order Order
	for i, e := range events {
		if err := order.Add(e.Body); err != nil {
			return fmt.Errorf("event %d: %w", e.Seq, err)
		}
		if i == 0 {
			continue
		}
		seq := events[i-1].Seq + 1
		turn := events[i-1].Turn
		if _, isPrompt := e.Body.(Prompt); isPrompt {
			turn++
		}
		if e.Seq != seq || e.Turn != turn {
			return fmt.Errorf("found event %d of turn %d, expected event %d of turn %d", e.Seq, e.Turn, seq, turn)
		}
	}
	if order.InTurn() {
		return errors.New("the last turn has no Done")
	}
	return nil
}
