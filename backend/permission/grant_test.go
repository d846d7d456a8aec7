package permission

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"sidenote/backend/agent"
)

func newCommandRequest(command string) Request {
	return Request{Call: agent.ToolCall{
		Name: "Tool", Kind: agent.KindExecute, Command: command, IsPOSIXShell: true, CanSandbox: true,
	}}
}

func newFetchRequest(address string) Request {
	return Request{Call: agent.ToolCall{Name: "Fetch", Kind: agent.KindFetch, Object: address}}
}

func newMoveRequest(changedPaths ...string) Request {
	return Request{Call: agent.ToolCall{Kind: agent.KindVault}, VaultToolWrites: true, ChangedPaths: changedPaths}
}

func newOutsideRequest(kind agent.ToolKind, resolved string) Request {
	return newRequest(kind, Path{Requested: "/papers/link", Resolved: filepath.FromSlash(resolved)})
}

func assertOutcome(t *testing.T, policy Policy, expected Outcome, request Request) {
	t.Helper()
	if verdict := policy.Evaluate(request); verdict.Outcome != expected {
		t.Errorf("verdict = %+v, expected outcome %d, for %+v", verdict, expected, request)
	}
}

func TestCommandGrantCoversOnlyItsPrefix(t *testing.T) {
	policy := newPolicy(ModeAsk, "command:git status", "command:ls", "command:'my tool'")
	for _, command := range []string{
		"git status", "git  status --short", `"git" 'sta'tus`, "ls *.md 2>/dev/null", "ls 'a; rm x' 2>&1",
		"git status && ls | ls\nls", `"my tool" x`, "ls 'a $(rm x)'",
	} {
		assertOutcome(t, policy, Allow, newCommandRequest(command))
	}
	for _, command := range []string{
		"", "git", "git statusx", "git -C x status", "git sta*", "./ls", "my tool", "git status; rm x", "ls && rm x",
		"ls | sh", "ls & rm x", "ls &", "ls\nrm x", "ls $(rm x)", "ls `rm x`", `ls "$(rm x)"`, "ls <(rm x)", "ls $X",
		"ls $((x))", "ls ${X@P}", "ls > x", "ls >> x", "ls >&x", "ls &>x", "ls < x", "> x", "ls <<E\nx\nE",
		"ls {x}>/dev/null", "PATH=. ls", "PATH=.; ls", "(ls)", "ls() { rm x; }; ls", "ls \\\r\nrm x", "ls # \\\nrm x",
		"ls *(e:rm:)", "ls $'\\x41'", "ls 'open", "export PATH=.; ls", "ls " + strings.Repeat("x", maxCommandBytes),
	} {
		assertOutcome(t, policy, Ask, newCommandRequest(command))
	}
	otherShell := newCommandRequest("ls")
	otherShell.Call.IsPOSIXShell = false
	assertOutcome(t, policy, Ask, otherShell)
}

// Bash is the oracle: a command that the prefix "granted" covers runs no other program, and creates no file.
func TestGrantedCommandsRunOnlyGrantedPrograms(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("this test needs Bash")
	}
	fragments := []string{
		"granted", " granted ", "other", " other ", " ", ";", "&&", "|", "&", "\n", "\r", "'", `"`, `\`, "$", "(", ")",
		"`", ">", "<", "2>&1", ">/dev/null", "#", "{", "}", ",", "=", "!", "*",
	}
	const prelude = "PATH=/nonexistent; granted() { :; }; other() { : > marker; }; eval \"$1\"; wait"
	policy := newPolicy(ModeAsk, "command:granted")
	random := rand.New(rand.NewPCG(1, 0))
	directory := t.TempDir()
	for allowedCount := 0; allowedCount < 200; {
		command := "granted "
		for range 3 + random.IntN(6) {
			command += fragments[random.IntN(len(fragments))]
		}
		if !strings.Contains(command, "other") || policy.Evaluate(newCommandRequest(command)).Outcome != Allow {
			continue
		}
		allowedCount++
		shell := exec.Command(bash, "-c", prelude, "bash", command)
		shell.Dir = directory
		shell.Env = []string{}
		output, _ := shell.CombinedOutput() // the exit status is irrelevant
		if entries, _ := os.ReadDir(directory); len(entries) > 0 || strings.Contains(string(output), "not found") {
			t.Fatalf("%q was allowed, but created %v and printed %q", command, entries, output)
		}
	}
}

