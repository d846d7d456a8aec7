package harness

import (
	"math"
	"strings"
	"testing"
	"time"

	"sidenote/backend/events"
)

// Turn is a sequence of events.
type Turn []events.Event

// FilterEvents returns the bodies of type B in turn.
func FilterEvents[B events.Body](turn Turn) (found []B) {
	for _, e := range turn {
		if body, ok := e.Body.(B); ok {
			found = append(found, body)
		}
	}
	return found
}

// RequireEvent returns the body of type B in turn, and fails the test unless there is exactly one.
func RequireEvent[B events.Body](t testing.TB, turn Turn) B {
	t.Helper()
	found := FilterEvents[B](turn)
	if len(found) != 1 {
		t.Fatalf("expected one %T, actual %d in:\n%s", *new(B), len(found), turn)
	}
	return found[0]
}

// Text returns the answer of the last turn, assembled from its deltas only.
func (turn Turn) Text() string {
	var deltas Turn
	for _, e := range turn {
		if e.Type != "Result" {
			deltas = append(deltas, e)
		}
	}
	exchanges := events.GroupExchanges(deltas)
	return exchanges[len(exchanges)-1].Answer
}

func (turn Turn) String() string {
	var text strings.Builder
	for _, e := range turn {
		line, _ := e.MarshalJSON() // an event that cannot be encoded prints as an empty line
		text.WriteString(string(line[:min(len(line), 700)]) + "\n")
	}
	return text.String()
}

// Reader reads a conversation's events as they arrive.
type Reader struct {
	t           testing.TB
	eventStream <-chan events.Event
	answer      func(events.Ask, events.Choice)
	stderr      func() string
	turn        Turn
}

// FollowLog returns a Reader of the events that are appended to log after the call.
func FollowLog(t testing.TB, log *events.Log, answer func(events.Ask, events.Choice)) *Reader {
	eventStream := make(chan events.Event, 1024)
	position, _, _ := log.State()
	go func() {
		defer close(eventStream)
		for log.Wait(t.Context(), position) == nil {
			batch, _ := log.Read(position, math.MaxInt) // it may have just closed
			position += len(batch)
			for _, e := range batch {
				eventStream <- e
			}
		}
	}()
	return &Reader{t: t, eventStream: eventStream, answer: answer, stderr: func() string { return "" }}
}

func (r *Reader) reader() *Reader { return r }

// Next returns the next event.
func (r *Reader) Next() events.Event {
	r.t.Helper()
	select {
	case e, open := <-r.eventStream:
		if !open {
			r.t.Fatalf("the conversation ended after:\n%s\n%s", r.turn, r.stderr())
		}
		if e.Type == "Prompt" {
			r.turn = nil
		}
		r.turn = append(r.turn, e)
		return e
	case <-time.After(90 * time.Second):
		r.t.Fatalf("the conversation hangs after:\n%s\n%s", r.turn, r.stderr())
		return events.Event{}
	}
}

// WaitForEvent reads up to the next event of type B, and fails the test if the turn ends first.
func WaitForEvent[B events.Body](source interface{ reader() *Reader }) B {
	r := source.reader()
	r.t.Helper()
	for {
		e := r.Next()
		if body, ok := e.Body.(B); ok {
			return body
		}
		if e.Type == "Done" {
			r.t.Fatalf("no %T in:\n%s", *new(B), r.turn)
		}
	}
}

// FinishTurn reads to the end of the turn, answers every approval with choice, validates the order of the events, and
// returns them all.
func (r *Reader) FinishTurn(choice events.Choice) Turn {
	r.t.Helper()
	for {
		switch body := r.Next().Body.(type) {
		case events.Ask:
			r.answer(body, choice)
		case events.Done:
			if err := events.ValidateSequence(r.turn); err != nil {
				r.t.Fatalf("%v in:\n%s", err, r.turn)
			}
			return r.turn
		}
	}
}
