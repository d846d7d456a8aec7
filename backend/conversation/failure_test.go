package conversation_test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sidenote/backend/claudecli"
	"sidenote/backend/conversation"
	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

// requireTurnFailure reads a turn that must fail with code, and with a message that contains messagePart.
func (c *testConversation) requireTurnFailure(code events.Code, messagePart string) harness.Turn {
	c.t.Helper()
	turn := c.requireTurnEnd(events.Failed, events.Deny)
	if failure := harness.RequireEvent[events.Done](c.t, turn).Error; failure.Code != code ||
		!strings.Contains(failure.Message, messagePart) {
		c.t.Errorf("expected %s and %q, got %+v", code, messagePart, failure)
	}
	return turn
}

// useCLIScript names a shell script as the CLI. In it, $claude is the real one.
func (f *fixture) useCLIScript(script string) {
	path := harness.WriteScript(f.t, "claude="+harness.ClaudePath()+"\n"+script)
	f.home = f.home.WithEnv(claudecli.BinVariable + "=" + path)
}

// recordCLIPIDs has each CLI write its pid to a file in the home.
func (f *fixture) recordCLIPIDs() { f.useCLIScript(`echo $$ >> ~/pids; exec $claude "$@"`) }

func TestAPIErrorStatuses(t *testing.T) {
	f := newFixture(t, nil)
	c := f.createConversation(conversation.Setup{})
	for _, test := range []struct {
		status      int
		code        events.Code
		messagePart string
	}{
		{401, events.SignedOut, "claude auth login"},
		{429, events.RateLimited, "Wait"},
		{529, events.APIError, "again"},
		{400, events.APIError, "scripted failure"},
		{404, events.APIError, "model"},
	} {
		f.model.On("Fail", demo.Reply{Status: test.status, Header: http.Header{"X-Should-Retry": {"false"}}})
		c.sendPrompt("Fail")
		turn := c.requireTurnFailure(test.code, test.messagePart)
		if harness.RequireEvent[events.Done](t, turn).Error.Status != test.status || turn.Text() != "" {
			t.Errorf("status %d:\n%s", test.status, turn)
		}
	}
	f.model.On("Quote", demo.NewReply(demo.NewTextBlock("API Error: 401 authentication_failed, rate limit")))
	c.runTurn("Quote", events.Deny)
}

func TestSubscriptionLimitReportsResetTime(t *testing.T) {
	f := newFixture(t, nil)
	f.home = f.home.WithEnv("ANTHROPIC_API_KEY=", "CLAUDE_CODE_OAUTH_TOKEN=scripted")
	resetTime := time.Now().Add(3 * time.Hour).Truncate(time.Second)
	f.model.On("Hello", demo.Reply{Status: 429, Header: http.Header{
		"Anthropic-Ratelimit-Unified-Status":               {"rejected"},
		"Anthropic-Ratelimit-Unified-Representative-Claim": {"five_hour"},
		"Anthropic-Ratelimit-Unified-Reset":                {strconv.FormatInt(resetTime.Unix(), 10)},
		"Retry-After":                                      {"10800"},
	}})
	c := f.createConversation(conversation.Setup{})
	c.sendPrompt("Hello")
	turn := c.requireTurnFailure(events.RateLimited, resetTime.Format("15:04"))
	if !slices.ContainsFunc(harness.FilterEvents[events.Notice](turn),
		func(n events.Notice) bool { return n.ResetsAt.Equal(resetTime) }) {
		t.Errorf("no notice has the time:\n%s", turn)
	}

	f.model.On("Busy", demo.Reply{Status: 429, Header: http.Header{"X-Should-Retry": {"false"}}})
	c = f.createConversation(conversation.Setup{})
	c.sendPrompt("Busy")
	turn = c.requireTurnFailure(events.RateLimited, "Wait")
	if slices.Contains(listNoticeCodes(turn), "rate_limit") {
		t.Errorf("a busy API was taken for the plan's limit:\n%s", turn)
	}
}

