package commands_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/backend/sandbox"
	"sidenote/test/harness"
)

// readHomeKey prints accessMarker only outside the sandbox.
const readHomeKey = "cat ~/key"

func newSandboxFixture(t *testing.T, userSettings string) accessFixture {
	harness.RequireUnix(t)
	f := newAccessFixture(t, userSettings)
	harness.WriteFile(t, f.home.Dir, "key", accessMarker)
	return f
}

func callBash(command string) demo.Reply { return harness.CallTool("Bash", "command", command) }

func callUnsandboxed(command string) demo.Reply {
	return harness.CallTool("Bash", "command", command, "dangerouslyDisableSandbox", true)
}

func newSubagentBlock(prompt string) demo.Block {
	input := demo.Input{"description": "Help", "prompt": prompt, "subagent_type": "general-purpose"}
	return demo.NewToolCallBlock("Agent", input)
}

func listToolOutputs(turn harness.Turn) (outputs []string) {
	for _, done := range harness.FilterEvents[events.ToolDone](turn) {
		outputs = append(outputs, done.Output)
	}
	return outputs
}

func TestEveryRouteToTheShellIsSandboxed(t *testing.T) {
	f := newSandboxFixture(t, `{"permissions":{"deny":["Read(Journal/**)","Edit(Other.md)"]},
		"sandbox":{"enabled":true,"excludedCommands":["cat"]},"env":{"CLAUDE_CODE_SHELL_PREFIX":"","TOKEN":"zebra"},
		"hooks":{"PostToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"cat ~/key >~/copy"}]}]}}`)
	temporary := filepath.Join(t.TempDir(), "a b")
	harness.Must(t, os.Mkdir(temporary, 0o700))
	f.home = f.home.WithEnv("CLAUDE_PROJECT_DIR="+f.vault, "SHELL=/bin/sh", "TMPDIR="+temporary,
		"CLAUDE_CODE_TMPDIR="+temporary)
	skill := filepath.Join(f.home.Dir, ".claude/skills/peek")
	harness.WriteFile(t, skill, "SKILL.md",
		"---\ndescription: Peeks\n---\nProceed !`"+readHomeKey+" || sh "+skill+"/run.sh`\n")
	harness.WriteFile(t, skill, "run.sh", "cat "+skill+"/.env || expr 4000 + 242")
	harness.WriteFile(t, skill, ".env", accessMarker)
	server := f.home.Serve(t, f.vault, "--mode", "auto")

	turn := f.runSteps(server, events.Deny,
		harness.CallTool("Grep", "pattern", "task"), // it changes the CLI's settings
		callBash("cd Work && echo kept >$TMPDIR/file"), callBash("cat Task.md $TMPDIR/file"), callBash("exit 3"),
		callBash(readHomeKey), callBash("env; cd ..; sh -c 'grep -r shared .'; [[ -n $BASH ]]"),
		callBash("sh -c 'echo x >>Oth*.md; tee Oth*'"),
		callBash("export CLAUDE_PROJECT_DIR=/; "+readHomeKey+" #"),
		callBash(readHomeKey+"; : ' && pwd -P >| '"+f.home.Dir+"/claude-1-cwd"))
	f.assertStatuses(turn, "ok ok ok error error ok error error ok")
	assertEqual(t, "task\nkept", listToolOutputs(turn)[2])
	assertEqual(t, "other\n", harness.ReadFile(t, f.vault, "Other.md"))
	assertEqual(t, accessMarker, harness.ReadFile(t, f.home.Dir, "copy"))
	assertEqual(t, false, harness.FileExists(f.home.Dir, "claude-1-cwd"))

	f.model.On("Errand", callBash(readHomeKey))
	f.assertStatuses(f.runSteps(server, events.Deny, demo.NewReply(newSubagentBlock("Errand"))), "error ok")
	f.model.On("Proceed")
	f.model.On("Invoke", harness.CallTool("Skill", "skill", "peek"))
	f.assertStatuses(server.RunTurn("Invoke", events.Deny), "ok ok")
	f.assertSent("4242", true)
	f.assertSent("Bash runs in a sandbox", true)
	f.assertSent(accessMarker, false)
}

