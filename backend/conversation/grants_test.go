package conversation_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"sidenote/backend/agent"
	"sidenote/backend/agent/agenttest"
	"sidenote/backend/conversation"
	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

// runAnswering runs a turn of steps, gives answer to its first Ask, and denies the others.
func (c *testConversation) runAnswering(answer events.Answer, steps ...demo.Reply) harness.Turn {
	c.t.Helper()
	c.model.On("Go on", steps...)
	c.sendPrompt("Go on")
	answer.ID = harness.WaitForEvent[events.Ask](c).ID
	c.requireNoError(c.Answer(answer))
	return c.requireTurnEnd(events.Completed, events.Deny)
}

func newNarrowAnswer(scope events.GrantScope) events.Answer {
	return events.Answer{Choice: events.AllowAlways, Narrow: true, Scope: scope}
}

func TestVaultGrantAppliesToEveryConversationUntilRevoked(t *testing.T) {
	f := newFixture(t, map[string]string{"Inbox/A.md": "a\n", "Index.md": "[[A]]\n"})
	first := f.createConversation(conversation.Setup{})
	turn := first.runAnswering(newNarrowAnswer(events.ScopeVault),
		useWrite("Inbox/B.md", "b"), useWrite("Inbox/Old/C.md", "c"), useWrite("Inbox/../D.md", "d"),
		useVault("move_note", "from", "Inbox/A.md", "to", "Inbox/E.md")) // it would also rewrite Index.md
	first.assertCalls(turn, "?ok ok ?denied ?denied")

	f.closeManager()
	second := f.createConversation(conversation.Setup{})
	second.assertCalls(second.runSteps(events.Deny, useVault("trash_note", "path", "Inbox/B.md")), "ok")
	grants, err := f.manager.ListVaultGrants()
	f.requireNoError(err)
	if !slices.Equal(grants, []events.Grant{{Kind: events.GrantEdit, Value: "Inbox"}}) {
		t.Fatalf("the vault's grants = %q", grants)
	}
	f.requireNoError(second.SetGrants(events.ScopeVault, false, grants...))
	second.assertCalls(second.runSteps(events.Deny, useWrite("Inbox/F.md", "f")), "?denied")

	const newerFormat = `{"version":99,"value":[{"kind":"tool","value":"Write"}]}`
	harness.WriteFile(t, f.dataDirectory, "grants.json", newerFormat)
	turn = second.runAnswering(newNarrowAnswer(events.ScopeVault), useWrite("Inbox/G.md", "g"))
	second.assertCalls(turn, "?ok")
	if !slices.Equal(listNoticeCodes(turn), []string{"log_failed"}) ||
		harness.ReadFile(t, f.dataDirectory, "grants.json") != newerFormat {
		t.Errorf("expected a notice, and the newer file unchanged:\n%s", turn)
	}
}

func TestOutsideDirectoryIsGrantedReadOnly(t *testing.T) {
	f := newFixture(t, nil)
	papers := harness.CreateDir(t, map[string]string{"a.txt": "quokka\n", "Old/b.txt": "wombat\n"})
	other := harness.CreateDir(t, map[string]string{"a.txt": "swordfish\n"})
	f.requireNoError(os.Symlink(other, filepath.Join(papers, "link")))
	c := f.createConversation(conversation.Setup{Mode: conversation.ModeAuto})
	grant, err := f.manager.ResolveGrant(t.Context(), "read:"+papers)
	f.requireNoError(err)
	f.requireNoError(c.SetGrants(events.ScopeConversation, true, grant)) // before the log has a first Prompt

	c.assertCalls(c.runSteps(events.Deny,
		useRead(papers+"/a.txt"), harness.CallTool("Grep", "pattern", "[wh]", "path", papers, "output_mode", "content"),
		useRead(papers+"/link/a.txt"), useWrite(papers+"/c.txt", "c"),
	), "ok ok ?denied ?denied")
	f.assertLastRequest(map[string]bool{"quokka": true, "wombat": true, "You may read": true, "swordfish": false})

	f.closeManager()
	c = f.wrapConversation(f.openManager().Open(c.ID(), conversation.Setup{}))
	c.assertCalls(c.runSteps(events.Deny, useRead(papers+"/Old/b.txt")), "ok")
	f.requireNoError(os.RemoveAll(papers))
	f.requireNoError(os.Symlink(other, papers))
	c.assertCalls(c.runSteps(events.Deny, useRead(papers+"/a.txt")), "?denied")
}

