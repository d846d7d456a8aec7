package conversation_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/conversation"
	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/backend/workspace"
	"sidenote/test/harness"
)

// newInteractiveManager returns a manager on the vault of f, with the options of the window.
func (f *fixture) newInteractiveManager() *conversation.Manager {
	f.openManager()
	manager := workspace.New(f.vault, workspace.Options{Env: f.home.Env, Interactive: true}).Conversations
	f.t.Cleanup(manager.Close)
	return manager
}

// Whatever the order of sends, failures, stops and restarts, each message starts exactly one turn or is returned.
func TestNoQueuedMessageIsLostOrRepeated(t *testing.T) {
	f := newFixture(t, nil)
	f.model.On("stall", newStallingReply())
	f.model.On("fail", demo.Reply{Status: 400})
	manager := f.newInteractiveManager()
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		conv, err := manager.Create(events.KindChat, conversation.Setup{Model: "anthropic:haiku"})
		f.requireNoError(err)
		var expected, actual []string
		for step := range 40 {
			switch action := random.IntN(10); {
			case action < 5 || step == 0:
				text := fmt.Sprint([]string{"stall", "fail", "complete"}[random.IntN(3)], " ", step)
				f.requireNoError(conv.Send(t.Context(), conversation.Message{Text: text}))
				expected = append(expected, text)
			case action == 5:
				conv.Cancel()
			case action == 6:
				conv.ResumeQueue()
			case action == 7:
				if message, err := conv.RemoveQueued(1 + random.IntN(4)); err == nil {
					actual = append(actual, message.Text)
				}
			default:
				conv.Close()
				conv, err = manager.Open(conv.ID(), conversation.Setup{})
				f.requireNoError(err)
			}
		}
		for _, message := range conv.Stop() {
			actual = append(actual, message.Text)
		}
		conv.Close()
		log, err := manager.ReadEvents(conv.ID())
		f.requireNoError(err)
		f.requireNoError(events.ValidateSequence(log))
		for _, prompt := range harness.FilterEvents[events.Prompt](log) {
			actual = append(actual, prompt.Text)
		}
		slices.Sort(actual)
		slices.Sort(expected)
		if !slices.Equal(actual, expected) {
			t.Errorf("seed %d: got %q, expected %q", seed, actual, expected)
		}
	}
}

func TestConversationWithoutReadableModeOpensInAskMode(t *testing.T) {
	f := newFixture(t, nil)
	manager := f.newInteractiveManager()
	directory := filepath.Join(f.dataDirectory, "conversations")
	prompt := `{"type":"Prompt","seq":1,"turn":1,"v":1,"text":"Hi","context":[],"kind":"agent"%s}` + "\n"
	harness.WriteFile(t, directory, "legacy.ndjson", fmt.Sprintf(prompt, ""))
	harness.WriteFile(t, directory, "damaged.ndjson", fmt.Sprintf(prompt, `,"mode":"edit"`))
	harness.WriteFile(t, directory, "damaged.state.json", "{")
	for _, id := range []string{"legacy", "damaged"} {
		conv, err := manager.Open(id, conversation.Setup{})
		f.requireNoError(err)
		if mode := conv.State().Setup.Mode; mode != conversation.ModeAsk {
			t.Errorf("%s opened in mode %q", id, mode)
		}
		f.requireNoError(manager.Delete(id))
		if harness.FileExists(directory, id+".state.json") {
			t.Errorf("the state file of %s outlived it", id)
		}
	}
}

func TestResendRepeatsACommandAndReloadsNotes(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "before\n"})
	f.model.OnFunc("summary", func(demo.Request) demo.Reply {
		return demo.NewReply(demo.NewTextBlock("<summary>Hi.</summary>"))
	})
	c := f.createConversation(conversation.Setup{})
	c.runTurn("Hello", events.Deny, events.Context{Kind: events.ContextNote, Path: "A.md"})
	harness.WriteFile(t, f.directory, "A.md", "after\n")
	f.requireNoError(c.ResendLastMessage())
	resent := harness.RequireEvent[events.Prompt](t, c.requireTurnEnd(events.Completed, events.Deny))
	if text := resent.Context[0].Text; text != "after\n" {
		t.Errorf("A.md was sent again as %q", text)
	}

	f.requireNoError(c.Send(t.Context(), conversation.Message{Text: "/compact", Command: true}))
	c.FinishTurn(events.Deny)
	f.requireNoError(c.ResendLastMessage())
	turn := c.FinishTurn(events.Deny)
	if !harness.RequireEvent[events.Prompt](t, turn).Command ||
		strings.HasSuffix(f.model.LastRequest().GetCurrentTurn().Prompt, "/compact") {
		t.Errorf("/compact was sent again as text:\n%s", turn)
	}
}
