package claudecli

import (
	"errors"
	"strings"
	"testing"
	"time"

	"sidenote/backend/agent"
	"sidenote/backend/agent/watchdog"
	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

// eventHost is an agent.Host for a turn that has no tool calls.
type eventHost struct {
	agent.Host
	onEvent func(events.Body)
}

func (h eventHost) EmitEvent(event events.Body) { h.onEvent(event) }

func TestIdleStreamEmitsNoticeAndThenTimesOut(t *testing.T) {
	model := harness.NewModel(t)
	model.On("Speak", demo.Reply{Blocks: []demo.Block{demo.NewTextBlock("So far")}, Fault: demo.Stall})
	install := Installation{Path: harness.ClaudePath(), Env: harness.NewHome(t, model.URL).Env}
	session, err := install.startAgent(agentConfig{vaultRoot: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	var received []string
	_, err = session.RunTurn(t.Context(), agent.Message{Text: "Speak"}, eventHost{onEvent: func(body events.Body) {
		switch event := body.(type) {
		case events.TextDelta:
			received = []string{event.Text}
			session.idleLimits = watchdog.Limits{Warning: 50 * time.Millisecond, Timeout: 100 * time.Millisecond}
		case events.Notice:
			received = append(received, event.Code)
		}
	}})
	turnErr, ok := errors.AsType[*events.Error](err)
	if !ok || turnErr.Code != events.Timeout || strings.Join(received, ", ") != "So far, slow" || session.IsAlive() {
		t.Errorf("%v after %q", err, received)
	}
}
