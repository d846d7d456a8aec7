package conversation

import (
	"context"
	"errors"
	"slices"
	"sync"

	"sidenote/backend/agent"
	"sidenote/backend/permission"
)

// gatedKinds are the calls that access files. They end without waiting for another call of the turn.
var gatedKinds = []agent.ToolKind{
	agent.KindExecute, agent.KindRead, agent.KindSearch, agent.KindEdit, agent.KindVault,
}

var errPathChanged = errors.New("the path now leads somewhere else; repeat the call")

// commandGate keeps a turn's sandboxed commands from overlapping its calls that access files outside the sandbox.
// Otherwise a command could replace a path that such a call has checked with a symbolic link, and the hidden files
// that such a call creates would be quarantined. The zero value is ready to use.
type commandGate struct {
	mu          sync.Mutex
	isInline    map[string]bool // of each running call, by ID
	isSandboxed bool            // of the running calls
	idle        chan struct{}   // closed when the last of them leaves
}

// admitCall waits until no call of the other kind runs. After nil, the caller must call leave.
func (g *commandGate) admitCall(ctx context.Context, call agent.ToolCall, isSandboxed bool) error {
	for {
		idle, err := g.tryEnter(call, isSandboxed)
		if idle == nil {
			return err
		}
		select {
		case <-idle:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// tryEnter returns a channel if call must wait for that, and try again.
func (g *commandGate) tryEnter(call agent.ToolCall, isSandboxed bool) (<-chan struct{}, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.isInline) == 0 {
		g.isInline = map[string]bool{}
		g.isSandboxed = isSandboxed
		g.idle = make(chan struct{})
	}
	if g.isSandboxed == isSandboxed {
		g.isInline[call.ID] = call.IsInline
		return nil, nil
	}
	for _, isOtherInline := range g.isInline {
		if call.IsInline && isOtherInline { // a skill's inline commands end together, so the wait would never end
			return nil, agent.ErrSandboxConflict
		}
	}
	return g.idle, nil
}

func (g *commandGate) releaseCall(callID string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if _, isRunning := g.isInline[callID]; isRunning && len(g.isInline) == 1 {
		close(g.idle)
	}
	delete(g.isInline, callID)
}

// journalCall prepares to record the effects of an approved call. The call must not run after an error.
// finish is nil if there is nothing to record.
func (t *turn) journalCall(ctx context.Context, a *approval) (finishFunc, error) {
	call := a.request.Call
	if !slices.Contains(gatedKinds, call.Kind) {
		return t.beginCall(ctx, a)
	}
	if err := t.commands.admitCall(ctx, call, a.decision.Sandbox != nil); err != nil {
		return nil, err
	}
	if !slices.EqualFunc(a.request.Paths, resolveOperands(t.vault, call), isSameTarget) {
		t.commands.releaseCall(call.ID)
		return nil, errPathChanged
	}
	finish, err := t.beginCall(ctx, a)
	if err != nil {
		t.commands.releaseCall(call.ID)
		return nil, err
	}
	return func(failed bool) error {
		defer t.commands.releaseCall(call.ID)
		if finish == nil {
			return nil
		}
		return finish(failed)
	}, nil
}

func isSameTarget(a, b permission.Path) bool {
	return a.Location == b.Location && getDisplayPath(a) == getDisplayPath(b)
}
