package events_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"sidenote/backend/errcode"
	"sidenote/backend/events"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newTurn(prompt, answer string) []events.Body {
	return []events.Body{
		events.Prompt{V: events.Version, Text: prompt, Kind: events.KindAgent},
		events.TextDelta{Block: "1", Text: answer},
		events.Result{Text: answer},
		events.Done{Reason: events.Completed},
	}
}

// writeLog writes bodies to a new log and returns its path.
func writeLog(t *testing.T, bodies ...events.Body) string {
	path := filepath.Join(t.TempDir(), "conversation"+events.Ext)
	log := events.Create(path)
	defer log.Close()
	for _, body := range bodies {
		if err := log.Append(body); err != nil {
			t.Fatal(err)
		}
	}
	return path
}

func rewriteFile(path string, transform func([]byte) []byte) {
	must(0, os.WriteFile(path, transform(must(os.ReadFile(path))), 0o600))
}

var textGenerator = rapid.OneOf(
	rapid.String(),
	rapid.SampledFrom([]string{`"type":"Prompt","v":9,`, "a\nb\u2028", `\"`, strings.Repeat("x", 70_000)}),
)

var bodyGenerator = rapid.Custom(func(t *rapid.T) events.Body {
	text := textGenerator.Draw(t, "text")
	id := rapid.SampledFrom([]string{"a", "b"}).Draw(t, "id")
	return rapid.SampledFrom(append(newTurn(text, text),
		events.ToolStart{ID: id}, events.ToolInput{ID: id, Input: must(json.Marshal(id))}, events.NewToolDone(id,
			events.ToolOK, text),
		events.Ask{ID: id}, events.Answer{ID: id}, events.Notice{Text: text},
		events.Changes{}, events.Renamed{Title: text},
	)).Draw(t, "body")
})

// interruptOpenTurn does what the next writer does after a crash.
func interruptOpenTurn(log *events.Log) {
	if _, _, inTurn := log.State(); inTurn {
		for _, body := range append(log.ListClosingEvents(), events.Done{Reason: events.Interrupted}) {
			must(0, log.Append(body))
		}
	}
}

