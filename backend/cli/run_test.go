package cli_test

import (
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

func TestRunPrintsOnlyTheAnswerOnStdout(t *testing.T) {
	model, home, dir := newFixture(t)
	expectOutput(t, home.Run(t, "", "run", "--vault", dir, "Edit it"), 0, "Done.\n", "--mode edit or --allow Edit")
	if harness.ReadFile(t, dir, "A.md") != "old\n" {
		t.Error("the note was edited without approval")
	}
	expectOutput(t, home.Run(t, "Edit it", "run", "--vault", dir, "--allow", "Edit"), 0, "Done.\n",
		"modified A.md (agent)")

	model.On("--odd", demo.NewReply(demo.NewTextBlock("a\x1b[2Jb")))
	expectOutput(t, home.Run(t, "", "run", "--vault", dir, "--", "--odd", "words"), 0, "a\uFFFD[2Jb\n", "")
}

func TestExitCodes(t *testing.T) {
	model, home, dir := newFixture(t)
	model.On("Fail", demo.Reply{Status: 400})
	expectOutput(t, home.Run(t, "", "--version"), 0, "sidenote dev\n", "")
	expectOutput(t, home.Run(t, "", "run", "--mode", "wild", "hi"), 2, "", "--mode")
	expectOutput(t, home.Run(t, " \n", "run", "--vault", dir), 2, "", "empty")
	expectOutput(t, home.Run(t, "", "run", "--vault", dir, "--allow", "Bsah", "hi"), 2, "", "Bash")
	expectOutput(t, home.Run(t, strings.Repeat("x", 3<<20), "run", "--vault", dir), 1, "", "2 MiB")
	expectOutput(t, home.Run(t, "", "run", "hi"), 1, "", "cannot be a vault")
	expectOutput(t, home.Run(t, "", "run", "--vault", dir, "--conversation", "../x", "hi"), 1, "", "no conversation")
	expectOutput(t, home.Run(t, "", "run", "--vault", dir, "Fail"), 1, "", "refused the request (400)")
	expectOutput(t, home.Run(t, "", dir), 1, "", "cannot show a window")

	missing := home.WithEnv("SIDENOTE_CLAUDE_BIN=/no/claude").Run(t, "", "run", "--json", "--vault", dir, "hi")
	done := harness.RequireEvent[events.Done](t, missing.ParseEvents(t))
	if missing.Code != 1 || done.Error.Code != events.CLINotFound {
		t.Errorf("with no CLI: %+v", missing)
	}
	help := home.Run(t, "", "run", "--help")
	if help.Code != 0 || !strings.Contains(help.Stdout, "--allow") {
		t.Errorf("help: %+v", help)
	}
}

func TestCtrlCCancelsARun(t *testing.T) {
	harness.RequireUnix(t)
	model, home, dir := newFixture(t)
	model.On("Run", harness.CallTool("Bash", "command", "sleep 300 & echo $! > ~/pid; wait"))
	var stdout strings.Builder
	cmd := home.Command(t, "run", "--json", "--vault", dir, "--no-sandbox", "--allow", "Bash", "Run")
	cmd.Stdout = &stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	pids := append(harness.WaitForPIDs(t, home.Dir, "pid", 1), harness.ListChildren(cmd.Process.Pid)...)
	_ = cmd.Process.Signal(os.Interrupt)
	_ = cmd.Wait()
	done := harness.RequireEvent[events.Done](t, harness.Output{Stdout: stdout.String()}.ParseEvents(t))
	if cmd.ProcessState.ExitCode() != 130 || done.Reason != events.Cancelled ||
		slices.ContainsFunc(pids, harness.IsAlive) {
		t.Errorf("%v after:\n%s", cmd.ProcessState, &stdout)
	}
}

// terminalBuffer accumulates a terminal's output.
type terminalBuffer struct {
	sync.Mutex
	text string
}

func (s *terminalBuffer) Write(data []byte) (int, error) {
	s.Lock()
	defer s.Unlock()
	s.text += string(data)
	return len(data), nil
}

func (s *terminalBuffer) waitForText(t *testing.T, text string) {
	t.Helper()
	harness.WaitUntil(t, "the terminal shows "+text, func() bool {
		s.Lock()
		defer s.Unlock()
		return strings.Contains(s.text, text)
	})
}

func TestRunPromptsOnATerminal(t *testing.T) {
	harness.RequireUnix(t)
	model, home, dir := newFixture(t)
	model.On("Go on", harness.CallTool("Edit", "file_path", "A.md", "old_string", "old", "new_string", "new"),
		harness.CallTool("Bash", "command", "rm A.md"), colourQuestion)
	cmd := home.Command(t, "run", "--vault", dir, "Go on")
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	var screen terminalBuffer
	go io.Copy(&screen, terminal) //nolint:errcheck // it ends with the terminal
	for _, step := range [][2]string{{"+new", "y"}, {"Run rm A.md?", "keep it, please"}, {"2. Blue", "2"}} {
		screen.waitForText(t, step[0])
		_, _ = terminal.WriteString(step[1] + "\n")
	}
	screen.waitForText(t, "Done.")
	results := model.LastRequest().GetCurrentTurn().Results
	if cmd.Wait() != nil || harness.ReadFile(t, dir, "A.md") != "new\n" ||
		!strings.Contains(results[1].Content.String(), "keep it, please") ||
		!strings.Contains(results[2].Content.String(), "Blue") {
		t.Errorf("%v, with the results %+v", cmd.ProcessState, results)
	}
}

func TestDemoWithoutDisplayRunsOneTurn(t *testing.T) {
	t.Parallel()
	userModel := harness.NewModel(t)
	home := harness.NewHome(t, userModel.URL)
	out := home.Run(t, "", "demo", "--json", "--own-model")
	turn := out.ParseEvents(t)
	if out.Code != 0 || !strings.Contains(out.Stderr, "not a real one") ||
		!strings.Contains(turn.Text(), "[[Pricing]]") ||
		harness.RequireEvent[events.Changes](t, turn).Files[0].Path != "Projects/Pricing.md" ||
		len(userModel.Requests()) > 0 {
		t.Errorf("%s\n%s", out.Stderr, turn)
	}

	dir := harness.CreateDir(t, map[string]string{"Mine.md": "Pricing stays.\n"})
	out = home.Run(t, "", "demo", "--vault", dir)
	if out.Code != 0 || harness.ReadFile(t, dir, "Mine.md") != "Pricing stays.\n" {
		t.Errorf("on the user's own notes: %+v", out)
	}
}

func TestConversationsCommand(t *testing.T) {
	model, home, dir := newFixture(t)
	model.On("Name one", demo.NewReply(demo.NewTextBlock("The QUOK", "KA of Rottnest.")))
	runCommand := func(args ...string) harness.Output { return home.Run(t, "", append(args, "--vault", dir)...) }
	expectOutput(t, runCommand("conversations"), 0, "", "")
	id := runCommand("run", "--json", "Name one").ParseEvents(t)[0].Conversation
	otherID := runCommand("run", "--json", "Hello").ParseEvents(t)[0].Conversation
	expectOutput(t, runCommand("run", "--conversation", id, "And?"), 0, "OK.\n", "")
	if !strings.Contains(model.LastRequest().Body, "Rottnest") {
		t.Error("the follow-up lost its context")
	}

	expectOutput(t, runCommand("conversations", id), 0,
		"\n> Name one\n\nThe QUOKKA of Rottnest.\n\n> And?\n\nOK.\n", "")
	expectOutput(t, runCommand("conversations", id, "--rename", "Animals: a list"), 0, "", "")
	all := runCommand("conversations", id, "--json").ParseEvents(t)
	if len(harness.FilterEvents[events.Done](all)) != 2 {
		t.Errorf("printed:\n%s", all)
	}
	found := runCommand("conversations", "--search", "quokka animals").Stdout
	if !strings.HasPrefix(found, id) || strings.Contains(found, otherID) {
		t.Errorf("found %q", found)
	}
	expectOutput(t, runCommand("conversations", id, "--export"), 0, "Animals a list.md\n", "")
	expectOutput(t, runCommand("conversations", id, "--export"), 0, "Animals a list 2.md\n", "")
	note := harness.ReadFile(t, dir, "Animals a list.md")
	if !strings.Contains(note, "Name one\n\n## Claude Code\n\nThe QUOKKA of Rottnest.") {
		t.Errorf("exported %q", note)
	}
	expectOutput(t, runCommand("conversations", id, "--delete"), 0, "", "")
	expectOutput(t, runCommand("conversations", id), 1, "", "no conversation")
	expectOutput(t, runCommand("conversations", "--delete"), 2, "", "id")
	remaining := runCommand("conversations", "--json").Stdout
	if strings.Count(remaining, "\n") != 1 || !strings.Contains(remaining, `"title":"Hello"`) {
		t.Errorf("remaining conversations: %q", remaining)
	}
}
