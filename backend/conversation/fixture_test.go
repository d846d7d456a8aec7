package conversation_test

import (
	"log"
	"os"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/conversation"
	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/backend/vault"
	"sidenote/backend/workspace"
	"sidenote/test/harness"
)

func TestMain(m *testing.M) {
	directory, err := os.MkdirTemp("", "sidenote-test-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(directory)
	os.Setenv("SIDENOTE_HOME", directory)
	m.Run()
}

// A fixture is a vault and a home, with the real CLI connected to a scripted model.
type fixture struct {
	t                        *testing.T
	model                    *harness.Model
	home                     harness.Home
	directory, dataDirectory string
	vault                    *vault.Vault
	workspace                *workspace.Workspace
	manager                  *conversation.Manager // opened lazily, so that a test can change home
}

func newFixture(t *testing.T, notes map[string]string) *fixture {
	t.Parallel()
	model := harness.NewModel(t)
	return &fixture{
		t: t, model: model, home: harness.NewHome(t, model.URL), directory: harness.CreateDir(t, notes),
		dataDirectory: t.TempDir(),
	}
}

func (f *fixture) openManager() *conversation.Manager {
	if f.manager == nil {
		v, err := vault.Open(f.directory, f.dataDirectory)
		f.requireNoError(err)
		v.Start()
		f.workspace = workspace.New(v, workspace.Options{Env: f.home.Env, KeepWarm: true})
		f.vault = v
		f.manager = f.workspace.Conversations
		f.t.Cleanup(f.closeManager)
	}
	return f.manager
}

func (f *fixture) closeManager() {
	if f.manager != nil {
		f.manager.Close()
		f.requireNoError(f.vault.Close())
		f.manager = nil
	}
}

func (f *fixture) requireNoError(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// assertFileText checks a file's text.
func (f *fixture) assertFileText(name, expected string) {
	f.t.Helper()
	if actual := harness.ReadFile(f.t, f.directory, name); actual != expected {
		f.t.Errorf("%s holds %q, expected %q", name, actual, expected)
	}
}

// wasSentToModel reports whether any request to the model held text.
func (f *fixture) wasSentToModel(text string) bool {
	return slices.ContainsFunc(f.model.Requests(), func(r demo.Request) bool { return strings.Contains(r.Body, text) })
}

// A testConversation is an open conversation, and a reader of its events.
type testConversation struct {
	*conversation.Conversation
	*harness.Reader
	*fixture
}

func (f *fixture) createConversation(setup conversation.Setup) *testConversation {
	f.t.Helper()
	return f.wrapConversation(f.openManager().Create(events.KindAgent, setup))
}

func (f *fixture) wrapConversation(conv *conversation.Conversation, err error) *testConversation {
	f.t.Helper()
	f.requireNoError(err)
	return &testConversation{conv, harness.FollowLog(f.t, conv.Log(), func(ask events.Ask, choice events.Choice) {
		f.requireNoError(conv.Answer(events.Answer{ID: ask.ID, Choice: choice}))
	}), f}
}

func (c *testConversation) sendPrompt(text string, attached ...events.Context) {
	c.t.Helper()
	c.requireNoError(c.Send(c.t.Context(), conversation.Message{Text: text, Context: attached}))
}

// runTurn runs a turn that must complete, and answers each Ask with choice.
func (c *testConversation) runTurn(text string, choice events.Choice, attached ...events.Context) harness.Turn {
	c.t.Helper()
	c.sendPrompt(text, attached...)
	return c.requireTurnEnd(events.Completed, choice)
}

func (c *testConversation) requireTurnEnd(reason events.Reason, choice events.Choice) harness.Turn {
	c.t.Helper()
	turn := c.FinishTurn(choice)
	if harness.RequireEvent[events.Done](c.t, turn).Reason != reason {
		c.t.Fatalf("expected the turn %s:\n%s", reason, turn)
	}
	for _, notice := range harness.FilterEvents[events.Notice](turn) {
		if notice.Code == "skipped" {
			c.t.Errorf("an event came out of order:\n%s", turn)
		}
	}
	return turn
}

// runSteps runs one turn in which the model replies with steps.
func (c *testConversation) runSteps(choice events.Choice, steps ...demo.Reply) harness.Turn {
	c.t.Helper()
	c.model.On("Go on", steps...)
	return c.runTurn("Go on", choice)
}

// assertCalls checks the status of each call of turn, prefixed with a ? for each of its Ask events.
func (c *testConversation) assertCalls(turn harness.Turn, expected string) {
	c.t.Helper()
	var actual []string
	for _, done := range harness.FilterEvents[events.ToolDone](turn) {
		asked := ""
		for _, ask := range harness.FilterEvents[events.Ask](turn) {
			if ask.Call == done.ID {
				asked += "?"
			}
		}
		actual = append(actual, asked+string(done.Status))
	}
	if strings.Join(actual, " ") != expected {
		c.t.Errorf("call statuses = %q, expected %q:\n%s", strings.Join(actual, " "), expected, turn)
	}
}

func listNoticeCodes(turn harness.Turn) (codes []string) {
	for _, notice := range harness.FilterEvents[events.Notice](turn) {
		if notice.Code != "slow" { // a loaded machine may add one to any turn
			codes = append(codes, notice.Code)
		}
	}
	return codes
}

func useRead(path string) demo.Reply  { return harness.CallTool("Read", "file_path", path) }
func useShell(line string) demo.Reply { return harness.CallTool("Bash", "command", line) }

func useWrite(path, text string) demo.Reply {
	return harness.CallTool("Write", "file_path", path, "content", text)
}

func useEdit(path, from, to string) demo.Reply {
	return harness.CallTool("Edit", "file_path", path, "old_string", from, "new_string", to)
}

func useVault(tool string, pairs ...any) demo.Reply {
	return harness.CallTool("mcp__vault__"+tool, pairs...)
}
