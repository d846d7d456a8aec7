package permission

import (
	"context"
	"errors"
	"reflect"
	"testing"
	"testing/synctest"

	"sidenote/backend/events"
)

func TestFirstAnswerWins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var published []events.Body
		approver := &Interactive{Publish: func(body events.Body) { published = append(published, body) }}
		var answer events.Answer
		go func() { answer = approver.Approve(t.Context(), events.Ask{ID: "1"}) }()
		synctest.Wait()
		if err := approver.Answer(events.Answer{ID: "1", Choice: events.AllowAlways}); err != nil {
			t.Fatal(err)
		}
		if err := approver.Answer(events.Answer{ID: "1", Choice: events.Deny}); !errors.Is(err, ErrNotPending) {
			t.Errorf("second Answer = %v, expected ErrNotPending", err)
		}
		synctest.Wait()
		// The request did not offer allow_always.
		if answer.Choice != events.Allow || len(published) != 2 || approver.HasPending() {
			t.Errorf("answer = %+v, published = %+v", answer, published)
		}
	})
}

func TestRequestWithoutAUserIsDenied(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	approver := &Interactive{Publish: func(events.Body) {}}
	if answer := approver.Approve(cancelled, events.Ask{ID: "1"}); answer.Choice != events.Deny {
		t.Errorf("answer after cancellation = %+v", answer)
	}
	answer := Unattended{Reason: "scheduled run"}.Approve(t.Context(), events.Ask{ID: "2"})
	if answer.Choice != events.Deny || answer.Text != "scheduled run" {
		t.Errorf("unattended answer = %+v", answer)
	}
}

func TestAnswerTakesEffectOnlyAsOffered(t *testing.T) {
	sandboxed := events.Ask{CanAllowAlways: true, Sandboxed: new(true)}
	outsideRead := events.Ask{Grants: []events.Grant{{Kind: events.GrantRead, Value: "/other"}}}
	allowOnce := events.Answer{Choice: events.Allow}
	allowNarrow := events.Answer{Choice: events.AllowAlways, Narrow: true, Scope: events.ScopeVault}
	unconfined := events.Answer{Choice: events.Allow, Sandbox: new(false)}
	for name, test := range map[string]struct {
		ask              events.Ask
		answer, expected events.Answer
	}{
		"narrow grant":     {outsideRead, allowNarrow, allowNarrow},
		"tool not offered": {outsideRead, events.Answer{Choice: events.AllowAlways}, allowOnce},
		"no narrow grant":  {sandboxed, allowNarrow, allowOnce},
		"unconfined once":  {sandboxed, events.Answer{Choice: events.AllowAlways, Sandbox: new(false)}, unconfined},
		"not a command":    {outsideRead, unconfined, allowOnce},
	} {
		actual, err := normalizeAnswer(test.ask, test.answer)
		if err != nil || !reflect.DeepEqual(actual, test.expected) {
			t.Errorf("%s: answer = %+v, %v, expected %+v", name, actual, err, test.expected)
		}
	}
	for _, invalid := range []events.Answer{
		{Choice: "yes"},
		{Choice: events.AllowAlways, Scope: "global"},
		{Choice: events.Allow, Sandbox: new(true)},
		{Choice: events.Allow, Exclude: []string{"Misspelt.md"}},
	} {
		if _, err := normalizeAnswer(events.Ask{Sandboxed: new(false)}, invalid); err == nil {
			t.Errorf("%+v was accepted", invalid)
		}
	}
}
