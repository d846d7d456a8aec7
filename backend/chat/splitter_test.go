package chat

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sidenote/backend/events"
)

func TestSplitReplyAndParseCalls(t *testing.T) {
	const call = `{"id":"x","name":"a","input":{}}`
	for _, test := range []struct{ reply, text, calls string }{
		{"1 < 2, and <use_ is no tag <use_tool", "1 < 2, and <use_ is no tag <use_tool", ""},
		{"Look.<use_tools>[" + call + "]</use_tools> Then.", "Look. Then.", "a{}"},
		{"<<use_tools>[" + call + `,{"id":7,"name":"b"}]</use_tools>`, "<", "a{} b{}"},
		{
			"\n<use_tools>\n```json\n[" + call + "]\n```\n</use_tools>\n<use_tools>" + call + "</use_tools>\n",
			"", "a{} a{}",
		},
		{`<use_tools>[{"name":"a","input":{"t":"\"</use_tools>"}}]</use_tools>`, "", `a{"t":"\"</use_tools>"}`},
		{"<use_tools>[" + call + "]", "", "a{}"},
		{"I call tools with `<use_tools>` blocks.", "I call tools with `<use_tools>` blocks.", ""},
		{"<use_tools>[]</use_tools>", "", ""},
		{"<use_tools>[{oops]</use_tools>after", "after", "rejected"},
		{`<use_tools>[{"name":"a}]</use_tools>`, "", "rejected"},
		{`<use_tools>[{"input":{}}]</use_tools>`, "", "rejected"},
	} {
		text, bodies := splitReply(test.reply)
		var calls []string
		for _, body := range bodies {
			for _, call := range parseCalls(body) {
				if call.Status != "" {
					calls = append(calls, "rejected")
				} else {
					calls = append(calls, call.Name+string(call.Input))
				}
			}
		}
		if actual := strings.Join(calls, " "); text != test.text || actual != test.calls {
			t.Errorf("%q gave the text %q and the calls %q, expected %q and %q",
				test.reply, text, actual, test.text, test.calls)
		}
	}
}

func TestBlockIsHiddenForAnyChunkingOrRetraction(t *testing.T) {
	textTokens := rapid.SampledFrom([]string{"a", "你", "<", "<use", "<b>", "\n", `"`, `\`, "[", " "})
	specialTokens := rapid.SampledFrom([]string{openTag, closeTag, `"`, `\`, "`", "é"})
	rapid.Check(t, func(t *rapid.T) {
		reply := "A"
		expected := "A"
		for range rapid.IntRange(0, 4).Draw(t, "blocks") {
			text := strings.Join(rapid.SliceOf(textTokens).Draw(t, "textTokens"), "")
			inputText := strings.Join(rapid.SliceOf(specialTokens).Draw(t, "input"), "")
			input := formatJSON(map[string]string{"text": inputText})
			reply += formatCalls([]toolCall{{Name: "a", Input: json.RawMessage(input)}}) + text
			expected += text
		}
		log := []events.Event{{Body: events.Prompt{}}}
		filter := blockFilter{emit: func(body events.Body) { log = append(log, events.Event{Body: body}) }}
		retractedLength := rapid.IntRange(0, len(reply)).Draw(t, "retracted length")
		if retractedLength > 0 {
			filter.handleEvent(events.TextDelta{Block: "retracted", Text: reply[:retractedLength]})
			filter.handleEvent(events.Retract{Blocks: []string{"retracted"}})
		}
		for remaining := reply; remaining != ""; {
			n := rapid.IntRange(1, len(remaining)).Draw(t, "chunk")
			filter.handleEvent(events.TextDelta{Block: "final", Text: remaining[:n]})
			remaining = remaining[n:]
		}
		filter.flush()
		actual := events.GroupExchanges(append(log, events.Event{Body: events.Done{}}))[0].Answer
		if actual != expected {
			t.Fatalf("%q was emitted as %q, expected %q", reply, actual, expected)
		}
	})
}

func FuzzBlocks(f *testing.F) {
	f.Add(`a<use_tools>[{"id":"1","name":"n","input":{"k":"</use_tools>"}}]</use_tools>b`, 5)
	f.Add("`<use_tools>`<use_tools>```json\n{\"name\":\"n\"}```", 1)
	callIDPattern := regexp.MustCompile(`^toolu_claude_cli_\d+_[a-z0-9]+$`)
	f.Fuzz(func(t *testing.T, reply string, chunkSize int) {
		text, bodies := splitReply(reply)
		var s splitter
		var chunkedText strings.Builder
		for chunk := range slices.Chunk([]byte(reply), max(1, chunkSize%64)) {
			chunkedText.WriteString(s.writeChunk(string(chunk)))
		}
		if actual := chunkedText.String() + s.flush(); actual != text || !slices.Equal(s.bodies, bodies) {
			t.Fatalf("chunked %q and %q, but whole %q and %q", actual, s.bodies, text, bodies)
		}
		if !strings.Contains(reply, openTag) && text != strings.TrimLeft(reply, " \r\n") {
			t.Fatalf("text with no block became %q", text)
		}
		var guard echoGuard
		sentText := guard.recordAndEscape(reply) + formatResults([]toolCall{{Status: events.ToolOK, Output: reply}})
		if _, echoed := splitReply(sentText); echoed != nil {
			t.Fatalf("an echo of what was sent holds the blocks %q", echoed)
		}
		for _, body := range bodies {
			calls := parseCalls(body)
			for _, call := range calls {
				if !callIDPattern.MatchString(call.ID) || call.Name == "" || !json.Valid(call.Input) {
					t.Fatalf("%q gave %+v", body, call)
				}
			}
			_, reparsed := splitReply(formatCalls(calls))
			if len(reparsed) != 1 || len(parseCalls(reparsed[0])) != len(calls) {
				t.Fatalf("%q does not survive formatCalls: %q", body, reparsed)
			}
		}
	})
}
