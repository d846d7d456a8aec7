//go:build soak && linux

package soak

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"sidenote/test/harness"
)

// Go stores each failing input in the package's testdata, where it becomes a regression test.
func TestFuzzers(t *testing.T) {
	runGoTest := func(args ...string) (string, error) {
		cmd := exec.Command("go", append([]string{"test"}, args...)...)
		cmd.Dir = harness.RepoPath()
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	list, err := runGoTest("-list", "^Fuzz", "./backend/...")
	harness.Must(t, err)
	for _, match := range regexp.MustCompile(`((?:Fuzz\w*\n)+)ok\s+(\S+)`).FindAllStringSubmatch(list, -1) {
		for name := range strings.FieldsSeq(match[1]) {
			t.Run(name, func(t *testing.T) {
				r := newSummaryRow(t)
				out, err := runGoTest(match[2], "-run", "^$", "-fuzz", "^"+name+"$", "-fuzztime", fuzzDuration.String(),
					"-fuzzminimizetime", "2s", "-parallel", "1")
				progress := regexp.MustCompile(`(?s).*execs: (\d+)`).FindStringSubmatch(out)
				if err != nil || progress == nil {
					t.Fatalf("%v\n%s", err, out)
				}
				r.addRemarkf("%s inputs in %s", progress[1], *fuzzDuration)
			})
		}
	}
}
