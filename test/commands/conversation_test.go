package commands_test

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

// conversationFixture is a fixture whose vault has the note A.md, and whose model stalls on the prompt "Stall".
type conversationFixture struct{ fixture }

func newConversationFixture(t *testing.T) conversationFixture {
	t.Parallel()
	f := conversationFixture{newFixture(t, map[string]string{"A.md": "old\n"})}
	f.model.On("Stall", demo.Reply{Blocks: []demo.Block{demo.NewTextBlock("The quok", "ka is a marsupial")}, Fault: demo.Stall})
	return f
}

func (f conversationFixture) listConversations(args ...string) (summaries []events.Summary) {
	f.t.Helper()
	output := f.home.MustRun(f.t, f.vault, append([]string{"conversations", "--json"}, args...)...)
	for line := range strings.Lines(output.Stdout) {
		var summary events.Summary
		if err := json.Unmarshal([]byte(line), &summary); err != nil {
			f.t.Fatal(err)
		}
		summaries = append(summaries, summary)
	}
	return summaries
}

// readSingleConversation returns the events of the vault's one conversation.
func (f conversationFixture) readSingleConversation() harness.Turn {
	f.t.Helper()
	return f.home.MustRun(f.t, f.vault, "conversations", "--json", f.listConversations()[0].ID).ParseEvents(f.t)
}

// waitForStalledReply reads until all the text of the reply to "Stall" has arrived.
func waitForStalledReply(server *harness.Server) {
	for !strings.Contains(harness.WaitForEvent[events.TextDelta](server).Text, "marsupial") {
	}
}

func TestAQueuedMessageSendsItsAttachmentsAsTheyAreWhenItStarts(t *testing.T) {
	f := newConversationFixture(t)
	harness.WriteFile(t, f.vault, "Deleted.md", "deleted text\n")
	f.model.On("Edit it", harness.CallEdit("A.md", "old", "new"))
	server := f.home.Serve(t, f.vault)
	server.Send("Edit it")
	ask := harness.WaitForEvent[events.Ask](server)
	server.SendCommand(map[string]any{"type": "Send", "text": "Summarise", "context": []events.Context{
		{Kind: events.ContextNote, Path: "A.md"}, {Kind: events.ContextNote, Path: "Deleted.md"},
	}})
	server.SendCommand(map[string]any{"type": "Unknown"}) // its error shows that the line before was read
	harness.WaitUntil(t, "the message is queued", func() bool { return server.Stderr() != "" })
	if err := os.Remove(f.vault + "/Deleted.md"); err != nil {
		t.Fatal(err)
	}
	server.Answer(ask, events.Allow)
	server.FinishTurn(events.Deny)

	turn := server.FinishTurn(events.Deny)
	attached := harness.RequireEvent[events.Prompt](t, turn).Context
	if len(attached) != 1 || attached[0].Text != "new\n" {
		t.Errorf("attached %+v, expected only the edited A.md", attached)
	}
	if !slices.ContainsFunc(harness.FilterEvents[events.Notice](turn), func(notice events.Notice) bool {
		return notice.Code == "not_sent" && strings.Contains(notice.Text, "Deleted.md")
	}) {
		t.Errorf("no notice names Deleted.md in:\n%s", turn)
	}
}

func TestServeSendsNoQueuedMessageAfterARateLimit(t *testing.T) {
	f := newConversationFixture(t)
	f.model.On("First", demo.Reply{Status: 429, Header: http.Header{
		"Anthropic-Ratelimit-Unified-Status": {"rejected"},
		"Anthropic-Ratelimit-Unified-Reset":  {strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10)},
		"Retry-After":                        {"3600"},
	}})
	server := f.home.Serve(t, f.vault)
	for _, text := range []string{"First", "Queued one", "Queued two"} {
		server.Send(text)
	}
	for range 3 {
		turn := server.FinishTurn(events.Deny)
		done := harness.RequireEvent[events.Done](t, turn)
		if done.Error == nil || done.Error.Code != events.RateLimited {
			t.Errorf("expected rate_limited in:\n%s", turn)
		}
	}
	if strings.Contains(f.model.LastRequest().Body, "Queued one") {
		t.Error("a queued message reached the API")
	}
	f.model.On("Later")
	turn := server.RunTurn("Later", events.Deny)
	if harness.RequireEvent[events.Done](t, turn).Reason != events.Completed {
		t.Errorf("a later message did not complete:\n%s", turn)
	}
}

func TestSearchFindsStoppedAndInterruptedReplies(t *testing.T) {
	f := newConversationFixture(t)
	stopped, killed := f.home.Serve(t, f.vault), f.home.Serve(t, f.vault)
	for _, server := range []*harness.Server{stopped, killed} {
		server.Send("Stall")
		waitForStalledReply(server)
	}
	stopped.Cancel()
	stopped.FinishTurn(events.Deny)
	stopped.RunTurn("Another turn", events.Deny)
	harness.KillProcess(t, killed.Cmd.Process.Pid)
	found := f.listConversations("--search", "QUOKKA")
	if len(found) != 2 || !strings.Contains(found[0].Snippet, "quokka") {
		t.Errorf("found %+v, expected both conversations", found)
	}
}

