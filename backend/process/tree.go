// Package process starts child processes that can be killed with all their descendants, and that do not outlive this
// process.
package process

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"time"
	"unicode/utf16"
)

// TreeTagPrefix starts the name of the variable that Start adds to a command's environment on Unix. It identifies the
// members of the tree after their parents have exited.
const TreeTagPrefix = "SIDENOTE_TREE_"

// Tree is a running process with its descendants. When the root exits, the rest are killed.
type Tree struct {
	cmd   *exec.Cmd
	group *group
	done  chan struct{}
}

// Start starts cmd. Its stdin and stdout should be files, such as the ends of
// an os.Pipe, because the tree reaps the process whether or not they were read.
func Start(cmd *exec.Cmd) (*Tree, error) {
	if err := checkWorkingDirectory(cmd.Dir, runtime.GOOS); err != nil {
		return nil, err
	}
	t := &Tree{cmd: cmd, done: make(chan struct{})}
	cmd.WaitDelay = 200 * time.Millisecond // a descendant may hold stderr open
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the forking thread exits.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var err error
		t.group, err = startGroup(cmd)
		started <- err
		if err != nil {
			return
		}
		_ = cmd.Wait() // ExitCode reports the result
		t.KillAllExcept(nil)
		t.group.release()
		close(t.done)
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return t, nil
}

// checkWorkingDirectory rejects a dir over Windows' length limit for working directories. Long path support does not
// raise that limit, and Windows reports it as an invalid name.
func checkWorkingDirectory(dir, goos string) error {
	const maxLength = 258
	if goos == "windows" && len(utf16.Encode([]rune(dir))) > maxLength {
		return fmt.Errorf("no program can start in a folder whose path is over %d characters; move %s", maxLength, dir)
	}
	return nil
}

// Done returns a channel that is closed when every process of the tree has exited.
func (t *Tree) Done() <-chan struct{} { return t.done }

// ExitCode waits for the tree and returns the root's exit code, or -1 if a signal ended it.
func (t *Tree) ExitCode() int {
	<-t.done
	return t.cmd.ProcessState.ExitCode()
}

// Members returns the pids of the live processes, including the root and detached ones.
func (t *Tree) Members() []int { return t.group.listMembers() }

// KillAllExcept kills every member that is not in excluded, and waits until they have exited.
func (t *Tree) KillAllExcept(excluded []int) {
	// A member can fork between being listed and being killed, so repeat until none is left. The deadline covers
	// members that this process may not signal, such as those started by sudo.
	deadline := time.Now().Add(2 * time.Second)
	for time.Now().Before(deadline) {
		targets := slices.DeleteFunc(t.Members(), func(pid int) bool { return slices.Contains(excluded, pid) })
		if len(targets) == 0 {
			return
		}
		for _, pid := range targets {
			killProcess(pid)
		}
		time.Sleep(time.Millisecond)
	}
}

// Stop terminates the root, kills it if it is still running after grace, and waits for the tree.
func (t *Tree) Stop(grace time.Duration) {
	t.Members() // record the descendants while their parents are alive
	terminateProcess(t.cmd.Process)
	select {
	case <-t.done:
	case <-time.After(grace):
		_ = t.cmd.Process.Kill() // it may have just exited
		<-t.done
	}
}