func TestConnectionErrorReportsRetries(t *testing.T) {
	f := newFixture(t, nil)
	closedServer, err := demo.Serve(nil)
	f.requireNoError(err)
	f.requireNoError(closedServer.Close())
	f.home = f.home.WithEnv("ANTHROPIC_BASE_URL=" + closedServer.URL)
	c := f.createConversation(conversation.Setup{})
	c.sendPrompt("Hello")
	turn := c.requireTurnFailure(events.APIError, "network")
	if !slices.Equal(listNoticeCodes(turn), []string{"retry", "retry", "retry"}) {
		t.Errorf("retries:\n%s", turn)
	}
}

func TestSignedOutCLIPicksUpASignIn(t *testing.T) {
	f := newFixture(t, nil)
	f.home = f.home.WithEnv("ANTHROPIC_API_KEY=")
	c := f.createConversation(conversation.Setup{})
	harness.WaitUntil(t, "the CLI has started", func() bool { return c.State().CLI != nil })
	if cli := c.State().CLI; cli.Credential != "" || cli.Error != nil {
		t.Errorf("state: %+v", cli)
	}
	c.sendPrompt("Hello")
	c.requireTurnFailure(events.SignedOut, "claude auth login")

	harness.WriteFile(t, f.home.Dir, ".claude/settings.json", `{"env":{"ANTHROPIC_API_KEY":"scripted"}}`)
	c.runTurn("Signed in now", events.Deny)
}

func TestCLIStartupFailures(t *testing.T) {
	const initializeScript = `read line; echo '{"type":"control_response","response":` +
		`{"subtype":"success","request_id":"sidenote-1","response":{%s}}}'; `
	const current = `"claude_code_version":"3.0.0","hooks_applied":true,"hook_on_failure_supported":true`
	for name, test := range map[string]struct {
		script      string
		code        events.Code
		messagePart string
	}{
		"exit":      {"echo 'rate limit, please log in' >&2; exit 3", events.Exited, "code 3"},
		"no result": {fmt.Sprintf(initializeScript, current) + "read line", events.NoResult, "again"},
		"not JSON":  {"read line; echo 'Usage: something else'", events.BadOutput, "something else"},
		"old": {
			fmt.Sprintf(initializeScript, `"claude_code_version":"2.0.99"`) + "cat", events.SpawnFailed,
			claudecli.MinVersion,
		},
		"no hooks": {fmt.Sprintf(initializeScript, "") + "cat", events.SpawnFailed, claudecli.MinVersion},
		"endless line": {
			fmt.Sprintf(initializeScript, current) + "read line; exec cat /dev/zero", events.BadOutput,
			"256 MiB",
		},
		"unknown flag": {
			`[ "$1" = --version ] && echo '1.0.5 (Claude Code)' && exit; echo 'unknown option' >&2; exit 1`,
			events.SpawnFailed, claudecli.MinVersion,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, nil)
			f.useCLIScript(test.script)
			c := f.createConversation(conversation.Setup{})
			c.sendPrompt("Hello")
			c.requireTurnFailure(test.code, test.messagePart)
		})
	}
}

func TestMissingCLIIsFoundOnceInstalled(t *testing.T) {
	f := newFixture(t, nil)
	f.home = f.home.WithEnv(claudecli.BinVariable + "=" + f.home.Dir + "/claude")
	c := f.createConversation(conversation.Setup{})
	c.sendPrompt("Hello")
	c.requireTurnFailure(events.CLINotFound, "npm install")
	f.requireNoError(os.Symlink(harness.ClaudePath(), f.home.Dir+"/claude"))
	c.runTurn("Installed now", events.Deny)
}