func TestOpeningAConversationKeepsItsTimestamp(t *testing.T) {
	f := newConversationFixture(t)
	killed := f.home.Serve(t, f.vault)
	killed.Send("Stall")
	waitForStalledReply(killed)
	harness.KillProcess(t, killed.Cmd.Process.Pid)
	killed.Close()
	f.home.MustRun(t, f.vault, "run", "Second")
	expected := f.listConversations()
	for _, summary := range slices.Concat(expected, expected[1:]) {
		f.home.MustRun(t, f.vault, "serve", "--conversation", summary.ID)
	}
	if actual := f.listConversations(); !slices.Equal(actual, expected) {
		t.Errorf("listed %+v, expected %+v", actual, expected)
	}
}

func TestAllowAlwaysGrantsNothingUnlessTheAskOfferedIt(t *testing.T) {
	f := newConversationFixture(t)
	f.model.On("Write both",
		harness.CallTool("Write", "file_path", "AGENTS.md", "content", "Instructions"),
		harness.CallTool("Write", "file_path", "B.md", "content", "Text"))
	server := f.home.Serve(t, f.vault)
	server.Send("Write both")
	server.Answer(harness.WaitForEvent[events.Ask](server), events.AllowAlways)
	turn := server.FinishTurn(events.Deny)
	if harness.FileExists(f.vault, "B.md") || len(harness.FilterEvents[events.Allowed](turn)) > 0 ||
		!harness.FileExists(f.vault, "AGENTS.md") ||
		harness.FilterEvents[events.Answer](turn)[0].Choice != events.Allow {
		t.Errorf("expected only the first call to be allowed:\n%s", turn)
	}
}

// terminalOutput collects what a pseudo-terminal has shown.
type terminalOutput struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *terminalOutput) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *terminalOutput) waitForText(t *testing.T, text string) {
	t.Helper()
	harness.WaitUntil(t, "the terminal shows "+text, func() bool {
		o.mu.Lock()
		defer o.mu.Unlock()
		return strings.Contains(o.text.String(), text)
	})
}

func TestTheTerminalAsksAgainAfterAnAlwaysThatItDidNotOffer(t *testing.T) {
	harness.RequireUnix(t)
	f := newConversationFixture(t)
	f.model.On("Write it", harness.CallTool("Write", "file_path", "AGENTS.md", "content", "Instructions"))
	cmd := f.home.Command(t, "run", "--vault", f.vault, "Write it")
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	var output terminalOutput
	go io.Copy(&output, terminal) //nolint:errcheck // it ends with the terminal
	output.waitForText(t, "y for yes, n for no")
	if _, err := terminal.WriteString("always\nn\n"); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err != nil || harness.FileExists(f.vault, "AGENTS.md") {
		t.Errorf("exit error %v; expected AGENTS.md not to be written", err)
	}
}

// startLongRun starts `run --json` on a reply that streams for minutes, and reads up to its first delta.
func (f conversationFixture) startLongRun() (*exec.Cmd, io.ReadCloser) {
	f.t.Helper()
	longReply := demo.NewReply(demo.NewTextBlock(slices.Repeat([]string{"More. "}, 3000)...))
	longReply.DeltaInterval = 50 * time.Millisecond
	f.model.On("Stream", longReply)
	cmd := f.home.Command(f.t, "run", "--json", "--vault", f.vault, "Stream")
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		f.t.Fatal(err)
	}
	for lines := bufio.NewScanner(stdout); lines.Scan() && !strings.Contains(lines.Text(), `"TextDelta"`); {
	}
	return cmd, stdout
}

func TestSIGHUPEndsARunWithDone(t *testing.T) {
	harness.RequireUnix(t)
	f := newConversationFixture(t)
	cmd, stdout := f.startLongRun()
	for range 2 { // a closing terminal and its shell each send one
		_ = cmd.Process.Signal(syscall.SIGHUP) // the process may have exited
		time.Sleep(2 * time.Millisecond)
	}
	rest, _ := io.ReadAll(stdout) // a short read fails the check below
	_ = cmd.Wait()                // the exit code is checked below
	if cmd.ProcessState.ExitCode() != 130 || !strings.Contains(string(rest), `"reason":"cancelled"`) {
		t.Errorf("%v after:\n%s", cmd.ProcessState, rest)
	}
}

func TestAClosedPipeEndsARunWithDone(t *testing.T) {
	harness.RequireUnix(t)
	f := newConversationFixture(t)
	cmd, stdout := f.startLongRun()
	stdout.Close()
	_ = cmd.Wait() // the exit code is checked below
	done := harness.RequireEvent[events.Done](t, f.readSingleConversation())
	if cmd.ProcessState.ExitCode() != 141 || done.Reason != events.Cancelled {
		t.Errorf("%v with %+v, expected exit code 141 and a cancelled turn", cmd.ProcessState, done)
	}
}
