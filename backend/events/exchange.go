package events

import (
	"slices"
	"strings"
)

// Exchange is the prompt, the answer and the outcome of one turn.
type Exchange struct {
	Prompt Prompt
	Answer string // partial if the turn did not complete
	Done   Done
}

// GroupExchanges reduces consecutive events to one Exchange per turn.
func GroupExchanges(events []Event) []Exchange {
	var turns []Exchange
	var deltas []TextDelta
	for i, e := range events {
		prompt, isPrompt := e.Body.(Prompt)
		// A new turn number also starts a turn, because the line of its Prompt may be corrupt.
		if isPrompt || i > 0 && e.Turn > events[i-1].Turn {
			turns = append(turns, Exchange{Prompt: prompt})
			deltas = nil
		}
		if len(turns) == 0 {
			continue
		}
		turn := &turns[len(turns)-1]
		switch b := e.Body.(type) {
		case TextDelta:
			if b.Parent == "" {
				deltas = append(deltas, b)
			}
		case Retract:
			deltas = slices.DeleteFunc(deltas, func(d TextDelta) bool { return slices.Contains(b.Blocks, d.Block) })
		case Result:
			turn.Answer = b.Text
		case Done:
			turn.Done = b
			if turn.Answer == "" {
				turn.Answer = joinDeltas(deltas)
			}
		}
	}
	return turns
}

func joinDeltas(deltas []TextDelta) string {
	var text strings.Builder
	for i, d := range deltas {
		if i > 0 && d.Block != deltas[i-1].Block {
			text.WriteString("\n\n")
		}
		text.WriteString(d.Text)
	}
	return text.String()
}
