package chat

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"

	"sidenote/backend/events"
)

// The API rejects a history that breaks these rules, and would then reject every later turn.
func TestAnyLogGivesValidHistory(t *testing.T) {
	options := Options{Tools: openTools(t, t.TempDir())}
	var bodies []events.Body
	for _, id := range []string{"1", "2"} {
		bodies = append(bodies,
			events.Prompt{Text: "p"}, events.Notice{Code: refusedNoticeCode},
			events.TextDelta{Block: id, Text: "t"}, events.TextDelta{Text: " "}, events.Retract{Blocks: []string{id}},
			events.ToolStart{ID: id, Name: "get_note"}, events.ToolStart{ID: id, Name: "no such"},
			events.ToolInput{ID: id, Input: json.RawMessage("{}")},
			events.ToolInput{ID: id, Input: json.RawMessage("7")},
			events.ToolDone{ID: id, Status: events.ToolCancelled})
	}
	rapid.Check(t, func(t *rapid.T) {
		var log []events.Event
		for _, body := range rapid.SliceOfN(rapid.SampledFrom(bodies), 10, 60).Draw(t, "log") {
			log = append(log, events.Event{Body: body})
		}
		history := options.buildHistory(log, func(prompt events.Prompt) chatMessage {
			return chatMessage{Text: prompt.Text}
		})
		for i, message := range history {
			var next chatMessage
			if i+1 < len(history) {
				next = history[i+1]
			}
			switch {
			case isBlank(message.Text) && len(message.Calls) == 0, message.FromModel && (i == 0 || next.FromModel):
				t.Fatalf("message %d is empty or out of order: %+v", i, history)
			case message.FromModel && len(message.Calls) != len(next.Calls),
				!message.FromModel && message.Text != "" && !next.FromModel:
				t.Fatalf("message %d has no answer: %+v", i, history)
			}
			for _, call := range message.Calls {
				if call.Name != "get_note" || string(call.Input) != "{}" || call.Output == "" {
					t.Fatalf("message %d has the call %+v", i, call)
				}
			}
		}
	})
}
