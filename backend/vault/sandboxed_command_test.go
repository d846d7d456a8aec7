package vault

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/access"
	"sidenote/backend/vault/guard"
	"sidenote/test/harness"
)

// runScript changes the vault as a command or another program would.
func runScript(t *testing.T, v *Vault, script string) {
	t.Helper()
	harness.RequireUnix(t)
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir = v.Root()
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

func beginGuarded(t *testing.T, turn *Turn, policy guard.Policy) *guard.Command {
	t.Helper()
	command, err := turn.BeginSandboxedCommand(t.Context(), nil, func() (guard.Policy, error) { return policy, nil })
	requireNoError(t, err)
	return command
}

func endGuarded(t *testing.T, turn *Turn, command *guard.Command) guard.Quarantine {
	t.Helper()
	quarantine, err := turn.EndSandboxedCommand(t.Context(), command)
	requireNoError(t, err)
	return quarantine
}

// joinRelative returns paths from the vault's root, sorted and joined by spaces.
func joinRelative(v *Vault, paths []string) string {
	return strings.ReplaceAll(strings.Join(slices.Sorted(slices.Values(paths)), " "), v.Root()+"/", "")
}

func newRuleFilter(v *Vault, denyRules ...string) *access.Filter {
	return access.New(v.Root(), "/nowhere", access.RuleSet{Deny: denyRules})
}

func TestSandboxedCommandListsProtectedPaths(t *testing.T) {
	v := openVault(t, nil)
	outside, err := filepath.EvalSymlinks(harness.CreateDir(t, map[string]string{"a": "", "denied": "", "d/.env": ""}))
	requireNoError(t, err)
	runScript(t, v, `mkdir -p .git Work/Journal Archive/Old; touch Work/.env Work/Journal/.x Archive/Old/a.md Archive/.y
		touch Rules.md Work/claude.md a.md; ln -s Rules.md AGENTS.md; ln a.md b.md; mkfifo pipe
		dd if=/dev/null of=Film.mp4 bs=1 seek=17000000`)
	filter := newRuleFilter(v, "Read(Journal/**)", "Edit(Archive/**)", "Read(/"+outside+"/denied)")
	turn := v.BeginTurn("c", 1)

	command := beginGuarded(t, turn, guard.Policy{Filter: filter, ReadableDirectories: []string{outside, v.Root()}})
	requireEqual(t, []string{outside}, command.ReadableDirectories)
	requireEqual(t, ".git Archive/.y Work/.env Work/Journal pipe OUT/d/.env OUT/denied OUT/denied",
		strings.ReplaceAll(joinRelative(v, command.MaskedPaths), outside, "OUT"))
	requireEqual(t, "AGENTS.md Archive Rules.md Work/claude.md", joinRelative(v, command.ReadOnlyPaths))
	requireEqual(t, nil, endGuarded(t, turn, command).Paths)

	runScript(t, v, `rm -r Archive/.y Work/Journal/.x .git pipe AGENTS.md; touch Archive/Old/.z`)
	command = beginGuarded(t, turn, guard.Policy{ProtectsUnrestorable: true})
	requireEqual(t, "Archive/Old/.z Work/.env", joinRelative(v, command.MaskedPaths))
	requireEqual(t, "Film.mp4 Work/claude.md a.md b.md", joinRelative(v, command.ReadOnlyPaths))
	requireEqual(t, nil, endGuarded(t, turn, command).Paths)
}

func TestManyReadOnlyFilesAreProtectedByTheirDirectory(t *testing.T) {
	v := openVault(t, nil)
	for i := range 300 {
		harness.WriteFile(t, v.Root(), fmt.Sprintf("Notes/Scans/%d.pdf", i), "")
	}
	harness.WriteFile(t, v.Root(), "Notes/Bills/1.pdf", "")
	turn := v.BeginTurn("c", 1)
	command := beginGuarded(t, turn, guard.Policy{Filter: newRuleFilter(v, "Edit(*.pdf)")})
	requireEqual(t, "Notes/Bills/1.pdf Notes/Scans", joinRelative(v, command.ReadOnlyPaths))
	runScript(t, v, "touch Notes/Scans/new.pdf") // only another program could
	requireEqual(t, nil, endGuarded(t, turn, command).Paths)
}

func TestNewProtectedPathsAreQuarantined(t *testing.T) {
	v := openVault(t, nil)
	runScript(t, v, `mkdir -p Project/.git; echo old >.old; echo a >A.md; echo b >B.md; ln -s A.md AGENTS.md`)
	turn := v.BeginTurn("c", 1)
	command := beginGuarded(t, turn, guard.Policy{Filter: newRuleFilter(v, "Read(Secret.md)")})
	// The command.
	runScript(t, v, `mkdir -p New/.git/hooks; echo hook >New/.git/hooks/x; echo rules >New/CLAUDE.md; mv B.md .B.md
		touch Secret.md New/kept.md .sidenote-fake.tmp; mkfifo pipe; ln -sf New/kept.md AGENTS.md
		chmod 0 New/.git New`)
	// Other programs.
	runScript(t, v, `mv Project Renamed; echo new >.new; mv .new .old`)
	quarantine := endGuarded(t, turn, command)

	requireEqual(t, ".B.md .sidenote-fake.tmp AGENTS.md New/.git New/CLAUDE.md Secret.md pipe",
		joinRelative(v, quarantine.Paths))
	requireEqual(t, "hook\n", harness.ReadFile(t, quarantine.Directory, "New/.git/hooks/x"))
	runScript(t, v, `test "$(find . | LC_ALL=C sort | xargs)" = \
		". ./.old ./A.md ./AGENTS.md ./New ./New/kept.md ./Renamed ./Renamed/.git"
		test "$(readlink AGENTS.md)" = A.md`)
}

func TestWritesThroughSidenoteAreNotQuarantined(t *testing.T) {
	v := openVault(t, tree{"A.md": "a"})
	harness.RequireUnix(t)
	turn := v.BeginTurn("c", 1)
	command := beginGuarded(t, turn, guard.Policy{})
	requireNoError(t, turn.BeginEdit(t.Context(), "CLAUDE.md", nil))
	harness.WriteFile(t, v.Root(), "CLAUDE.md", "approved")
	requireNoError(t, turn.EndEdit(t.Context(), "CLAUDE.md"))
	_, err := v.ApplyOperation(t.Context(), Trash("A.md"))
	requireNoError(t, err)
	defer v.PreserveInode("CLAUDE.md")()
	requireEqual(t, nil, endGuarded(t, turn, command).Paths)
}

func TestOverlappingCommandCannotRecreateAQuarantinedPath(t *testing.T) {
	v := openVault(t, nil)
	turn := v.BeginTurn("c", 1)
	first := beginGuarded(t, turn, guard.Policy{})
	runScript(t, v, "touch .x")
	second := beginGuarded(t, turn, guard.Policy{})
	requireEqual(t, []string{".x"}, endGuarded(t, turn, first).Paths)
	runScript(t, v, "echo again >.x")
	requireEqual(t, []string{".x"}, endGuarded(t, turn, second).Paths)
}

func TestQuarantineOnAnotherFileSystem(t *testing.T) {
	dataDirectory, err := os.MkdirTemp("/dev/shm", "sidenote-test-") //nolint:usetesting // another file system
	if err != nil {
		t.Skip("needs /dev/shm")
	}
	defer os.RemoveAll(dataDirectory)
	v, err := Open(t.TempDir(), dataDirectory)
	requireNoError(t, err)
	defer v.Close()
	turn := v.BeginTurn("c", 1)
	command := beginGuarded(t, turn, guard.Policy{})
	runScript(t, v, "mkdir -p .a/b; echo text >.a/b/c; ln -s b/c .a/link; mkfifo .a/pipe; chmod 0 .a/b/c .a/b")
	quarantine := endGuarded(t, turn, command)
	requireEqual(t, "text\n", harness.ReadFile(t, quarantine.Directory, ".a/link"))
	runScript(t, v, `test -z "$(ls -A)"`)
}
