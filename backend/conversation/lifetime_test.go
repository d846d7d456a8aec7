package conversation_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"sidenote/backend/agent"
	"sidenote/backend/agent/agenttest"
	"sidenote/backend/conversation"
	"sidenote/backend/events"
	"sidenote/backend/vault"
)

func TestHiddenConversationClosesThirtySecondsAfterItsTurn(t *testing.T) {
	v, err := vault.Open(t.TempDir(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer v.Close()
	synctest.Test(t, func(t *testing.T) {
		provider := &agenttest.FakeProvider{
			Script: func(context.Context, agent.Message, agent.Host) (agent.TurnResult, error) {
				time.Sleep(time.Minute)
				return agent.TurnResult{}, nil
			},
		}
		manager := conversation.New(v, conversation.Options{Chat: provider})
		defer manager.Close()
		startTurn := func() string {
			c, err := manager.Create(events.KindChat, conversation.Setup{})
			if err == nil {
				err = c.Send(t.Context(), conversation.Message{Text: "Hello"})
			}
			if err != nil {
				t.Fatal(err)
			}
			return c.ID()
		}
		assertOpen := func(id string, expected bool) {
			t.Helper()
			synctest.Wait()
			if _, err := manager.Get(id); (err == nil) != expected {
				t.Errorf("Get(%s) = %v, expected open: %t", id, err, expected)
			}
		}
		hiddenID := startTurn()
		reshownID := startTurn()
		manager.SetShown()

		time.Sleep(time.Minute + 29*time.Second)
		assertOpen(hiddenID, true)
		if _, err := manager.Open(reshownID, conversation.Setup{}); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Second)
		assertOpen(hiddenID, false)
		assertOpen(reshownID, true)
		if count := provider.CountOpenSessions(); count != 1 {
			t.Errorf("%d sessions are open, expected 1", count)
		}
	})
}
