//go:build soak && linux

package soak

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

// A turnFixture is one long conversation through `sidenote serve`, with the real CLI.
type turnFixture struct {
	*summaryRow
	t         *testing.T
	home      harness.Home
	vault     string
	server    *harness.Server
	script    atomic.Pointer[demo.Script]
	turnToken string // unique to the turn
}

func TestTurns(t *testing.T) {
	f := &turnFixture{
		summaryRow: newSummaryRow(t), t: t, vault: harness.CreateDir(t, map[string]string{"Log.md": "# Log\n"}),
	}
	// A harness.Model would retain every request, and each request contains the whole conversation.
	api, err := demo.Serve(func(r demo.Request) demo.Reply { return (*f.script.Load())(r) })
	harness.Must(t, err)
	defer api.Close()
	f.home = harness.NewHome(t, api.URL)
	f.server = f.home.Serve(t, f.vault)

	turnKinds := []func(){
		f.runAnswerTurn, f.runAnswerTurn, f.runAnswerTurn, f.runApprovalTurn, f.runApprovalTurn, f.runApprovalTurn,
		f.runApprovalTurn, f.runCancelledTurn, f.runCancelledTurn, f.runCancelledTurn, f.runInterruptedStreamTurn,
		f.runAPIErrorTurn, f.runAPIErrorTurn, f.runKilledCLITurn,
	}
	var memory, descriptors []int
	for n := 1; n <= *turnCount && !t.Failed(); n++ {
		f.turnToken = fmt.Sprintf("word%dx", n)
		turnKinds[f.IntN(len(turnKinds))]()
		descriptorEntries, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", f.server.Cmd.Process.Pid))
		harness.Must(t, err)
		memory = append(memory, readStatusMiB(f.server.Cmd.Process.Pid, "RssAnon"))
		descriptors = append(descriptors, len(descriptorEntries))
	}
	f.assertNoGrowth("MiB", memory, 8)
	f.assertNoGrowth("descriptors", descriptors, 3)

	f.server.Close()
	if remaining := listHomeProcesses(f.home); len(remaining) > 0 {
		t.Errorf("left running: %q", remaining)
	}
	id, _, _ := strings.Cut(f.home.Run(t, "", "conversations", "--vault", f.vault).Stdout, " ")
	stored := f.home.Run(t, "", "conversations", id, "--json", "--vault", f.vault).ParseEvents(t)
	if done := len(harness.FilterEvents[events.Done](stored)); done != len(memory) {
		t.Errorf("the log holds %d Done for %d turns", done, len(memory))
	}
}

// assertNoGrowth compares the median of the second fifth of samples, which is after warm-up, with that of the last.
func (f *turnFixture) assertNoGrowth(label string, samples []int, tolerance int) {
	computeMedian := func(fifth int) int {
		part := samples[len(samples)*fifth/5 : min(len(samples)*(fifth+1)/5+1, len(samples))]
		return slices.Sorted(slices.Values(part))[len(part)/2]
	}
	early := computeMedian(1)
	late := computeMedian(4)
	f.addRemarkf("%d → %d %s", early, late, label)
	if late > early+tolerance {
		f.t.Errorf("grew from %d to %d %s", early, late, label)
	}
}

func (f *turnFixture) startTurn(kind string, script demo.Script) {
	f.counts[kind]++
	f.script.Store(&script)
	f.server.Send("Turn " + f.turnToken)
}

func (f *turnFixture) finishTurn(choice events.Choice, reason events.Reason, code events.Code) harness.Turn {
	turn := f.server.FinishTurn(choice)
	done := harness.RequireEvent[events.Done](f.t, turn)
	if done.Reason != reason || done.Error != nil && done.Error.Code != code {
		f.t.Errorf("expected the turn %s %s:\n%s", reason, code, turn)
	}
	for _, command := range listHomeProcesses(f.home) {
		if strings.HasPrefix(command, "sleep ") {
			f.t.Errorf("%q outlived:\n%s", command, turn)
		}
	}
	return turn
}

func (f *turnFixture) assertAnswer(turn harness.Turn, expected string) {
	if actual := turn.Text(); actual != expected {
		f.t.Errorf("the answer reads %q, expected %q:\n%s", actual, expected, turn)
	}
}

