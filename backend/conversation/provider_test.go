package conversation_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sidenote/backend/agent"
	"sidenote/backend/agent/agenttest"
	"sidenote/backend/conversation"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

const crashedLog = `{"type":"Prompt","seq":1,"turn":1,"v":1,"text":"Hi","context":[],"kind":"agent"}` + "\n"

// newManagerWith registers provider, as the agent "toy", with a new manager on the vault of f.
func (f *fixture) newManagerWith(provider agent.Provider) *conversation.Manager {
	f.openManager()
	options := conversation.Options{Agents: map[string]agent.Provider{"toy": provider}, DefaultAgent: "toy"}
	manager := conversation.New(f.vault, options)
	f.t.Cleanup(manager.Close)
	return manager
}

// toyProvider is an agent with one tool, which converts the note that the prompt names to upper case.
type toyProvider struct{ agenttest.FakeProvider }

func newToyProvider(root string) *toyProvider {
	toy := &toyProvider{}
	toy.Features.GatesAllTools = true
	toy.Script = func(ctx context.Context, message agent.Message, host agent.Host) (agent.TurnResult, error) {
		input, err := json.Marshal(message.Text)
		if err != nil {
			return agent.TurnResult{}, err
		}
		call := toy.ParseToolCall("upper", input)
		call.ID = "call-" + message.BlockPrefix
		host.EmitEvent(events.Init{Model: "toy"})
		host.EmitEvent(events.ToolStart{ID: call.ID, Name: call.Name})
		host.EmitEvent(events.ToolInput{ID: call.ID, Input: input})
		decision := host.AuthorizeToolCall(ctx, call)
		if !decision.Allow {
			host.EmitEvent(events.NewToolDone(call.ID, events.ToolDenied, decision.Reason))
			return agent.TurnResult{}, nil
		}
		err = convertFileToUpper(filepath.Join(root, message.Text))
		_ = host.FinishToolCall(ctx, call.ID, err != nil) // the host reports the error
		host.EmitEvent(events.NewToolDone(call.ID, events.ToolOK, ""))
		return agent.TurnResult{}, err
	}
	return toy
}

func (*toyProvider) ParseToolCall(name string, input json.RawMessage) agent.ToolCall {
	edit := agent.Edit{
		Path:  strings.Trim(string(input), `"`),
		Apply: func(before string) (string, bool) { return strings.ToUpper(before), true },
	}
	return agent.ToolCall{Name: name, Kind: agent.KindEdit, Verb: "Convert", Input: input, Edits: []agent.Edit{edit}}
}

func convertFileToUpper(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(strings.ToUpper(string(data))), 0o600)
}

func TestToyProviderGetsApprovalReviewAndUndo(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "quiet\n"})
	toy := newToyProvider(f.directory)
	manager := f.newManagerWith(toy)
	c := f.wrapConversation(manager.Create(events.KindAgent, conversation.Setup{Mode: conversation.ModeAsk}))
	c.assertCalls(c.runTurn("A.md", events.Deny), "?denied")
	f.assertFileText("A.md", "quiet\n")

	turn := c.runTurn("A.md", events.Allow)
	c.assertCalls(turn, "?ok")
	f.assertFileText("A.md", "QUIET\n")
	input := harness.RequireEvent[events.ToolInput](t, turn)
	isDescribed := input.Title == "Convert A.md" && input.Kind == events.ToolKindEdit
	hasDiff := strings.Contains(harness.RequireEvent[events.Ask](t, turn).Diff, "-quiet\n+QUIET\n")
	if !isDescribed || !hasDiff || harness.RequireEvent[events.Prompt](t, turn).Agent != "toy" {
		t.Errorf("the call is not described:\n%s", turn)
	}
	pending, err := f.vault.Reviewer().ListPending()
	f.requireNoError(err)
	if len(pending.Files) != 1 || pending.Files[0].Path != "A.md" {
		t.Errorf("pending changes = %+v, expected A.md", pending)
	}

	_, err = manager.Undo(t.Context(), c.ID(), 0, false)
	f.requireNoError(err)
	f.assertFileText("A.md", "quiet\n")
	manager.Close()
	if count := toy.CountOpenSessions(); count != 0 {
		t.Errorf("%d sessions outlived the manager", count)
	}
}

func TestUndoCoversAProviderThatAnnouncesNoCall(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "quiet\n"})
	script := func(context.Context, agent.Message, agent.Host) (agent.TurnResult, error) {
		return agent.TurnResult{}, convertFileToUpper(filepath.Join(f.directory, "A.md"))
	}
	manager := f.newManagerWith(&agenttest.FakeProvider{Script: script})
	c := f.wrapConversation(manager.Create(events.KindAgent, conversation.Setup{}))
	changes := harness.RequireEvent[events.Changes](t, c.runTurn("Convert", events.Deny))
	if file := changes.Files[0]; file.Path != "A.md" || file.By != "agent" || !file.Undoable {
		t.Errorf("changes = %+v", changes)
	}
	_, err := manager.Undo(t.Context(), c.ID(), 0, false)
	f.requireNoError(err)
	f.assertFileText("A.md", "quiet\n")
}

