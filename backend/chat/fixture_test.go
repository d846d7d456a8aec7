package chat

import (
	"context"
	"runtime"
	"testing"

	"sidenote/backend/agent"
	"sidenote/backend/claudecli"
	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/backend/process"
	"sidenote/backend/tools"
	"sidenote/backend/vault"
	"sidenote/test/harness"
)

var getNoteCall = demo.NewToolCallBlock("get_note", demo.Input{"path": "A"})

// fixture runs turns as a conversation does: it starts a new session from its log when the current one requires it.
type fixture struct {
	t            *testing.T
	model        *harness.Model
	vaultRoot    string
	dependencies Dependencies
	config       agent.SessionConfig
	session      agent.Session
	log          []events.Event
}

func newFixture(t *testing.T, recipe *Recipe) *fixture {
	f := &fixture{t: t, model: harness.NewModel(t), vaultRoot: harness.CreateDir(t, map[string]string{"A.md": "old\n"})}
	f.config = agent.SessionConfig{
		Model:        recipe.Name + ":claude-sonnet-5",
		Tools:        openTools(t, f.vaultRoot),
		ReadHistory:  func() ([]events.Event, error) { return f.log, nil },
		BuildMessage: func(prompt events.Prompt) agent.Message { return agent.Message{Text: prompt.Text} },
	}
	f.dependencies.Getenv = process.Env{"ANTHROPIC_BASE_URL=" + f.model.URL, keyVariable + "=scripted"}.Get
	if recipe == ClaudeCLI {
		if runtime.GOOS == "windows" {
			t.Skip("the scripted subscription needs sh")
		}
		f.dependencies.FindCLI = claudecli.Locator{Env: harness.NewChatHome(t, f.model.URL, "").Env}.FindCLI
	}
	return f
}

func openTools(t *testing.T, vaultRoot string) *tools.Set {
	v, err := vault.Open(vaultRoot, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { v.Close() })
	return tools.New(v, tools.Options{})
}

func (f *fixture) runTurn(text string) (agent.TurnResult, error) {
	if !f.canReuseSession() {
		session, err := NewProvider(f.dependencies).StartSession(f.t.Context(), f.config)
		if err != nil {
			f.t.Fatal(err)
		}
		f.t.Cleanup(func() { session.Close() })
		f.session = session
	}
	host := allowingHost{onEvent: func(body events.Body) { f.log = append(f.log, events.Event{Body: body}) }}
	host.EmitEvent(events.Prompt{Text: text})
	return f.session.RunTurn(f.t.Context(), agent.Message{Text: text}, host)
}

func (f *fixture) canReuseSession() bool {
	if f.session == nil {
		return false
	}
	canReuse, err := f.session.(agent.ReuseChecker).CanReuse(f.t.Context(), f.config)
	if err != nil {
		f.t.Fatal(err)
	}
	return canReuse
}

// sendPrompt runs a turn, and returns the body of its last request.
func (f *fixture) sendPrompt(text string) string {
	_, _ = f.runTurn(text) // the tests check the outcome in the next request
	return f.model.LastRequest().Body
}

// allowingHost allows every call. Either callback may be nil.
type allowingHost struct {
	onEvent     func(events.Body)
	onAuthorize func(agent.ToolCall)
}

func (h allowingHost) EmitEvent(event events.Body) {
	if h.onEvent != nil {
		h.onEvent(event)
	}
}

func (h allowingHost) AuthorizeToolCall(_ context.Context, call agent.ToolCall) agent.Decision {
	if h.onAuthorize != nil {
		h.onAuthorize(call)
	}
	return agent.Decision{Allow: true}
}

func (allowingHost) FinishToolCall(context.Context, string, bool) error { return nil }
