//go:build linux || darwin

package process

import (
	"crypto/rand"
	"maps"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
)

// group tracks the members of a Tree. A process group is not enough, because the CLI starts each shell command in a new
// session. A member is a process that inherited tag in its environment, or whose parent or process group is a member's.
type group struct {
	tag     []byte
	release func()

	mu    sync.Mutex
	known map[int]process // members stay members after their parent exits
}

// process is a row of the system's process table.
type process struct {
	pid, parent, group int
	startTime          int64 // distinguishes processes with the same pid
}

func startGroup(cmd *exec.Cmd) (*group, error) {
	tag := TreeTagPrefix + rand.Text() + "=1"
	cmd.Env = append(cmd.Environ(), tag)
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true // isolate it from SIGINT on the controlling terminal
	release, err := startWithDeathSignal(cmd)
	if err != nil {
		return nil, err
	}
	g := &group{tag: []byte(tag), release: release}
	if root, alive := readProcess(cmd.Process.Pid); alive {
		g.known = map[int]process{root.pid: root}
	}
	return g, nil
}

func (g *group) listMembers() []int {
	g.mu.Lock()
	defer g.mu.Unlock()
	table := listProcesses()
	found := map[int]process{}
	groups := map[int]bool{}
	for _, p := range table {
		previous, isKnown := g.known[p.pid]
		if isKnown && previous.startTime == p.startTime || hasInEnvironment(p.pid, g.tag) {
			found[p.pid] = p
			groups[p.group] = true
		}
	}
	for changed := true; changed; {
		changed = false
		for _, p := range table {
			_, isMember := found[p.pid]
			_, isChild := found[p.parent]
			if !isMember && (isChild || groups[p.group]) {
				found[p.pid] = p
				groups[p.group] = true
				changed = true
			}
		}
	}
	g.known = found
	return slices.Collect(maps.Keys(found))
}

// Both calls fail only for a process that has exited or belongs to another user.
func killProcess(pid int)            { _ = syscall.Kill(pid, syscall.SIGKILL) }
func terminateProcess(p *os.Process) { _ = p.Signal(syscall.SIGTERM) }