func TestProtectedDirectoriesCannotBeGranted(t *testing.T) {
	f := newFixture(t, map[string]string{".git/config": "", "A.md": ""})
	link := filepath.Join(t.TempDir(), "link")
	f.requireNoError(os.Symlink(os.Getenv("SIDENOTE_HOME"), link))
	for text, expected := range map[string]string{
		"read:" + f.directory + "/.git":     "is in the vault",
		"read:" + filepath.Dir(f.directory): "contains the vault",
		"read:" + link:                      "data folder",
		"read:" + f.directory + "/A.md":     "no folder",
		"edit:.":                            "mode edit",
		"edit:.git":                         "with a dot",
		"edit:..":                           "outside",
	} {
		if _, err := f.openManager().ResolveGrant(t.Context(), text); err == nil ||
			!strings.Contains(err.Error(), expected) {
			t.Errorf("%s: error = %v, expected %q", text, err, expected)
		}
	}
}

func TestGrantAnswersThePendingRequestsThatItCovers(t *testing.T) {
	f := newFixture(t, nil)
	addresses := []string{"https://a.example/1", "https://a.example/2", "https://b.example/"}
	script := func(ctx context.Context, _ agent.Message, host agent.Host) (agent.TurnResult, error) {
		var group sync.WaitGroup
		for i, address := range addresses {
			call := agent.ToolCall{ID: strconv.Itoa(i), Name: "fetch", Kind: agent.KindFetch, Object: address}
			group.Go(func() { host.AuthorizeToolCall(ctx, call) })
		}
		group.Wait()
		return agent.TurnResult{}, nil
	}
	manager := f.newManagerWith(&agenttest.FakeProvider{Script: script})
	c := f.wrapConversation(manager.Create(events.KindAgent, conversation.Setup{}))
	c.sendPrompt("Fetch")
	askIDs := map[string]string{}
	for range addresses {
		ask := harness.WaitForEvent[events.Ask](c)
		askIDs[ask.Call] = ask.ID
	}
	answer := newNarrowAnswer(events.ScopeConversation)
	answer.ID = askIDs["0"]
	f.requireNoError(c.Answer(answer))
	harness.WaitForEvent[events.Allowed](c)
	if second := harness.WaitForEvent[events.Answer](c); second.ID != askIDs["1"] || second.Choice != events.Allow {
		t.Errorf("second answer = %+v, expected the call to the same host allowed", second)
	}
	f.requireNoError(c.Answer(events.Answer{ID: askIDs["2"], Choice: events.Deny}))
}

func TestEachForkHasItsOwnTitle(t *testing.T) {
	f := newFixture(t, nil)
	script := func(context.Context, agent.Message, agent.Host) (agent.TurnResult, error) {
		return agent.TurnResult{}, nil
	}
	manager := f.newManagerWith(&agenttest.FakeProvider{Script: script})
	c := f.wrapConversation(manager.Create(events.KindAgent, conversation.Setup{}))
	c.runTurn("Prices", events.Deny)
	fork := f.wrapConversation(c.Fork(1, ""))
	f.wrapConversation(fork.Fork(1, "And seats?"))
	f.wrapConversation(c.Fork(0, "Prices"))
	f.wrapConversation(c.Fork(0, "Costs"))
	summaries, err := manager.List(t.Context(), "")
	f.requireNoError(err)
	var titles []string
	for _, summary := range summaries {
		titles = append(titles, summary.Title)
	}
	slices.Sort(titles)
	expected := []string{"Costs", "Prices", "Prices (fork 2)", "Prices (fork 3)", "Prices (fork)"}
	if !slices.Equal(titles, expected) || fork.State().Title != "Prices (fork)" {
		t.Errorf("titles = %q, expected %q", titles, expected)
	}
}
