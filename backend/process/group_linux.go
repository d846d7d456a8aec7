package process

import (
	"bytes"
	"log/slog"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// startWithDeathSignal starts cmd so that it receives SIGTERM when this process exits.
func startWithDeathSignal(cmd *exec.Cmd) (release func(), err error) {
	CloseOnExec()
	cmd.SysProcAttr.Pdeathsig = syscall.SIGTERM
	return func() {}, cmd.Start()
}

// listProcesses returns the live processes that started no earlier than this process.
func listProcesses() []process {
	self, _ := readProcess(os.Getpid())
	entries, err := os.ReadDir("/proc")
	if err != nil {
		slog.Warn("list processes", "err", err)
	}
	var table []process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if p, alive := readProcess(pid); alive && p.startTime >= self.startTime {
			table = append(table, p)
		}
	}
	return table
}

func readProcess(pid int) (p process, alive bool) {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat") // empty if the process has exited
	// The fields of proc_pid_stat(5) from the third on. The command name before them may contain any byte.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 20 || fields[0] == "Z" || fields[0] == "X" {
		return p, false
	}
	p.pid = pid
	// The kernel writes these fields as decimal integers, so parsing cannot fail.
	p.parent, _ = strconv.Atoi(fields[1])
	p.group, _ = strconv.Atoi(fields[2])
	p.startTime, _ = strconv.ParseInt(fields[19], 10, 64)
	return p, true
}

func hasInEnvironment(pid int, tag []byte) bool {
	// The read fails for a process that has exited or is another user's, which is no member.
	environment, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return bytes.Contains(environment, tag)
}

// CloseOnExec sets FD_CLOEXEC on every descriptor above stderr. The web view's pipes lack the flag, and a child that
// inherits one blocks a fetch.
func CloseOnExec() {
	// Kernels before 5.11 reject the flag; the child still starts.
	_ = unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
}