// blockingProvider blocks the first conversation that is opened with it, between locking its log and recovering it.
type blockingProvider struct {
	agenttest.FakeProvider
	firstCall chan struct{} // holds one token
	unblock   chan struct{}
}

func (p *blockingProvider) Capabilities() agent.Capabilities {
	select {
	case <-p.firstCall:
		<-p.unblock
	default:
	}
	return p.Features
}

func TestRecoveryDelaysOnlyItsOwnConversation(t *testing.T) {
	f := newFixture(t, nil)
	harness.WriteFile(t, f.dataDirectory, "conversations/slow.ndjson", crashedLog)
	harness.WriteFile(t, f.dataDirectory, "conversations/other.ndjson", crashedLog)
	provider := &blockingProvider{firstCall: make(chan struct{}, 1), unblock: make(chan struct{})}
	provider.firstCall <- struct{}{}
	manager := f.newManagerWith(provider)
	var group sync.WaitGroup
	var opened [2]*conversation.Conversation
	for i := range opened {
		group.Go(func() {
			var err error
			opened[i], err = manager.Open("slow", conversation.Setup{})
			if err != nil {
				t.Error(err)
			}
		})
	}
	harness.WaitUntil(t, "the first Open is blocked", func() bool { return len(provider.firstCall) == 0 })
	timeout := time.AfterFunc(20*time.Second, func() { close(provider.unblock) })

	other, openErr := manager.Open("other", conversation.Setup{})
	states, statesErr := manager.WaitForStates(t.Context(), -1)
	if timeout.Stop() {
		close(provider.unblock)
	} else {
		t.Error("opening one conversation waited for another")
	}
	group.Wait()
	f.requireNoError(openErr)
	f.requireNoError(statesErr)
	if len(states.Conversations) != 1 || opened[0] == nil || opened[0] != opened[1] {
		t.Fatalf("states = %+v, opened = %v", states, opened)
	}
	for _, c := range []*conversation.Conversation{other, opened[0]} {
		_, done := events.FindLast[events.Done](c.Log())
		if done.Reason != events.Interrupted {
			t.Errorf("%s ended as %q", c.ID(), done.Reason)
		}
	}
}

func TestOnlyIdleHiddenConversationsAreClosed(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "a\n"})
	manager := f.newManagerWith(newToyProvider(f.directory))
	setup := conversation.Setup{Mode: conversation.ModeAsk}
	shown := f.wrapConversation(manager.Create(events.KindAgent, setup))
	running := f.wrapConversation(manager.Create(events.KindAgent, setup))
	idle := f.wrapConversation(manager.Create(events.KindAgent, setup))
	running.sendPrompt("A.md")
	harness.WaitForEvent[events.Ask](running)
	manager.SetShown(shown.ID())
	for c, expected := range map[*testConversation]bool{shown: true, running: true, idle: false} {
		if _, err := manager.Get(c.ID()); (err == nil) != expected {
			t.Errorf("Get(%s) = %v, expected open: %t", c.ID(), err, expected)
		}
	}
}

func TestPagesDescribeTheCallsOfAnOlderLog(t *testing.T) {
	f := newFixture(t, nil)
	harness.WriteFile(t, f.dataDirectory, "conversations/old.ndjson", crashedLog+
		`{"type":"Init","seq":2,"turn":1,"session":"","model":"m"}
{"type":"ToolStart","seq":3,"turn":1,"id":"a","name":"Edit"}
{"type":"ToolInput","seq":4,"turn":1,"id":"a","input":{"file_path":"A.md","old_string":"x\n","new_string":"y\n"}}
{"type":"ToolStart","seq":5,"turn":1,"id":"b","name":"WebFetch"}
{"type":"ToolInput","seq":6,"turn":1,"id":"b","input":{"url":"https://example.com/"}}
{"type":"ToolDone","seq":7,"turn":1,"id":"b","status":"ok","output":"text"}
`)
	c, err := f.newInteractiveManager().Open("old", conversation.Setup{})
	f.requireNoError(err)
	page, err := c.ReadPageBefore(-1)
	f.requireNoError(err)
	edit := harness.FilterEvents[events.ToolInput](page.Events)[0]
	if edit.Kind != events.ToolKindEdit || !strings.HasSuffix(edit.Diff, "-x\n+y\n") {
		t.Errorf("edit = %+v", edit)
	}
	page, err = c.WaitForPageAfter(t.Context(), 6) // the call's ToolStart and ToolInput precede this page
	f.requireNoError(err)
	expected := []agent.Source{{Title: "https://example.com/", URL: "https://example.com/"}}
	if actual := page.Calls["b"].Sources; !slices.Equal(actual, expected) {
		t.Errorf("sources = %+v, expected %+v", actual, expected)
	}
}
