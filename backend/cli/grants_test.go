package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"sidenote/test/harness"
)

func TestGrantsCommandChangesWhatRunAllows(t *testing.T) {
	model, home, dir := newFixture(t)
	papers := filepath.Join(harness.CreateDir(t, map[string]string{"a, b/paper.txt": "quokka"}), "a, b")
	model.On("Read", harness.CallTool("Read", "file_path", papers+"/paper.txt"))
	runCommand := func(args ...string) harness.Output { return home.Run(t, "", append(args, "--vault", dir)...) }
	expectDenial := func(isExpected bool, args ...string) {
		t.Helper()
		stderr := runCommand(append([]string{"run", "Read"}, args...)...).Stderr
		if strings.Contains(stderr, "Pass --allow 'read:") != isExpected {
			t.Errorf("run %q printed %q, expected a denial: %t", args, stderr, isExpected)
		}
	}
	expectDenial(true, "--allow", "Read,Grep")
	expectDenial(false, "--allow", "read:"+papers)
	expectOutput(t, runCommand("grants", "add", "read:"+papers), 0, "read:"+papers+"\n", "")
	expectDenial(false)
	expectOutput(t, runCommand("grants", "remove", "read:"+papers, "--json"), 0, `{"grants":[]}`+"\n", "")
	expectOutput(t, runCommand("grants", "remove", "Bash"), 1, "", "no grant")
	expectOutput(t, runCommand("grants", "add", "command:ls; rm x"), 2, "", "not a command prefix")
	expectOutput(t, runCommand("grants", "add", "read:"+dir), 2, "", "in the vault")
}
