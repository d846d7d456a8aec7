package doctor

import (
	"strings"
	"sync"
	"testing"
	"time"

	"sidenote/backend/chat"
	"sidenote/backend/claudecli"
	"sidenote/backend/demo"
	"sidenote/backend/process"
	"sidenote/backend/vault"
	"sidenote/test/harness"
)

func newInputs(t *testing.T, home harness.Home, models ...string) Inputs {
	t.Setenv("SIDENOTE_HOME", t.TempDir())
	v, err := vault.Open(harness.CreateDir(t, map[string]string{"A.md": "a"}), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { v.Close() })
	v.Start()
	dependencies := chat.Dependencies{
		Getenv: process.Env(home.Env).Get, FindCLI: claudecli.Locator{Env: home.Env}.FindCLI,
	}
	return Inputs{Dependencies: dependencies, Vault: v, Models: models}
}

// assertReport checks each result against one of expected: a status, a space, and a substring of the detail.
func assertReport(t *testing.T, report CheckReport, expectedOK bool, expected ...string) {
	t.Helper()
	if report.OK != expectedOK || len(report.Checks) != len(expected) {
		t.Fatalf("%+v", report)
	}
	for i, check := range report.Checks {
		status, substring, _ := strings.Cut(expected[i], " ")
		if string(check.Status) != status || !strings.Contains(check.Detail, substring) {
			t.Errorf("the result is %+v, expected %s", check, expected[i])
		}
	}
}

func TestModelsAreProbedConcurrently(t *testing.T) {
	model := harness.NewModel(t)
	var barrier sync.WaitGroup
	barrier.Add(2)
	model.OnFunc("", func(request demo.Request) demo.Reply {
		if request.Model == "wrong" {
			return demo.Reply{Status: 404}
		}
		if strings.HasPrefix(request.Model, "claude") { // neither is answered until both requests have arrived
			barrier.Done()
			barrier.Wait()
		}
		return demo.NewReply(demo.NewTextBlock("OK"))
	})
	inputs := newInputs(t, harness.NewChatHome(t, model.URL, ""),
		"claude-cli:sonnet", "claude-cli:haiku", "anthropic:own", "anthropic:wrong")
	assertReport(t, Run(t.Context(), inputs), false, "ok /", "ok 2.", "ok signed in",
		"ok the diagnostic log is /", "ok notes: 1", "ok ", "ok ",
		"ok paid by CLAUDE_CODE_OAUTH_TOKEN", "ok paid by", "ok paid by ANTHROPIC_API_KEY", "failed model's name")
}

func TestEachFailureHasRemedy(t *testing.T) {
	home := harness.NewHome(t, "")
	assertReport(t, CheckCLI(t.Context(), newInputs(t, home).Dependencies), false,
		"ok /", "ok 2.", "failed claude auth login")
	outdatedHome := home.WithEnv("SIDENOTE_CLAUDE_BIN=" + harness.WriteScript(t, "echo '1.0.0 (Claude Code)'"))
	assertReport(t, CheckCLI(t.Context(), newInputs(t, outdatedHome).Dependencies), false,
		"ok /", "failed claude update", "failed claude doctor")

	inputs := newInputs(t, home.WithEnv("SIDENOTE_CLAUDE_BIN=/nowhere/claude"))
	inputs.Vault, inputs.VaultErr = vault.Open("/nowhere", t.TempDir())
	t.Setenv("SIDENOTE_HOME", harness.WriteScript(t, ""))
	assertReport(t, Run(t.Context(), inputs), false, "failed npm install", "unknown path", "unknown path",
		"failed SIDENOTE_HOME", "failed --vault", "unknown vault", "ok ", "failed npm install")
}

func TestTimedOutProbeReceivesSIGTERMAndIsUnknown(t *testing.T) {
	model := harness.NewModel(t)
	model.On("", demo.Reply{Fault: demo.Stall})
	home := harness.NewChatHome(t, model.URL, `trap 'touch ~/terminated; exit' TERM; sleep 60 & wait`)
	inputs := newInputs(t, home)
	checks := []checkSpec{inputs.newModelCheck("claude-cli:sonnet"), inputs.newModelCheck("anthropic:sonnet")}
	if checks[0].timeout != 30*time.Second || checks[1].timeout != 5*time.Second {
		t.Errorf("the timeouts are %s and %s", checks[0].timeout, checks[1].timeout)
	}
	checks[0].timeout = 2 * time.Second
	checks[1].timeout = 2 * time.Second
	assertReport(t, runChecks(t.Context(), checks), true,
		"unknown no answer within 2 s", "unknown no answer within 2 s")
	if !harness.FileExists(home.Dir, "terminated") {
		t.Error("the CLI received no SIGTERM")
	}
}