func (f *turnFixture) runAnswerTurn() {
	f.startTurn("answers",
		harness.NewStepScript(demo.NewReply(demo.NewThinkingBlock("Let me see."), demo.NewTextBlock("It is ", f.turnToken))))
	f.assertAnswer(f.finishTurn(events.Deny, events.Completed, ""), "It is "+f.turnToken)
}

func (f *turnFixture) runApprovalTurn() {
	file := "Log.md"
	writeCall := harness.CallTool("mcp__vault__append_to_note", "path", file, "text", f.turnToken)
	switch f.IntN(3) {
	case 0:
		writeCall = harness.CallTool("Bash", "command", "echo "+f.turnToken+" >> "+file)
	case 1:
		file = f.turnToken + ".md"
		writeCall = harness.CallTool("Write", "file_path", file, "content", f.turnToken)
	}
	choice := []events.Choice{events.Allow, events.Deny}[f.IntN(2)]
	f.startTurn("approvals", harness.NewStepScript(writeCall))
	turn := f.finishTurn(choice, events.Completed, "")
	written := harness.FileExists(f.vault, file) && strings.Contains(harness.ReadFile(f.t, f.vault, file), f.turnToken)
	if written != (choice == events.Allow) || written != (len(harness.FilterEvents[events.Changes](turn)) == 1) ||
		len(harness.FilterEvents[events.Ask](turn)) != 1 {
		f.t.Errorf("after %s, written is %v:\n%s", choice, written, turn)
	}
}

// newBlockingScript returns a script that thinks and streams text. It then either stalls, or calls a command that
// starts a detached child and never exits.
func (f *turnFixture) newBlockingScript() demo.Script {
	words := strings.Split(strings.Repeat("so ,", 20), ",")
	reply := demo.Reply{DeltaInterval: 5 * time.Millisecond, Blocks: []demo.Block{
		demo.NewThinkingBlock(words...), demo.NewTextBlock(words...),
		demo.NewToolCallBlock("Bash", demo.Input{"command": "setsid sleep 600 & tail -f /dev/null"}),
	}}
	if f.IntN(4) == 0 {
		reply.Fault = demo.Stall
	}
	return harness.NewStepScript(reply)
}

// pickDelay returns a random delay that is skewed toward the start of a turn, where most of its steps occur.
func (f *turnFixture) pickDelay() time.Duration {
	return f.pickDuration(f.pickDuration(2*time.Second) + 1)
}

func (f *turnFixture) runCancelledTurn() {
	f.startTurn("stops", f.newBlockingScript())
	time.AfterFunc(f.pickDelay(), f.server.Cancel)
	f.finishTurn(events.Allow, events.Cancelled, "")
}

func (f *turnFixture) runKilledCLITurn() {
	f.startTurn("killed CLIs", f.newBlockingScript())
	harness.WaitForEvent[events.ThinkingDelta](f.server)
	cli := harness.ListChildren(f.server.Cmd.Process.Pid)
	time.AfterFunc(f.pickDelay(), func() {
		for _, pid := range cli {
			_ = syscall.Kill(pid, syscall.SIGKILL) // if it fails, the turn hangs
		}
	})
	f.finishTurn(events.Allow, events.Failed, events.Exited)
}

func (f *turnFixture) runInterruptedStreamTurn() {
	reply := demo.NewReply(demo.NewTextBlock("Only ", "once: ", f.turnToken))
	fault := []demo.Fault{demo.Disconnect, demo.StreamError}[f.IntN(2)]
	var injected atomic.Bool
	f.startTurn("cut streams", func(demo.Request) demo.Reply {
		if !injected.Swap(true) {
			return demo.Reply{Blocks: reply.Blocks, Fault: fault}
		}
		return reply
	})
	f.assertAnswer(f.finishTurn(events.Deny, events.Completed, ""), "Only once: "+f.turnToken)
}

func (f *turnFixture) runAPIErrorTurn() {
	status := []int{400, 401, 429, 500, 529}[f.IntN(5)]
	f.startTurn("API errors", func(demo.Request) demo.Reply {
		return demo.Reply{Status: status, Header: http.Header{"X-Should-Retry": {"false"}}}
	})
	f.finishTurn(events.Deny, events.Failed, events.ClassifyHTTPStatus(status))
}
