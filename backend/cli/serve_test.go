package cli_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

func TestServeHandlesPlansQuestionsAndCancellation(t *testing.T) {
	model, home, dir := newFixture(t)
	newWriteCall := func(path, text string) demo.Reply {
		return harness.CallTool("Write", "file_path", path, "content", text)
	}
	model.OnPlan("Plan", func(plan string) []demo.Reply {
		return []demo.Reply{
			colourQuestion,
			newWriteCall(plan, "First try"), harness.CallTool("ExitPlanMode"),
			newWriteCall(plan, "Second try"), harness.CallTool("ExitPlanMode"),
			newWriteCall("B.md", "teal"),
		}
	})
	server := home.Serve(t, dir, "--mode", "plan")
	server.Send("Plan")
	question := harness.WaitForEvent[events.Ask](server)
	if question.Kind != events.AskQuestion || question.Questions[0].Options[1].Label != "Blue" {
		t.Errorf("asked %+v", question)
	}
	server.SendCommand(map[string]any{
		"type": "Answer", "id": question.ID, "choice": "allow", "answers": map[string]string{"Which colour?": "Teal"},
	})
	firstPlan := harness.WaitForEvent[events.Ask](server)
	server.SendCommand(map[string]any{"type": "Answer", "id": firstPlan.ID, "choice": "deny", "text": "shorter"})
	asks := harness.FilterEvents[events.Ask](server.FinishTurn(events.Allow))
	results := model.LastRequest().GetCurrentTurn().Results
	if asks[2].Plan != "Second try" || asks[3].Tool != "Write" || harness.ReadFile(t, dir, "B.md") != "teal" ||
		!strings.Contains(results[0].Content.String(), "Teal") ||
		!strings.Contains(results[2].Content.String(), "shorter") {
		t.Errorf("asked %+v, and the model got %+v", asks, results)
	}

	server.Send("Speak")
	server.Send("Queued")
	harness.WaitForEvent[events.TextDelta](server)
	server.Cancel()
	first := server.FinishTurn(events.Deny)
	second := server.FinishTurn(events.Deny)
	if harness.RequireEvent[events.Done](t, first).Reason != events.Cancelled || second.Text() != "OK." {
		t.Errorf("actual:\n%s%s", first, second)
	}
}

func TestServeSkipsInvalidLinesAndDrainsItsQueue(t *testing.T) {
	_, home, dir := newFixture(t)
	invalidLines := []string{
		"nonsense", `{"type":"Dance"}`, `{"type":"Send"}`, `{"type":"Send","text":7}`,
		`{"type":"Answer","id":"x","choice":"allow"}`, strings.Repeat("x", 33<<20),
	}
	input := "\ufeff" + `{"type":"Cancel"}` + "\r\n\n" + strings.Join(invalidLines, "\n") + "\n" +
		`{"type":"Send","text":"Edit it"}` + "\r\n" + `{"type":"Send","text":"Hello"}`
	out := home.Run(t, input, "serve", "--vault", dir)
	allEvents := out.ParseEvents(t)
	if out.Code != 0 || strings.Count(out.Stderr, "\n") != len(invalidLines) ||
		len(harness.FilterEvents[events.Result](allEvents)) != 2 || harness.ReadFile(t, dir, "A.md") != "old\n" {
		t.Errorf("code %d:\n%s%s", out.Code, out.Stderr, allEvents)
	}
	expectOutput(t, home.Run(t, "", "serve", "--vault", dir), 0, "", "")
}

func TestCtrlCEndsServe(t *testing.T) {
	harness.RequireUnix(t)
	_, home, dir := newFixture(t)
	server := home.Serve(t, dir)
	server.Send("Speak")
	server.Send("Queued")
	harness.WaitForEvent[events.TextDelta](server)
	_ = server.Cmd.Process.Signal(os.Interrupt)
	done := harness.RequireEvent[events.Done](t, server.FinishTurn(events.Deny))
	server.Close()
	if done.Reason != events.Cancelled || server.Cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("%v after %+v", server.Cmd.ProcessState, done)
	}
}

func TestKillingSidenoteTerminatesTheAgentAndTheConversationResumes(t *testing.T) {
	model, home, dir := newFixture(t)
	model.On("Run", harness.CallTool("Bash", "command",
		"echo $$ > ~/pids; sleep 300 & echo $! >> ~/pids; setsid sleep 300 & echo $! >> ~/pids; wait"))
	server := home.Serve(t, dir, "--no-sandbox", "--allow", "Bash")
	id := server.RunTurn("Remember the quokka", events.Deny)[0].Conversation
	expectOutput(t, home.Run(t, "", "run", "--vault", dir, "--conversation", id, "hi"), 1, "", "open in another")
	expectOutput(t, home.Run(t, "", "conversations", "--vault", dir, id, "--delete"), 1, "", "open in another")

	server.Send("Run")
	pids := append(harness.WaitForPIDs(t, home.Dir, "pids", 3), harness.ListChildren(server.Cmd.Process.Pid)...)
	harness.KillProcess(t, server.Cmd.Process.Pid)
	harness.WaitUntil(t, "the CLI and its command are gone", func() bool {
		return !slices.ContainsFunc(pids, harness.IsAlive)
	})
	if requestCount := len(model.Requests()); requestCount != 2 {
		t.Errorf("the API was called %d times", requestCount)
	}

	expectOutput(t, home.Run(t, "", "run", "--vault", dir, "--conversation", id, "And?"), 0, "OK.\n", "")
	allEvents := home.Run(t, "", "conversations", "--vault", dir, id, "--json").ParseEvents(t)
	if harness.FilterEvents[events.Done](allEvents)[1].Reason != events.Interrupted ||
		!strings.Contains(model.LastRequest().Body, "quokka") {
		t.Errorf("after the crash:\n%s", allEvents)
	}
}
