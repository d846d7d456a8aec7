//go:build linux || darwin

package process

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// console is the master side of a pty. Reads fail once the tree has exited.
type console struct {
	*os.File
	tree *Tree
}

func startConsole(cmd *exec.Cmd, columns, rows int) (*console, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer slave.Close()
	c := &console{File: master}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setctty: true}
	cmd.Env = append(cmd.Environ(), "TERM=xterm-256color", "COLORTERM=truecolor")
	err = c.resize(columns, rows)
	if err == nil {
		c.tree, err = Start(cmd)
	}
	if err != nil {
		master.Close()
		return nil, err
	}
	return c, nil
}

func (c *console) resize(columns, rows int) error {
	return pty.Setsize(c.File, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
}

func (c *console) exitCode() int { return c.tree.ExitCode() }

func (c *console) killProcesses() {
	c.tree.Members()                              // record the jobs while they are still children of the shell
	_ = c.tree.cmd.Process.Signal(syscall.SIGHUP) // a shell ignores SIGTERM; this fails only if it has exited
	c.tree.Stop(500 * time.Millisecond)
	c.Close()
}

// NewShellCommand returns the command that starts the user's shell with env.
func NewShellCommand(env Env) *exec.Cmd {
	cmd := exec.Command(cmp.Or(env.Get("SHELL"), "/bin/sh"))
	cmd.Env = env
	// Start a login shell, as Terminal.app does: an app started from the Dock has no PATH or locale.
	if runtime.GOOS == "darwin" {
		cmd.Args = append(cmd.Args, "-l")
		cmd.Env = append([]string{"LANG=en_US.UTF-8"}, env...)
	}
	return cmd
}
