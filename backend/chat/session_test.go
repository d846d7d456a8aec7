package chat

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	"sidenote/backend/agent"
	"sidenote/backend/demo"
	"sidenote/backend/events"
)

func TestRefusedTurnIsNotSentAgain(t *testing.T) {
	for _, recipe := range recipes {
		t.Run(recipe.Name, func(t *testing.T) {
			f := newFixture(t, recipe)
			f.model.OnFunc("", func(request demo.Request) demo.Reply {
				switch {
				case !strings.Contains(request.Body, "Disallowed"):
					return demo.NewReply(demo.NewTextBlock("Fine."))
				case !strings.Contains(request.Body, "A.md"):
					return request.AdaptToolCalls(demo.NewReply(getNoteCall))
				}
				return demo.Reply{Blocks: []demo.Block{demo.NewTextBlock("Partial reply")}, StopReason: "refusal"}
			})
			f.sendPrompt("Earlier")
			if !strings.Contains(f.sendPrompt("Disallowed"), "A.md") {
				t.Fatal("the tool did not run")
			}
			body := f.sendPrompt("Later")
			isSent := func(text string) bool { return strings.Contains(body, text) }
			if !isSent("Earlier") || slices.ContainsFunc([]string{"Disallowed", "A.md", "Partial reply"}, isSent) {
				t.Errorf("sent %s", body)
			}
		})
	}
}

// Some releases of the CLI retry after a refusal. The retry is never an answer to the prompt.
func TestCompleteFailsAfterRefusal(t *testing.T) {
	for _, recipe := range recipes {
		t.Run(recipe.Name, func(t *testing.T) {
			f := newFixture(t, recipe)
			f.model.On("Disallowed", demo.Reply{Blocks: []demo.Block{demo.NewTextBlock("Fragment")}, StopReason: "refusal"})
			answer, err := NewProvider(f.dependencies).Complete(t.Context(), f.config.Model, "", "Disallowed")
			if err == nil || answer != "" {
				t.Errorf("Complete returned %q, %v; expected an error and no text", answer, err)
			}
		})
	}
}

func TestReadsRunConcurrentlyAndWritesInOrder(t *testing.T) {
	read := toolCall{Name: "get_note", Input: json.RawMessage(`{"path":"A"}`)}
	write := toolCall{Name: "append_to_note", Input: json.RawMessage(`{"path":"A.md","text":"new"}`)}
	calls := []toolCall{read, read, write, read}
	calls[0].ID = "concurrent"
	calls[1].ID = "concurrent"
	var barrier sync.WaitGroup
	barrier.Add(2)
	s := &session{options: Options{Tools: newFixture(t, Anthropic).config.Tools}}
	s.runCalls(t.Context(), calls, allowingHost{onAuthorize: func(call agent.ToolCall) {
		if call.ID == "concurrent" { // neither continues until the other has started
			barrier.Done()
			barrier.Wait()
		}
	}})
	for i, call := range calls {
		if call.Status != events.ToolOK || strings.Contains(call.Output, "new") != (i == 3) {
			t.Errorf("call %d: %+v", i, call)
		}
	}
}
