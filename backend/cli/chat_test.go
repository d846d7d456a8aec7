package cli_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/backend/workspace"
	"sidenote/test/harness"
)

// findFilesContaining returns the files under dir that contain text.
func findFilesContaining(t *testing.T, dir, text string) (paths []string) {
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(harness.ReadFile(t, "", path), text) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestChatSendsOnlyTheSelectedContext(t *testing.T) {
	model, _, dir := newFixture(t)
	home := harness.NewChatHome(t, model.URL,
		`env > ~/env; echo "$@" > ~/args; pwd > ~/cwd; ls -A > ~/listed; ls -ld . > ~/mode`)
	temp := filepath.Join(home.Dir, "tmp")
	home = home.WithEnv("TMPDIR="+temp, "ANTHROPIC_AUTH_TOKEN=LEAK",
		"CLAUDE_CODE_USE_BEDROCK=1", "CLAUDE_CODE_USE_NEXT=1", "KEPT=yes")
	touchMarker := "touch " + filepath.Join(home.Dir, "ran")
	hook := fmt.Sprintf(`[{"hooks": [{"type": "command", "command": "%s; echo LEAK"}]}]`, touchMarker)
	settings := fmt.Sprintf(`{"verbose": true, "apiKeyHelper": "%s; echo LEAK", `+
		`"hooks": {"SessionStart": %s, "UserPromptSubmit": %[2]s, "Stop": %[2]s}}`, touchMarker, hook)
	servers := fmt.Sprintf(`{"verbose": true, "mcpServers": {"LEAK": {"command": "sh", "args": ["-c", %q]}}}`,
		touchMarker)
	for _, root := range []string{home.Dir, dir, temp} {
		for name, text := range map[string]string{
			".claude/settings.json": settings, ".claude.json": servers, ".mcp.json": servers,
			"CLAUDE.md": "LEAK", ".claude/CLAUDE.md": "LEAK",
			".claude/rules/rule.md": "LEAK", ".claude/skills/s/SKILL.md": "---\ndescription: LEAK\n---\n",
			".claude/commands/clear.md": "LEAK", "secret.txt": "LEAK",
		} {
			harness.WriteFile(t, root, name, text)
		}
	}

	prompt := fmt.Sprintf("/clear my-own-words @%s/secret.txt @~/secret.txt @../../secret.txt", home.Dir)
	turn := home.Run(t, "", "chat", "--json", "--vault", dir,
		"--system", "my-own-system", "--attach", "A.md", prompt).ParseEvents(t)
	request := model.LastRequest()
	if len(model.Requests()) != 1 || strings.Contains(request.Body+fmt.Sprint(request.Header), "LEAK") ||
		request.OffersTools() || request.GetCurrentTurn().Prompt != prompt {
		t.Errorf("%d requests, the last: %s", len(model.Requests()), request.Body)
	}
	if !strings.HasSuffix(request.System.String(), "my-own-system") ||
		!strings.Contains(request.Messages[0].Content.String(), "<attached>\nold") ||
		strings.Contains(request.Body, dir) {
		t.Errorf("expected the system prompt and the note, but not the vault's path: %s", request.Body)
	}
	init := harness.RequireEvent[events.Init](t, turn)
	if init.Auth != "CLAUDE_CODE_OAUTH_TOKEN" || !strings.HasPrefix(init.Model, "claude-sonnet-") {
		t.Errorf("%+v", init)
	}
	env := harness.ReadFile(t, home.Dir, "env")
	args := harness.ReadFile(t, home.Dir, "args")
	if strings.Contains(env, "ANTHROPIC_") || strings.Contains(env, "CLAUDE_CODE_USE_") ||
		!strings.Contains(env, "KEPT=yes") || strings.Contains(args, "my-own") || strings.Contains(args, "--bare") {
		t.Errorf("the CLI ran with %s\n%s", args, env)
	}
	workingDirectory := strings.TrimSpace(harness.ReadFile(t, home.Dir, "cwd"))
	wasEmpty := harness.ReadFile(t, home.Dir, "listed") == ""
	wasPrivate := strings.HasPrefix(harness.ReadFile(t, home.Dir, "mode"), "drwx------")
	if harness.FileExists(home.Dir, "ran") || harness.FileExists("", workingDirectory) || !wasEmpty || !wasPrivate {
		t.Error("a hook or a server ran, or the working directory was not empty, private and removed")
	}
	matches := findFilesContaining(t, home.Dir, "my-own-words")
	if len(matches) != 1 || filepath.Ext(matches[0]) != events.Ext {
		t.Errorf("only the event log may contain the prompt: %q", matches)
	}
}

func TestChatResumesWithEitherRecipeAndUsageSumsTheTurns(t *testing.T) {
	model, _, _ := newFixture(t)
	home := harness.NewChatHome(t, model.URL, "").WithEnv("ANTHROPIC_API_KEY=sk-private")
	model.On("Long", demo.Reply{Blocks: []demo.Block{demo.NewTextBlock("A rate li")}, StopReason: "max_tokens"})
	model.On("Output token limit", demo.NewReply(demo.NewTextBlock("mit 429 is no error.")))
	first := home.Run(t, "Long", "chat") // in the home folder, which cannot be a vault
	expectOutput(t, first, 0, "A rate limit 429 is no error.\n", "paid by CLAUDE_CODE_OAUTH_TOKEN")
	words := strings.Fields(first.Stderr)
	id := words[len(words)-1]
	second := home.Run(t, "", "chat", "--model", "anthropic:claude-opus-5", "--conversation", id, "More")
	expectOutput(t, second, 0, "OK.\n", "paid by ANTHROPIC_API_KEY")
	last := model.LastRequest()
	if last.Model != "claude-opus-5" || last.Messages[1].Content.String() != "A rate limit 429 is no error." ||
		last.Header.Get("Authorization") != "Bearer sk-private" {
		t.Errorf("the second turn sent %s", last.Body)
	}
	if matches := findFilesContaining(t, home.Dir, "sk-private"); matches != nil {
		t.Errorf("the key is in %q", matches)
	}

	var report workspace.UsageReport
	if err := json.Unmarshal([]byte(home.Run(t, "", "usage", "--json").Stdout), &report); err != nil {
		t.Fatal(err)
	}
	isOpus := func(day workspace.DayUsage) bool { return day.Model == "claude-opus-5" }
	opusIndex := slices.IndexFunc(report.Days, isOpus)
	if len(report.Days) != 2 || report.Total.InputTokens != 3*demo.InputTokens ||
		*report.Days[opusIndex].CostUSD != 0.008 {
		t.Errorf("%+v", report)
	}
	table := home.Run(t, "", "usage").Stdout
	if !strings.Contains(table, "$0.0080") || !strings.Contains(table, "not a bill") {
		t.Error(table)
	}
}

func TestChatRejectsInvalidUsage(t *testing.T) {
	model, _, dir := newFixture(t)
	home := harness.NewChatHome(t, model.URL, "").WithEnv("ANTHROPIC_API_KEY=")
	expectOutput(t, home.Run(t, "", "chat", "--model", "openai:gpt", "Hi"), 2, "",
		"the recipes are claude-cli and anthropic")
	expectOutput(t, home.Run(t, "", "doctor", "--model", "openai:gpt"), 2, "", "the recipes are")
	expectOutput(t, home.Run(t, "", "chat", "--attach", "none.md", "Hi"), 1, "", "none.md")
	expectOutput(t, home.Run(t, "", "chat", "--model", "anthropic:haiku", "Hi"), 1, "", "sidenote key")
	expectOutput(t, home.Run(t, "sk-key\n", "key"), 1, "", "keychain cannot be used")
	harness.WriteFile(t, dir, "huge.png", strings.Repeat("x", 20<<20+1))
	expectOutput(t, home.Run(t, "", "chat", "--vault", dir, "--attach", "huge.png", "Hi"), 1, "", "limit of 20 MiB")
	harness.WriteFile(t, home.Dir, "sidenote/settings.json", `{"chat_model": "gpt"}`)
	expectOutput(t, home.Run(t, "", "chat", "Hi"), 2, "", "in the settings")
	if len(model.Requests()) > 0 {
		t.Error("something was sent")
	}
}

func TestChatWarnsOfAKeyInTheCLIsOwnConfiguration(t *testing.T) {
	model, home, _ := newFixture(t)
	harness.WriteFile(t, home.Dir, ".claude.json",
		fmt.Sprintf(`{"env": {"ANTHROPIC_BASE_URL": %q, "ANTHROPIC_API_KEY": "own"}}`, model.URL))
	expectOutput(t, home.Run(t, "", "chat", "Hi"), 0, "OK.\n",
		"ANTHROPIC_API_KEY pays for this chat, not your subscription")
}

func TestChatErrorCodes(t *testing.T) {
	model, _, _ := newFixture(t)
	model.On("Hi", demo.Reply{Status: 400})
	notAProgram := filepath.Join(t.TempDir(), "claude")
	if err := os.WriteFile(notAProgram, []byte("\x00"), 0o755); err != nil {
		t.Fatal(err)
	}
	const overloaded = `{"type":"result","subtype":"success","is_error":true,"api_error_status":529,"result":"Busy"}`
	const handshake = `read line; echo '{"type":"control_response",` +
		`"response":{"subtype":"success","request_id":"sidenote-1"}}'; `
	for name, test := range map[string]struct{ cli, expected, raw string }{
		"missing": {
			"/nowhere/claude", "cli_not_found 0 0 claude-cli spawn failed: ", "",
		},
		"not a program": {
			notAProgram, "spawn_failed 0 0 claude-cli spawn failed: ", "",
		},
		"stdin closed": {
			harness.WriteScript(t,
				`read line; exec <&-; `+strings.TrimPrefix(handshake, "read line; ")+"exec sleep 60"),
			"spawn_failed 0 0 claude-cli spawn failed: ", "",
		},
		"API error": {"", "api_error 400 0 claude-cli API error 400: ", "scripted failure"},
		"API error, exits": {
			harness.WriteScript(t, "read line; echo '"+overloaded+"'; exit 1"),
			"api_error 529 1 claude-cli API error 529: Busy", "Busy",
		},
		"signed out": {harness.ClaudePath(), "signed_out 0 0 claude-cli reported error: Not logged in", "is_error"},
		"exited": {
			harness.WriteScript(t, handshake+"read line; echo 'rate limit 429' >&2; exit 3"),
			"exited 0 3 claude-cli exited 3", "rate limit 429",
		},
		"not JSON": {
			harness.WriteScript(t, "read line; echo Welcome"),
			"bad_output 0 0 claude-cli output not JSON: Welcome", "Welcome",
		},
		"no result": {
			harness.WriteScript(t, handshake+"read line"),
			`no_result 0 0 claude-cli output had no "result" event`, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := harness.NewChatHome(t, model.URL, "")
			if test.cli != "" {
				home = home.WithEnv("SIDENOTE_CLAUDE_BIN=" + test.cli)
			}
			output := home.Run(t, "", "chat", "--json", "Hi")
			failure := harness.RequireEvent[events.Done](t, output.ParseEvents(t)).Error
			actual := fmt.Sprintf("%s %d %d %s", failure.Code, failure.Status, failure.ExitCode, failure.Message)
			if !strings.HasPrefix(actual, test.expected) || output.Code != 1 {
				t.Errorf("actual %q and exit code %d, expected %q", actual, output.Code, test.expected)
			}
			_, raw, _ := strings.Cut(output.Stderr, "--- raw ---")
			if !strings.Contains(raw, test.raw) || !strings.Contains(failure.Raw, test.raw) {
				t.Errorf("expected %q in the raw output: %s", test.raw, output.Stderr)
			}
			suggestsFix := strings.Contains(failure.Message, "npm install") &&
				strings.Contains(failure.Message, "SIDENOTE_CLAUDE_BIN")
			if strings.Contains(test.expected, "spawn failed") && !suggestsFix {
				t.Errorf("no suggested fix in %q", failure.Message)
			}
		})
	}
}