func TestTruncatedLogKeepsCompleteLinesAndResumesInOrder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "conversation"+events.Ext)
	rapid.Check(t, func(t *rapid.T) {
		os.Remove(path)
		log := events.Create(path)
		var accepted []events.Body
		drawn := rapid.SliceOfN(bodyGenerator, 0, 60).Draw(t, "bodies")
		for _, body := range append(newTurn("first", "")[:1], drawn...) {
			if log.Append(body) == nil {
				accepted = append(accepted, body)
			}
		}
		log.Close()
		rewriteFile(path, func(data []byte) []byte {
			data = data[:rapid.IntRange(0, len(data)).Draw(t, "tear")]
			accepted = accepted[:bytes.Count(data, []byte("\n"))]
			return data
		})

		log = must(events.Open(path))
		defer log.Close()
		interruptOpenTurn(log)
		for _, body := range newTurn("next", "answer") {
			must(0, log.Append(body))
		}
		view := must(events.OpenReadOnly(path))
		defer view.Close()
		logged := must(view.Read(0, math.MaxInt))
		if err := events.ValidateSequence(logged); err != nil || logged[0].Seq != 1 || logged[0].Turn != 1 {
			t.Fatalf("%v in %+v", err, logged)
		}
		for i, body := range accepted {
			if diff := cmp.Diff(body, logged[i].Body); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}

func TestCorruptLineDoesNotAffectOtherLines(t *testing.T) {
	bodies := slices.Concat(newTurn("one", "1"), newTurn("two", "2"))
	for corruptIndex := range bodies {
		for _, prefixLength := range []int{0, 30} {
			path := writeLog(t, bodies...)
			rewriteFile(path, func(data []byte) []byte {
				lines := bytes.Split(data, []byte("\n"))
				lines[corruptIndex] = append(lines[corruptIndex][:prefixLength:prefixLength], "\x00\xff"...)
				return bytes.Join(lines, []byte("\n"))
			})
			log := must(events.Open(path))
			interruptOpenTurn(log)
			must(0, log.Append(bodies[0]))
			logged := must(log.Read(0, math.MaxInt))
			log.Close()
			for i, e := range logged {
				notice, _ := e.Body.(events.Notice)
				if e.Seq != i+1 || (notice.Code == "damaged_log") != (i == corruptIndex) {
					t.Errorf("with line %d damaged, line %d is %+v", corruptIndex+1, i+1, e)
				}
			}
			turns := events.GroupExchanges(logged)
			_, listed := events.Summarise(must(os.ReadFile(path)), nil)
			if logged[len(logged)-1].Turn != 3 || !listed || turns[0].Prompt.Text == "one" && turns[0].Answer != "1" {
				t.Errorf("with line %d damaged: %+v", corruptIndex+1, logged)
			}
		}
	}
}

func TestNewerLogIsRejectedAndNotModified(t *testing.T) {
	for _, prompt := range []string{
		`{"type":"Prompt","seq":5,"v":2,"text":"a"}`,
		`{"type":"Prompt","v":2}`,
		`{"seq": 5, "text": {}, "type": "Prompt", "v": 2}`,
	} {
		path := writeLog(t, newTurn("one", "1")...)
		rewriteFile(path, func(data []byte) []byte { return append(data, prompt+"\n{\"torn"...) })
		before := must(os.ReadFile(path))
		_, err := events.Open(path)
		if errcode.Get(err) != events.CodeLogTooNew || !strings.Contains(err.Error(), "newer") ||
			!bytes.Equal(before, must(os.ReadFile(path))) {
			t.Errorf("%s: %v", prompt, err)
		}
	}
}

func TestUnknownEventTypeKeepsItsHeader(t *testing.T) {
	const future = `{"type":"Hologram","conversation":"c","seq":5,"turn":1,"time":"2030-01-01T00:00:00Z"`
	path := writeLog(t, newTurn("one", "1")...)
	rewriteFile(path, func(data []byte) []byte { return append(data, future+`,"depth":3}`+"\r\n"...) })
	log := must(events.Open(path))
	defer log.Close()
	logged := must(log.Read(0, math.MaxInt))
	if line := must(json.Marshal(logged[4])); events.ValidateSequence(logged) != nil || string(line) != future+"}" {
		t.Errorf("read %s", line)
	}
}

func TestLogHasOneWriter(t *testing.T) {
	path := writeLog(t, newTurn("one", "1")...)
	first := must(events.Open(path))
	_, err := events.Open(path)
	if !errors.Is(err, events.ErrLocked) || !errors.Is(events.Remove(path), events.ErrLocked) {
		t.Errorf("a second writer actual %v", err)
	}
	must(events.OpenReadOnly(path)).Close()
	first.Close()
	must(0, events.Remove(path))
	if entries := must(os.ReadDir(filepath.Dir(path))); len(entries) > 0 {
		t.Errorf("left %v", entries)
	}
}

func TestEventsAreBufferedWhileWritesFail(t *testing.T) {
	blockingFile := filepath.Join(t.TempDir(), "directory")
	must(0, os.WriteFile(blockingFile, nil, 0o600))
	path := filepath.Join(blockingFile, "conversation"+events.Ext)
	log := events.Create(path)
	defer log.Close()
	for i, body := range newTurn("one", "1") {
		if i == 2 {
			must(0, os.Remove(blockingFile))
		}
		must(0, log.Append(body))
		if (log.Err() != nil) != (i < 2) || len(must(log.Read(0, math.MaxInt))) != i+1 {
			t.Errorf("event %d: %v", i+1, log.Err())
		}
	}
	if lines := bytes.Count(must(os.ReadFile(path)), []byte("\n")); lines != 4 {
		t.Errorf("%d lines reached the disk", lines)
	}
}

func TestWaitReturnsAtAppendCloseAndCancellation(t *testing.T) {
	path := filepath.Join(t.TempDir(), "conversation"+events.Ext)
	synctest.Test(t, func(t *testing.T) {
		log := events.Create(path)
		defer log.Close()
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		expectWakeup := func(ctx context.Context, position int, wake func(), expected error) {
			t.Helper()
			result := make(chan error, 1)
			go func() { result <- log.Wait(ctx, position) }()
			synctest.Wait()
			if len(result) > 0 {
				t.Fatalf("Wait(%d) returned early: %v", position, <-result)
			}
			wake()
			if err := <-result; !errors.Is(err, expected) {
				t.Errorf("Wait(%d) = %v, expected %v", position, err, expected)
			}
		}
		expectWakeup(ctx, 0, func() { must(0, log.Append(events.Prompt{})) }, nil)
		expectWakeup(ctx, 1, cancel, context.Canceled)
		expectWakeup(t.Context(), 1, func() { must(0, log.Close()) }, io.EOF)
	})
}

func TestOrderRejectsInvalidSequences(t *testing.T) {
	prompt, start := events.Prompt{}, events.ToolStart{ID: "a"}
	for _, bodies := range [][]events.Body{
		{events.TextDelta{}},
		{events.Done{}},
		{prompt, prompt},
		{prompt, events.Done{}, events.Done{}},
		{prompt, start, events.Done{}},
		{prompt, start, start},
		{prompt, events.ToolDone{ID: "a"}},
		{prompt, events.ToolInput{ID: "a"}},
		{prompt, events.Ask{ID: "a"}, events.Result{}},
		{prompt, events.Changes{}, events.Result{}},
		{prompt, events.Result{}, events.TextDelta{}},
	} {
		var order events.Order
		for i, body := range bodies {
			if err := order.Add(body); (err != nil) != (i == len(bodies)-1) {
				t.Errorf("event %d of %#v: %v", i+1, bodies, err)
			}
		}
	}
}

func TestSearchMatchesExactlyTheLogsThatContainTheWords(t *testing.T) {
	word := rapid.StringOfN(rapid.SampledFrom([]rune("aAniéÉİıkKK你\"\\<\u2028\n ")), 1, 12, -1)
	rapid.Check(t, func(t *rapid.T) {
		prompt, answer := word.Draw(t, "prompt"), word.Draw(t, "answer")
		query := []rune(word.Draw(t, "query"))
		var log []byte
		for _, body := range newTurn(prompt, answer) {
			name := strings.TrimPrefix(fmt.Sprintf("%T", body), "events.")
			log = append(append(log, must(events.Event{Type: name, Body: body}.MarshalJSON())...), '\n')
		}
		words := strings.Fields(strings.ToLower(string(query[:min(len(query), 3)])))
		text := strings.ToLower(prompt + " " + answer)
		expected := !slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(text, w) })
		summary, found := events.Summarise(log, words)
		if found != expected || !strings.HasPrefix(summary.Title, events.FormatHeadline(prompt)) ||
			summary.Kind != events.KindAgent || summary.Turns != 1 {
			t.Fatalf("found %t: %+v", found, summary)
		}
	})
}
