package process

import (
	"cmp"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"github.com/charmbracelet/x/conpty"
	"golang.org/x/sys/windows"
)

// console is a ConPTY, whose output reaches EOF only after it is closed.
type console struct {
	terminal *conpty.ConPty
	// Duplicates of terminal's pipe handles. ConPty keeps using its own handles after Close, when their values may have
	// been reused for other files.
	input, output *os.File

	group      *group
	done       chan struct{}
	exitStatus uint32

	mu     sync.Mutex
	closed bool
}

func startConsole(cmd *exec.Cmd, columns, rows int) (*console, error) {
	if err := cmp.Or(cmd.Err, checkWorkingDirectory(cmd.Dir, "windows")); err != nil {
		return nil, err
	}
	terminal, err := conpty.New(columns, rows, 0)
	if err != nil {
		return nil, err
	}
	c := &console{terminal: terminal, done: make(chan struct{})}
	c.input, err = duplicateHandle(terminal.InPipeWriteFd())
	if err == nil {
		c.output, err = duplicateHandle(terminal.OutPipeReadFd())
	}
	if err == nil {
		err = c.startProcess(cmd)
	}
	if err != nil {
		c.input.Close()
		c.output.Close()
		go terminal.Close() // may block, because there is no reader
		return nil, err
	}
	return c, nil
}

func duplicateHandle(pipe uintptr) (*os.File, error) {
	var copied windows.Handle
	self := windows.CurrentProcess()
	err := windows.DuplicateHandle(self, windows.Handle(pipe), self, &copied, 0, false, windows.DUPLICATE_SAME_ACCESS)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(copied), "terminal"), nil
}

func (c *console) startProcess(cmd *exec.Cmd) error {
	// Start it suspended, so that it creates no child before it is in the job.
	pid, handle, err := c.terminal.Spawn(cmd.Path, cmd.Args, &syscall.ProcAttr{
		Dir: cmd.Dir, Env: Env(cmd.Environ()).sortForWindows(),
		Sys: &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED},
	})
	if err != nil {
		return err
	}
	process := windows.Handle(handle)
	c.group, err = resumeInNewJob(pid)
	if err != nil {
		killProcess(pid)
		windows.CloseHandle(process)
		return err
	}
	go c.waitForExit(process)
	return nil
}

func (c *console) Write(data []byte) (int, error) { return c.input.Write(data) }

func (c *console) Read(buffer []byte) (int, error) {
	n, err := c.output.Read(buffer)
	if err != nil {
		c.output.Close()
	}
	return n, err
}

func (c *console) waitForExit(process windows.Handle) {
	defer windows.CloseHandle(process)
	_, _ = windows.WaitForSingleObject(process, windows.INFINITE) // neither call fails on a valid handle
	_ = windows.GetExitCodeProcess(process, &c.exitStatus)
	c.group.release()
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.terminal.Close()
	c.input.Close()
	close(c.done)
}

func (c *console) resize(columns, rows int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return os.ErrClosed
	}
	return c.terminal.Resize(columns, rows)
}

func (c *console) exitCode() int {
	<-c.done
	return int(c.exitStatus)
}

func (c *console) killProcesses() {
	for _, pid := range c.group.listMembers() {
		killProcess(pid)
	}
	<-c.done
}

// NewShellCommand returns the command that starts the user's shell with env.
func NewShellCommand(env Env) *exec.Cmd {
	// LookPath returns "" for a shell that is not installed.
	pwshPath, _ := exec.LookPath("pwsh.exe")
	powershellPath, _ := exec.LookPath("powershell.exe")
	cmd := exec.Command(cmp.Or(pwshPath, powershellPath, env.Get("COMSPEC")))
	cmd.Env = env
	return cmd
}
