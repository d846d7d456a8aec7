package agenttest

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

// turnTimeout bounds one turn of the contract suite, including the start of a process on a loaded machine.
const turnTimeout = time.Minute

// contractFixture manages a subject's sessions as a conversation does, and checks the rules that hold for every turn.
type contractFixture struct {
	t       *testing.T
	subject ContractSubject
	session agent.Session // nil when none is open

	log       []events.Event
	turnCount int
	lastErr   error // of the latest turn
}

func newContractFixture(t *testing.T, subject ContractSubject) *contractFixture {
	f := &contractFixture{t: t, subject: subject}
	f.subject.Config.ReadHistory = func() ([]events.Event, error) { return f.log, nil }
	f.subject.Config.BuildMessage = func(prompt events.Prompt) agent.Message { return agent.Message{Text: prompt.Text} }
	t.Cleanup(f.closeSession)
	return f
}

// ensureSession starts a session unless the open one can be reused.
func (f *contractFixture) ensureSession() {
	if f.session != nil && f.canReuseSession() {
		return
	}
	f.closeSession()
	ctx, cancel := context.WithCancel(f.t.Context())
	defer cancel() // the session must outlive the context of StartSession
	session, err := f.subject.Provider.StartSession(ctx, f.subject.Config)
	if err != nil {
		f.t.Fatalf("StartSession: %v", err)
	}
	f.session = session
}

func (f *contractFixture) canReuseSession() bool {
	checker, ok := f.session.(agent.ReuseChecker)
	if !ok {
		return f.lastErr == nil
	}
	canReuse, err := checker.CanReuse(f.t.Context(), f.subject.Config)
	if err != nil {
		f.t.Fatalf("CanReuse: %v", err)
	}
	return canReuse
}

// closeSession closes the open session, if any, and checks that none of its processes remains.
func (f *contractFixture) closeSession() {
	if f.session == nil {
		return
	}
	if err := f.session.Close(); err != nil {
		f.t.Errorf("Close: %v", err)
	}
	f.session = nil
	if f.subject.CountProcesses == nil {
		return
	}
	if count := f.subject.CountProcesses(); count != 0 {
		f.t.Errorf("%d processes are running after Close", count)
	}
}

// runTurn scripts and runs one turn, in which host checks each call that it receives.
func (f *contractFixture) runTurn(prompt string, turn ScriptedTurn, host *recordingHost) (agent.TurnResult, error) {
	f.subject.ScriptTurn(prompt, turn)
	f.ensureSession()
	ctx, cancel := context.WithTimeout(f.t.Context(), turnTimeout)
	defer cancel()
	f.turnCount++
	host.t = f.t
	host.cancelTurn = cancel
	host.blockPrefix = "turn" + strconv.Itoa(f.turnCount)
	if err := host.order.Add(events.Prompt{}); err != nil {
		f.t.Fatal(err)
	}

	result, err := f.session.RunTurn(ctx, agent.Message{Text: prompt, BlockPrefix: host.blockPrefix}, host)
	host.markReturned()
	f.lastErr = err
	f.log = append(f.log, events.Event{Body: events.Prompt{Text: prompt}})
	for _, body := range host.listEvents() {
		f.log = append(f.log, events.Event{Body: body})
	}
	return result, err
}

// completeTurn runs a turn that must succeed with the scripted text, both in its deltas and in its result.
func (f *contractFixture) completeTurn(prompt string, turn ScriptedTurn, host *recordingHost) *recordingHost {
	f.t.Helper()
	result, err := f.runTurn(prompt, turn, host)
	if err != nil {
		f.t.Fatalf("RunTurn(%q): %v", prompt, err)
	}
	var streamed strings.Builder
	for _, delta := range filterEvents[events.TextDelta](host) {
		streamed.WriteString(delta.Text)
	}
	expected := strings.Join(turn.TextDeltas, "")
	if streamed.String() != expected || result.Text != expected {
		f.t.Fatalf("the deltas are %q and the result is %q, expected %q", streamed.String(), result.Text, expected)
	}
	if err := host.order.Add(result.Result); err != nil {
		f.t.Errorf("the turn cannot end: %v", err)
	}
	return host
}

func (f *contractFixture) assertCancelled(turn ScriptedTurn, host *recordingHost) {
	f.t.Helper()
	if _, err := f.runTurn("Get cancelled", turn, host); !errors.Is(err, context.Canceled) {
		f.t.Fatalf("RunTurn returned %v, expected context.Canceled", err)
	}
}

func (f *contractFixture) assertToolRuns(expected int, phase string) {
	f.t.Helper()
	if actual := f.subject.CountToolRuns(); actual != expected {
		f.t.Errorf("%s the tool had run %d times, expected %d", phase, actual, expected)
	}
}