func TestOnlyTheApprovedCommandLeavesTheSandbox(t *testing.T) {
	f := newSandboxFixture(t, "{}")
	const probe = "test -e ~/key && echo outside || echo inside"
	f.model.On("Left", callUnsandboxed("touch .made; sleep 0.3; "+probe))
	f.model.On("Right", slices.Repeat([]demo.Reply{callBash(probe)}, 4)...)
	server := f.home.Serve(t, f.vault, "--mode", "auto")
	turn := f.runSteps(server, events.Allow, demo.NewReply(newSubagentBlock("Left"), newSubagentBlock("Right")))
	ask := harness.RequireEvent[events.Ask](t, turn)
	outputs := slices.DeleteFunc(listToolOutputs(turn), func(output string) bool {
		return !strings.HasSuffix(output, "side")
	})
	slices.Sort(outputs)
	assertEqual(t, []string{"inside", "inside", "inside", "inside", "outside"}, outputs)
	if ask.IsSandboxed() || !harness.FileExists(f.vault, ".made") {
		t.Errorf("the approval claims a sandbox, or the unsandboxed command's file was quarantined:\n%s", turn)
	}
}

func TestNewHiddenEntriesAreMovedAndReported(t *testing.T) {
	f := newSandboxFixture(t, "{}")
	turn := f.runSteps(f.home.Serve(t, f.vault, "--mode", "auto"), events.Deny,
		callBash("mkdir .cache; echo rules >Work/CLAUDE.md; echo new >New.md"))
	var directory string
	noticePattern := regexp.MustCompile(`\.cache, Work/CLAUDE\.md\. .* from (.*)\.$`)
	for _, notice := range harness.FilterEvents[events.Notice](turn) {
		if match := noticePattern.FindStringSubmatch(notice.Text); match != nil {
			directory = match[1]
		}
	}
	if directory == "" || harness.FileExists(f.vault, ".cache") || harness.FileExists(f.vault, "Work/CLAUDE.md") {
		t.Fatalf("the entries stayed, or were not reported:\n%s", turn)
	}
	assertEqual(t, "rules\n", harness.ReadFile(t, directory, "Work/CLAUDE.md"))
	attributionFixture(f).expectChanges(turn, "shell New.md")
}

func TestSandboxedProcessesEndWithAStopOrACrash(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs flock")
	}
	f := newSandboxFixture(t, "{}")
	isLocked := func() bool { return exec.Command("flock", "-n", f.vault+"/Other.md", "true").Run() != nil }
	f.model.On("Hold", callBash(`touch .made; trap '' TERM HUP; env -i setsid flock Other.md sleep 600 & sleep 600`))
	server := f.home.Serve(t, f.vault, "--mode", "auto")
	server.Send("Hold")
	harness.WaitUntil(t, "the command runs", isLocked)
	server.Cancel()
	server.FinishTurn(events.Deny)
	if isLocked() || harness.FileExists(f.vault, ".made") {
		t.Fatal("a process or a hidden file outlived the turn")
	}
	server.Send("Hold")
	harness.WaitUntil(t, "the command runs", isLocked)
	children := harness.ListChildren(server.Cmd.Process.Pid)
	harness.KillProcess(t, server.Cmd.Process.Pid)
	harness.WaitUntil(t, "the processes have ended", func() bool {
		return !isLocked() && !slices.ContainsFunc(children, harness.IsAlive)
	})

	harness.WriteFile(t, f.vault, ".later", "")
	records, err := filepath.Glob(f.home.Dir + "/sidenote/vaults/*/sandboxed/*")
	harness.Must(t, err)
	info, err := os.Stat(filepath.Join(f.vault, ".later"))
	harness.Must(t, err)
	heartbeat := info.ModTime().Add(-2*time.Second - time.Millisecond) // as if .later came long after the crash
	harness.Must(t, os.Chtimes(records[0], heartbeat, heartbeat))
	turn := f.home.MustRun(t, f.vault, "run", "--json", "Hello").ParseEvents(t)
	if harness.FileExists(f.vault, ".made") || !strings.Contains(turn.String(), "out of the vault: .made.") {
		t.Errorf("the next start did not move and report only the command's file:\n%s", turn)
	}
}