func TestKilledCLIFailsOnlyItsTurn(t *testing.T) {
	f := newFixture(t, nil)
	f.recordCLIPIDs()
	f.model.On("Speak", newStallingReply(demo.NewTextBlock("So far")))
	f.model.On("Run", useShell("echo $$ > ~/shell; sleep 300"))
	c := f.createConversation(conversation.Setup{NoSandbox: true, Allow: []string{"Bash"}})
	c.runTurn("Remember the quokka", events.Deny)

	c.sendPrompt("Speak")
	harness.WaitForEvent[events.TextDelta](c)
	harness.KillProcess(t, harness.WaitForPIDs(t, f.home.Dir, "pids", 1)[0])
	turn := c.requireTurnFailure(events.Exited, "killed")
	if turn.Text() != "So far" {
		t.Errorf("the text so far is lost:\n%s", turn)
	}

	c.sendPrompt("Run")
	shell := harness.WaitForPIDs(t, f.home.Dir, "shell", 1)[0]
	if !strings.Contains(f.model.LastRequest().Body, "quokka") {
		t.Error("the context is lost")
	}
	pids := harness.WaitForPIDs(t, f.home.Dir, "pids", 2)
	harness.KillProcess(t, pids[len(pids)-1])
	c.requireTurnFailure(events.Exited, "killed")
	if harness.IsAlive(shell) {
		t.Error("the command outlived its CLI")
	}
	c.runTurn("Are you there?", events.Deny)
}

func TestRetriedStreamShowsItsTextOnce(t *testing.T) {
	f := newFixture(t, nil)
	c := f.createConversation(conversation.Setup{})
	for name, test := range map[string]struct{ first, second demo.Reply }{
		"cut": {
			demo.Reply{Blocks: []demo.Block{demo.NewTextBlock("One ", "tw")}, Fault: demo.Disconnect},
			demo.NewReply(demo.NewTextBlock("One ", "two")),
		},
		"error event": {
			demo.Reply{Blocks: []demo.Block{demo.NewTextBlock("One ", "tw")}, Fault: demo.StreamError},
			demo.NewReply(demo.NewTextBlock("One ", "two")),
		},
		"cut call": {
			demo.Reply{Blocks: useShell("ls").Blocks, Fault: demo.Disconnect},
			demo.NewReply(demo.NewTextBlock("One ", "two")),
		},
		"cut after a block": {
			demo.Reply{
				Blocks: []demo.Block{demo.NewTextBlock("One "), demo.NewTextBlock("tw")},
				Fault:  demo.Disconnect,
			},
			demo.NewReply(demo.NewTextBlock("two")),
		},
		"out of tokens": {
			demo.Reply{Blocks: []demo.Block{demo.NewTextBlock("One ", "t")}, StopReason: "max_tokens"},
			demo.NewReply(demo.NewTextBlock("wo")),
		},
	} {
		var wasAttempted atomic.Bool
		f.model.OnFunc("", func(demo.Request) demo.Reply {
			if wasAttempted.Swap(true) {
				return test.second
			}
			return test.first
		})
		turn := c.runTurn(name, events.Deny)
		if strings.ReplaceAll(turn.Text(), "\n", "") != "One two" ||
			harness.RequireEvent[events.Result](t, turn).Text != "One two" {
			t.Errorf("%s:\n%s", name, turn)
		}
	}
}

func TestMalformedAndOversizedLinesAreSkipped(t *testing.T) {
	f := newFixture(t, nil)
	f.useCLIScript(`echo 'Welcome!'; printf '\377\000\n\n[1]\nnull\n{"type":"assistant"\n'
		$claude "$@" | while IFS= read -r line; do
			printf '%s\n' "$line"
			case $line in *'"content_block_start"'*)
				echo 'junk'; echo '{"type":"from_the_future","message":7}'
				echo '{"type":"assistant","message":{"content":[7,{"type":"hologram"}]},"parent_tool_use_id":[]}'
				printf '{"type":"user","tool_use_result":"'; head -c 50000000 /dev/zero | tr '\0' x; echo '"}'
			esac
		done`)
	c := f.createConversation(conversation.Setup{})
	turn := c.runTurn("Hello", events.Deny)
	if turn.Text() != "OK." {
		t.Errorf("got:\n%s", turn)
	}
}
