package claudecli

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"sidenote/backend/events"
)

// readRecording returns the real CLI's output, without the fields that are not read, for a turn that has thinking,
// an interrupted stream, a retry, a subagent and a tool call.
func readRecording(t testing.TB) [][]byte {
	data, err := os.ReadFile("testdata/turn.ndjson")
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(bytes.Lines(data))
}

// decodeLines checks the invariants for any input: the events are in order and can be stored, and a retracted block
// receives no more text.
func decodeLines(t interface{ Fatalf(string, ...any) }, lines [][]byte) *decoder {
	var order events.Order
	if err := order.Add(events.Prompt{}); err != nil {
		t.Fatalf("open the turn: %v", err)
	}
	var retractedBlocks []string
	d := newDecoder("1", "login", func(body events.Body) {
		_, marshalErr := events.Event{Body: body}.MarshalJSON()
		if err := errors.Join(order.Add(body), marshalErr); err != nil {
			t.Fatalf("%+v: %v", body, err)
		}
		switch event := body.(type) {
		case events.Retract:
			retractedBlocks = append(retractedBlocks, event.Blocks...)
		case events.TextDelta:
			if slices.Contains(retractedBlocks, event.Block) {
				t.Fatalf("%+v after its retraction", event)
			}
		}
	})
	for _, data := range lines {
		if line := parseLine(data); line != nil {
			d.decodeLine(line)
		}
	}
	return d
}

func TestLinesInAnyOrderDecodeToOrderedEvents(t *testing.T) {
	lines := readRecording(t)
	if actual := decodeLines(t, lines).joinAnswer(); actual != "One two\n\nDone." {
		t.Errorf("the recording's answer is %q", actual)
	}
	rapid.Check(t, func(t *rapid.T) {
		mutated := slices.Clone(lines)
		for range rapid.IntRange(1, 20).Draw(t, "mutation count") {
			index := rapid.IntRange(0, len(mutated)-1).Draw(t, "index")
			mutated[index] = rapid.SampledFrom(lines).Draw(t, "line")
		}
		decodeLines(t, mutated)
	})
}

func FuzzDecoder(f *testing.F) {
	for chunk := range slices.Chunk(readRecording(f), 8) {
		f.Add(bytes.Join(chunk, nil))
	}
	f.Add([]byte(`{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1e10}}`))
	f.Fuzz(func(t *testing.T, data []byte) { decodeLines(t, slices.Collect(bytes.Lines(data))).joinAnswer() })
}
