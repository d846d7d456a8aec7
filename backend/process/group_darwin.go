package process

import (
	"bytes"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// startWithDeathSignal starts cmd so that it receives SIGTERM when this process exits. macOS has no parent-death
// signal, so a supervisor shell waits for EOF on a pipe whose only writer is this process.
func startWithDeathSignal(cmd *exec.Cmd) (release func(), err error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	supervisor := exec.Command("/bin/sh", "-c", `read line; kill -TERM "$0"`, strconv.Itoa(cmd.Process.Pid))
	supervisor.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	_, err = supervisor.StdinPipe()
	if err == nil {
		err = supervisor.Start()
	}
	if err != nil {
		killAndWait(cmd)
		return nil, err
	}
	return func() { killAndWait(supervisor) }, nil
}

// killAndWait kills and reaps cmd.
func killAndWait(cmd *exec.Cmd) {
	_ = cmd.Process.Kill() // fails only if it has exited
	_ = cmd.Wait()         // reports the kill
}

// listProcesses returns this user's live processes that started no earlier than this process.
func listProcesses() []process {
	self, _ := readProcess(os.Getpid())
	infos, err := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	if err != nil {
		slog.Warn("list processes", "err", err)
	}
	var table []process
	for i := range infos {
		if p, alive := convertKinfoProc(&infos[i]); alive && p.startTime >= self.startTime {
			table = append(table, p)
		}
	}
	return table
}

func readProcess(pid int) (p process, alive bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return p, false
	}
	return convertKinfoProc(info)
}

func convertKinfoProc(info *unix.KinfoProc) (p process, alive bool) {
	const zombie = 5 // SZOMB in sys/proc.h
	return process{
		pid: int(info.Proc.P_pid), parent: int(info.Eproc.Ppid), group: int(info.Eproc.Pgid),
		startTime: info.Proc.P_starttime.Nano(),
	}, info.Proc.P_stat != zombie
}

func hasInEnvironment(pid int, tag []byte) bool {
	// The read fails for a process that has exited or is another user's, which is no member.
	argumentsAndEnvironment, _ := unix.SysctlRaw("kern.procargs2", pid)
	return bytes.Contains(argumentsAndEnvironment, tag)
}
