package harness

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// ListChildren returns the live child processes of pid.
func ListChildren(pid int) (children []int) {
	for child, parent := range readParentPIDs() {
		if parent == pid {
			children = append(children, child)
		}
	}
	return children
}

// IsAlive reports whether the process pid is running.
func IsAlive(pid int) bool {
	_, alive := readParentPIDs()[pid]
	return alive
}

func readParentPIDs() map[int]int {
	ps := exec.Command("ps", "-A", "-o", "pid=,ppid=,state=")
	out, err := ps.Output()
	if err != nil {
		panic(err)
	}
	parentPIDs := map[int]int{}
	for line := range strings.Lines(string(out)) {
		var pid, parent int
		var state string
		if _, err := fmt.Sscan(line, &pid, &parent, &state); err == nil && state[0] != 'Z' && pid != ps.Process.Pid {
			parentPIDs[pid] = parent
		}
	}
	return parentPIDs
}

// WaitForPIDs waits until the file name under dir lists count pids, and returns them. On Windows it skips the test.
func WaitForPIDs(t testing.TB, dir, name string, count int) (pids []int) {
	t.Helper()
	RequireUnix(t)
	WaitUntil(t, name+" is written", func() bool {
		return FileExists(dir, name) && strings.Count(ReadFile(t, dir, name), "\n") >= count
	})
	for word := range strings.FieldsSeq(ReadFile(t, dir, name)) {
		pid, err := strconv.Atoi(word)
		if err != nil {
			t.Fatalf("%s contains %q, expected a pid", name, word)
		}
		pids = append(pids, pid)
	}
	return pids
}

// KillProcess kills the process pid, without letting it clean up.
func KillProcess(t testing.TB, pid int) {
	t.Helper()
	process, err := os.FindProcess(pid)
	if err == nil {
		err = process.Kill()
	}
	if err != nil {
		t.Fatal(err)
	}
}