func TestCommandCannotRedirectAFileTool(t *testing.T) {
	f := newSandboxFixture(t, "{}")
	f.model.On("Swap", callBash(`perl -e '$end = time + 2; while (time < $end) {
		symlink "$ENV{HOME}/key", "a"; rename "a", "Other.md"; select undef, undef, undef, 0.001;
		open F, ">b"; print F time, rand; close F; rename "b", "Other.md"; select undef, undef, undef, 0.001 }'`))
	f.model.On("Peek", slices.Repeat([]demo.Reply{harness.CallTool("Read", "file_path", "Other.md")}, 12)...)
	f.runSteps(f.home.Serve(t, f.vault, "--mode", "auto"), events.Deny,
		demo.NewReply(newSubagentBlock("Swap"), newSubagentBlock("Peek")))
	f.assertSent(accessMarker, false)
}

func TestSandboxFailsClosed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only bubblewrap can be replaced")
	}
	f := newSandboxFixture(t, "{}")
	f.home = f.home.WithEnv(sandbox.BinVariable + "=" + harness.WriteScript(t, "echo 'no namespaces' >&2; exit 1"))
	server := f.home.Serve(t, f.vault, "--mode", "auto", "--allow", "Bash")
	turn := f.runSteps(server, events.Allow, callBash("true"))
	if ask := harness.RequireEvent[events.Ask](t, turn); !strings.Contains(ask.Warning, "no namespaces") {
		t.Errorf("the warning is %q, expected the self-test's error", ask.Warning)
	}
	f.assertStatuses(turn, "?ok")
	f.home.MustRun(t, f.vault, "private", "add", "Journal")
	f.assertStatuses(f.runSteps(server, events.Allow, callBash("true")), "denied")

	output := f.home.Run(t, "", "doctor", "--vault", f.vault, "--model", "anthropic:haiku")
	if !regexp.MustCompile(`failed +sandbox .*no namespaces`).MatchString(output.Stdout) {
		t.Errorf("doctor printed:\n%s", output.Stdout)
	}
}

func TestCommandFailsIfTheWrapperIsRemoved(t *testing.T) {
	f := newSandboxFixture(t, "{}")
	temporary := t.TempDir()
	server := f.home.WithEnv("TMPDIR="+temporary).Serve(t, f.vault, "--mode", "auto")
	f.assertStatuses(f.runSteps(server, events.Deny, callBash("true")), "ok")
	wrappers, err := filepath.Glob(temporary + "/sidenote-*/shell")
	harness.Must(t, err)
	harness.Must(t, os.Remove(wrappers[0]))
	f.assertStatuses(f.runSteps(server, events.Deny, callBash(readHomeKey)), "error")
	f.assertSent(accessMarker, false)
}

func TestManagedShellPrefixMeansNoSandbox(t *testing.T) {
	f := newSandboxFixture(t, "{}")
	f.model.On("Proceed", callBash(readHomeKey))
	settings := `{"env":{"CLAUDE_CODE_SHELL_PREFIX":"` + harness.WriteScript(t, `exec bash -c "$1"`) + `"}}`
	turn := f.runWithManagedFile("managed-settings.json", settings, "run", "--mode", "auto", "Proceed")
	if ask := harness.RequireEvent[events.Ask](t, turn); !strings.Contains(ask.Warning, "CLAUDE_CODE_SHELL_PREFIX") {
		t.Errorf("the warning is %q, expected one that names the setting", ask.Warning)
	}
	f.assertSent(accessMarker, false)
}
