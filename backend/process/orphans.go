package process

import (
	"context"
	"os"
	"slices"
	"time"
)

const (
	orphanPollInterval = 50 * time.Millisecond
	// orphanGracePeriod is the time between the request to terminate and the kill.
	orphanGracePeriod = time.Second
)

// FindOrphans returns the members that neither are in baseline, an earlier result of Members, nor descend from one
// that is. These are the background processes whose parent started after baseline and has exited.
func (t *Tree) FindOrphans(baseline []int) []int {
	return selectOrphans(readParentPIDs(t.Members()), baseline)
}

// selectOrphans takes the parent pid of each member, by pid.
func selectOrphans(parents map[int]int, baseline []int) (orphans []int) {
	for pid := range parents {
		ancestor := pid
		for range len(parents) { // bounded, because a reused pid can make a cycle on Windows
			parent := parents[ancestor]
			_, isMember := parents[parent]
			if !isMember || slices.Contains(baseline, ancestor) {
				break
			}
			ancestor = parent
		}
		if !slices.Contains(baseline, ancestor) {
			orphans = append(orphans, pid)
		}
	}
	return orphans
}

// WaitForOrphans returns when FindOrphans(baseline) is empty. If ctx ends first it terminates them, kills those
// that outlive orphanGracePeriod, and returns true.
func (t *Tree) WaitForOrphans(ctx context.Context, baseline []int) (terminated bool) {
	orphans := t.pollOrphans(ctx, baseline)
	if len(orphans) == 0 {
		return false
	}
	for _, pid := range orphans {
		terminatePID(pid)
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), orphanGracePeriod)
	defer cancel()
	if len(t.pollOrphans(grace, baseline)) > 0 {
		members := t.Members()
		orphans = selectOrphans(readParentPIDs(members), baseline)
		t.KillAllExcept(slices.DeleteFunc(members, func(pid int) bool { return slices.Contains(orphans, pid) }))
	}
	return true
}

// StopOrphans is WaitForOrphans without the wait.
func (t *Tree) StopOrphans(baseline []int) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	t.WaitForOrphans(ctx, baseline)
}

// terminatePID calls terminateProcess, unless the process pid has exited.
func terminatePID(pid int) {
	p, err := os.FindProcess(pid)
	if err == nil {
		terminateProcess(p)
		_ = p.Release() // fails only for an invalid handle
	}
}

// pollOrphans returns nil when none is left, or those that run when ctx ends.
func (t *Tree) pollOrphans(ctx context.Context, baseline []int) []int {
	for {
		orphans := t.FindOrphans(baseline)
		if len(orphans) == 0 || ctx.Err() != nil {
			return orphans
		}
		select {
		case <-ctx.Done():
		case <-time.After(orphanPollInterval):
		}
	}
}