func (f *contractFixture) assertHostCalls(host *recordingHost, expected ...string) {
	f.t.Helper()
	if actual := host.listCalls(); !slices.Equal(actual, expected) {
		f.t.Errorf("the host received %q, expected %q", actual, expected)
	}
}

func (f *contractFixture) assertToolStatus(host *recordingHost, expected events.ToolStatus) {
	f.t.Helper()
	if results := filterEvents[events.ToolDone](host); len(results) != 1 || results[0].Status != expected {
		f.t.Errorf("the tool results are %+v, expected one with the status %s", results, expected)
	}
}

func (f *contractFixture) assertModelReceived(text string) {
	f.t.Helper()
	if f.subject.ReadLastRequest != nil && !strings.Contains(f.subject.ReadLastRequest(), text) {
		f.t.Errorf("the model's last request lacks %q", text)
	}
}

// recordingHost is the agent.Host of one turn. It fails the test on any call that breaks the contract.
type recordingHost struct {
	// A test sets these.
	authorize     func(context.Context) agent.Decision // nil denies every call
	onFinish      func()
	cancelsOnText bool

	// runTurn sets these.
	t           *testing.T
	cancelTurn  context.CancelFunc
	blockPrefix string

	mu            sync.Mutex
	order         events.Order
	bodies        []events.Body
	calls         []string // "authorize", "finish" or "finish failed"
	allowedCallID string   // until its FinishToolCall
	hasReturned   bool
}

func (h *recordingHost) EmitEvent(body events.Body) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.assertTurnIsRunning("EmitEvent")
	h.bodies = append(h.bodies, body)
	if err := h.order.Add(body); err != nil {
		h.t.Errorf("%+v is out of order: %v", body, err)
	}
	switch event := body.(type) {
	case events.TextDelta:
		if !strings.HasPrefix(event.Block, h.blockPrefix) {
			h.t.Errorf("the block ID %q lacks the prefix %q", event.Block, h.blockPrefix)
		}
		if h.cancelsOnText {
			h.cancelTurn()
		}
	case events.Init, events.ThinkingDelta, events.Retract, events.Notice,
		events.ToolStart, events.ToolInput, events.ToolDone:
	default:
		h.t.Errorf("the session emitted %T, which only the host may emit", body)
	}
}

func (h *recordingHost) AuthorizeToolCall(ctx context.Context, call agent.ToolCall) agent.Decision {
	h.recordCall("authorize")
	isStartOfCall := func(start events.ToolStart) bool { return start.ID == call.ID }
	if !slices.ContainsFunc(filterEvents[events.ToolStart](h), isStartOfCall) {
		h.t.Errorf("AuthorizeToolCall precedes the ToolStart of %q", call.ID)
	}
	if call.Name == "" || call.Kind == "" {
		h.t.Errorf("the call lacks a name or a kind: %+v", call)
	}
	if h.authorize == nil {
		return agent.Decision{Reason: "no tool call is expected"}
	}
	decision := h.authorize(ctx)
	if decision.Allow {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.allowedCallID = call.ID
	}
	return decision
}

func (h *recordingHost) FinishToolCall(_ context.Context, callID string, failed bool) error {
	if failed {
		h.recordCall("finish failed")
	} else {
		h.recordCall("finish")
	}
	if h.onFinish != nil {
		h.onFinish()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if callID != h.allowedCallID {
		h.t.Errorf("FinishToolCall(%q), but the running call is %q", callID, h.allowedCallID)
	}
	h.allowedCallID = ""
	return nil
}

func (h *recordingHost) recordCall(name string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.assertTurnIsRunning(name)
	h.calls = append(h.calls, name)
}

// assertTurnIsRunning requires h.mu.
func (h *recordingHost) assertTurnIsRunning(callName string) {
	if h.hasReturned {
		h.t.Errorf("the host received %s after RunTurn returned", callName)
	}
}

func (h *recordingHost) markReturned() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.hasReturned = true
	if h.allowedCallID != "" {
		h.t.Errorf("RunTurn returned before FinishToolCall(%q)", h.allowedCallID)
	}
}

func (h *recordingHost) listEvents() []events.Body {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.bodies)
}

func (h *recordingHost) listCalls() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.calls)
}

func filterEvents[B events.Body](host *recordingHost) (matches []B) {
	for _, body := range host.listEvents() {
		if event, ok := body.(B); ok {
			matches = append(matches, event)
		}
	}
	return matches
}

func isType[B events.Body](body events.Body) bool {
	_, ok := body.(B)
	return ok
}