func TestDomainGrantCoversExactlyItsHost(t *testing.T) {
	policy := newPolicy(ModeAsk, "domain:Example.com", "domain:bücher.example", "domain:localhost:8080")
	for _, address := range []string{
		"https://example.com", "http://EXAMPLE.com./a?b#c", "https://example.com:443/", "https://xn--bcher-kva.example",
		"http://localhost:8080/a",
	} {
		assertOutcome(t, policy, Allow, newFetchRequest(address))
	}
	for _, address := range []string{
		"https://www.example.com", "https://example.com.other.test", "https://notexample.com", "example.com", "",
		"https://example.com@other.test", "https://a@example.com", `https://other.test\@example.com`,
		"https://other.test/example.com", "https://other.test#.example.com", "https://example.com:8443",
		"ftp://example.com", "http://localhost", "https://exam\tple.com", "https://еxample.com",
	} {
		assertOutcome(t, policy, Ask, newFetchRequest(address))
	}
}

func TestDirectoryGrants(t *testing.T) {
	policy := newPolicy(ModeAsk, "edit:Inbox", "read:"+filepath.FromSlash("/papers"))
	assertOutcome(t, policy, Allow, newMoveRequest("Inbox/a.md", "Inbox/Old/a.md"))
	assertOutcome(t, policy, Allow, newOutsideRequest(agent.KindRead, "/papers/2020/a.pdf"))
	assertOutcome(t, policy, Allow, newOutsideRequest(agent.KindSearch, "/papers"))
	for _, request := range []Request{
		newMoveRequest(), newMoveRequest("Inbox2/a.md"), newMoveRequest("Inbox/a.md", "Index.md"),
		newMoveRequest("Inbox/AGENTS.md"), newOutsideRequest(agent.KindRead, "/papers2/a.pdf"),
		newOutsideRequest(agent.KindRead, "/home/key"), newOutsideRequest(agent.KindEdit, "/papers/a.md"),
	} {
		assertOutcome(t, policy, Ask, request)
	}
}

func TestSuggestGrants(t *testing.T) {
	policy := newPolicy(ModeAsk, "command:ls")
	for _, test := range []struct {
		request  Request
		expected string
	}{
		{newCommandRequest("git log -3 | wc -l; ls; wc a"), "[command:git log command:wc]"},
		{newCommandRequest("git -C a log"), "[]"},
		{newCommandRequest("wc a; python3 -c 1"), "[]"},
		{newCommandRequest("wc a > b"), "[]"},
		{newFetchRequest("https://Docs.example.com/a"), "[domain:docs.example.com]"},
		{newMoveRequest("A/B/a.md", "A/C/a.md"), "[edit:A]"},
		{newMoveRequest("A/a.md", "b.md"), "[]"},
		{newMoveRequest("A/CLAUDE.md"), "[]"},
		{newOutsideRequest(agent.KindRead, "/papers/a.pdf"), "[read:" + filepath.FromSlash("/papers]")},
		{newOutsideRequest(agent.KindRead, "/home/.ssh/key"), "[]"},
	} {
		if actual := fmt.Sprint(policy.SuggestGrants(test.request)); actual != test.expected {
			t.Errorf("grants = %s, expected %s, for %+v", actual, test.expected, test.request)
		}
	}
}

func TestParseGrantRejectsInvalidValues(t *testing.T) {
	for _, text := range []string{
		"command:", "command:a; b", "command:git *", "domain:", "domain:*.example.com", "domain:example.com/docs",
		"domain:https://example.com", "read:", "write:a",
	} {
		if grant, err := ParseGrant(text); err == nil {
			t.Errorf("%q was parsed as %+v", text, grant)
		}
	}
}

func TestUnsandboxedCommands(t *testing.T) {
	sandboxed := newCommandRequest("ls")
	declined := newCommandRequest("ls")
	declined.Call.RequestsNoSandbox = true
	unavailable := newCommandRequest("ls")
	unavailable.Call.CanSandbox = false
	unavailable.Call.NoSandboxReason = "This system has no sandbox."
	// expected has one letter (Allow, ? for Ask, Deny) for each of sandboxed, declined and unavailable.
	for _, test := range []struct {
		policy                     Policy
		noSandbox, hasPrivatePaths bool
		expected                   string
	}{
		{newPolicy(ModeAuto, "Tool"), false, false, "A??"},
		{newPolicy(ModeAuto, "Tool"), false, true, "A?D"},
		{newPolicy(ModeAuto), true, false, "???"},
		{newPolicy(ModeAsk, "command:ls"), true, false, "AAA"},
		{newPolicy(ModeAuto, "Tool"), true, true, "??D"},
	} {
		test.policy.NoSandbox = test.noSandbox
		test.policy.HasPrivatePaths = test.hasPrivatePaths
		actual := ""
		for _, request := range []Request{sandboxed, declined, unavailable} {
			verdict := test.policy.Evaluate(request)
			actual += outcomeLetters[verdict.Outcome]
			if verdict.Outcome == Ask && strings.Contains(verdict.Warning, "private") != test.hasPrivatePaths {
				t.Errorf("%+v: warning = %q", test, verdict.Warning)
			}
		}
		if actual != test.expected {
			t.Errorf("%+v: outcomes = %s", test, actual)
		}
	}
}
