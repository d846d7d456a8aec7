package agenttest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

// ContractSubject is a provider under test, with the means to script its model and observe its effects.
type ContractSubject struct {
	Provider agent.Provider
	// Config starts each session. The suite sets ReadHistory and BuildMessage.
	Config agent.SessionConfig
	// ScriptTurn makes the model answer prompt as turn describes. Each call precedes the turn that it scripts.
	ScriptTurn func(prompt string, turn ScriptedTurn)
	// CountToolRuns returns how often the tool of ScriptedTurn.CallsTool has had its effect.
	CountToolRuns func() int
	// ReadLastRequest, if not nil, returns all the text that the model received in its latest request.
	ReadLastRequest func() string
	// CountProcesses, if not nil, returns the number of running processes that the provider has started.
	CountProcesses func() int
}

// ScriptedTurn is the model's behaviour in one turn.
type ScriptedTurn struct {
	CallsTool  bool     // before any text, it calls a tool that needs authorization, once
	TextDeltas []string // the answer, as it is streamed
	Stalls     bool     // after TextDeltas, nothing more arrives
	Fails      bool     // the turn fails in a way that is not retried, and has no text
}

// RunContract verifies that a provider honours the comments of agent.Session and agent.Host.
// It calls newSubject once for each subtest, and runs the subtests sequentially.
func RunContract(t *testing.T, newSubject func(*testing.T) ContractSubject) {
	for _, test := range []struct {
		name string
		run  func(*contractFixture)
	}{
		{"StreamsTextAfterInit", testStreamsTextAfterInit},
		{"RunsSecondTurn", testRunsSecondTurn},
		{"AuthorizesBeforeToolRuns", testAuthorizesBeforeToolRuns},
		{"DoesNotRunDeniedTool", testDoesNotRunDeniedTool},
		{"FinishesAllowedCallOfCancelledTurn", testFinishesAllowedCallOfCancelledTurn},
		{"CancelsPendingAuthorization", testCancelsPendingAuthorization},
		{"CancelsStalledStream", testCancelsStalledStream},
		{"ReportsFailedTurn", testReportsFailedTurn},
		{"ClosesUnusedSession", testClosesUnusedSession},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(newContractFixture(t, newSubject(t))) })
	}
}

func testStreamsTextAfterInit(f *contractFixture) {
	host := f.completeTurn("First", ScriptedTurn{TextDeltas: []string{"One", " two", " 三"}}, &recordingHost{})
	bodies := slices.DeleteFunc(host.listEvents(), isType[events.Notice])
	if !isType[events.Init](bodies[0]) || len(filterEvents[events.Init](host)) != 1 {
		f.t.Errorf("expected exactly one Init, as the first event: %+v", bodies)
	}
	if deltas := filterEvents[events.TextDelta](host); len(deltas) < 2 {
		f.t.Errorf("the text was not streamed: %+v", deltas)
	}
}

func testRunsSecondTurn(f *contractFixture) {
	f.completeTurn("First", ScriptedTurn{TextDeltas: []string{"Earlier answer"}}, &recordingHost{})
	session := f.session
	f.completeTurn("Second", ScriptedTurn{TextDeltas: []string{"Later answer"}}, &recordingHost{})
	if f.session != session {
		f.t.Error("the session could not be reused after a completed turn")
	}
	f.assertModelReceived("Earlier answer")
}

func testAuthorizesBeforeToolRuns(f *contractFixture) {
	host := &recordingHost{}
	host.authorize = func(context.Context) agent.Decision {
		time.Sleep(100 * time.Millisecond) // time for a tool that does not wait to have its effect
		f.assertToolRuns(0, "during AuthorizeToolCall")
		return agent.Decision{Allow: true}
	}
	host.onFinish = func() { f.assertToolRuns(1, "during FinishToolCall") }
	f.completeTurn("Use the tool", ScriptedTurn{CallsTool: true, TextDeltas: []string{"Used"}}, host)
	f.assertToolRuns(1, "after the turn")
	f.assertHostCalls(host, "authorize", "finish")
	f.assertToolStatus(host, events.ToolOK)
}

func testDoesNotRunDeniedTool(f *contractFixture) {
	const reason = "the contract suite denies this call"
	host := &recordingHost{authorize: func(context.Context) agent.Decision { return agent.Decision{Reason: reason} }}
	f.completeTurn("Use the tool", ScriptedTurn{CallsTool: true, TextDeltas: []string{"Denied"}}, host)
	f.assertToolRuns(0, "after the denial")
	f.assertHostCalls(host, "authorize")
	f.assertToolStatus(host, events.ToolDenied)
	f.assertModelReceived(reason)
}

func testFinishesAllowedCallOfCancelledTurn(f *contractFixture) {
	host := &recordingHost{}
	host.authorize = func(context.Context) agent.Decision {
		host.cancelTurn()
		return agent.Decision{Allow: true}
	}
	f.assertCancelled(ScriptedTurn{CallsTool: true, TextDeltas: []string{"Unfinished"}, Stalls: true}, host)
	runCount := f.subject.CountToolRuns() // the tool may have run, but not after RunTurn has returned
	f.closeSession()
	f.assertToolRuns(runCount, "after Close")
	if calls := host.listCalls(); len(calls) != 2 || !strings.HasPrefix(calls[1], "finish") {
		f.t.Errorf("the host received %q, expected one authorization and one finish", calls)
	}
}

func testCancelsPendingAuthorization(f *contractFixture) {
	host := &recordingHost{}
	host.authorize = func(ctx context.Context) agent.Decision {
		host.cancelTurn()
		<-ctx.Done()
		return agent.Decision{Reason: "the turn was cancelled"}
	}
	f.assertCancelled(ScriptedTurn{CallsTool: true, TextDeltas: []string{"Unfinished"}, Stalls: true}, host)
	f.closeSession()
	f.assertToolRuns(0, "after the cancellation")
	f.assertHostCalls(host, "authorize")
}

func testCancelsStalledStream(f *contractFixture) {
	host := &recordingHost{cancelsOnText: true}
	f.assertCancelled(ScriptedTurn{TextDeltas: []string{"Unfinished"}, Stalls: true}, host)
	f.completeTurn("Continue", ScriptedTurn{TextDeltas: []string{"Next answer"}}, &recordingHost{})
}

func testReportsFailedTurn(f *contractFixture) {
	_, err := f.runTurn("Fail", ScriptedTurn{Fails: true}, &recordingHost{})
	if turnErr, ok := errors.AsType[*events.Error](err); !ok || turnErr.Code == "" || turnErr.Message == "" {
		f.t.Errorf("RunTurn returned %#v, expected an *events.Error with a code and a message", err)
	}
	f.completeTurn("Continue", ScriptedTurn{TextDeltas: []string{"Next answer"}}, &recordingHost{})
}

func testClosesUnusedSession(f *contractFixture) {
	f.ensureSession()
	f.closeSession()
}
