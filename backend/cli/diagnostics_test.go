package cli_test

import (
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/test/harness"
)

func TestFailuresAreLoggedWithoutNoteTextPromptOrKey(t *testing.T) {
	const logPath = "sidenote/diagnostics.log"
	model, home, dir := newFixture(t)
	home = home.WithEnv("ANTHROPIC_API_KEY=sk-SECRET-key")
	harness.WriteFile(t, dir, "A.md", "SECRET note text\n")
	model.On("SECRET prompt", demo.Reply{Status: 400})
	runCommand := func(args ...string) harness.Output { return home.Run(t, "", append(args, "--vault", dir)...) }

	expectOutput(t, runCommand("search", "SECRET"), 0, "A.md:1: SECRET note text\n", "")
	if harness.FileExists(home.Dir, logPath) {
		t.Errorf("a successful command logged %s", harness.ReadFile(t, home.Dir, logPath))
	}

	expectOutput(t, runCommand("chat", "--model", "anthropic:haiku", "--attach", "A.md", "SECRET prompt"), 1, "", "400")
	request := model.LastRequest()
	if !strings.Contains(request.Body, "SECRET note") || request.Header.Get("Authorization") != "Bearer sk-SECRET-key" {
		t.Fatalf("the failed request lacked the note or the key: %s", request.Body)
	}
	expectOutput(t, runCommand("run", "SECRET prompt"), 1, "", "400")
	// This CLI echoes its input and the key, so both are in the error's message.
	failingCLI := harness.WriteScript(t, `read line; echo "$ANTHROPIC_API_KEY $line" >&2; exit 3`)
	home = home.WithEnv("SIDENOTE_CLAUDE_BIN=" + failingCLI)
	expectOutput(t, runCommand("run", "SECRET prompt"), 1, "", "sk-SECRET-key")

	logged := harness.ReadFile(t, home.Dir, logPath)
	for _, expected := range []string{"command=chat", "command=run", "turn.status=400", "turn.exit_code=3"} {
		if !strings.Contains(logged, expected) {
			t.Errorf("the log lacks %s:\n%s", expected, logged)
		}
	}
	if strings.Contains(logged, "SECRET") {
		t.Errorf("the log has private text:\n%s", logged)
	}
}
