package vault

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"sidenote/backend/history"
	"sidenote/backend/vault/journal"
)

// commandKey is the key of commands in Turn.openWrites.
const commandKey = ""

// Turn tracks the writes of one turn of an agent, and separates them from other authors'.
type Turn struct {
	vault      *Vault
	id         TurnID
	startTime  time.Time
	hasWritten atomic.Bool

	externalLock       *journal.ExternalLock
	backgroundCommands errgroup.Group
	ctx                context.Context // cancelled by End
	cancel             context.CancelFunc

	mu         sync.Mutex
	openWrites map[string][]journal.EndFunc // by path, or commandKey; the oldest first
}

// Changes is what changed during a turn, except by the user.
type Changes struct {
	Files       []Change
	BrokenLinks []BrokenLink // those that resolved before the turn
	Warning     string       // the history was corrupt, or a killed command left protected paths
}

// BeginTurn starts a turn. It does no I/O until the turn is about to change a file.
func (v *Vault) BeginTurn(conversation string, number int) *Turn {
	t := &Turn{
		vault: v, id: TurnID{Conversation: conversation, Number: number}, startTime: time.Now(),
		externalLock: v.journal.NewExternalLock(), openWrites: map[string][]journal.EndFunc{},
	}
	t.ctx, t.cancel = context.WithCancel(v.scanner.Context())
	return t
}

// CheckHistory returns an error if the history is unavailable.
func (t *Turn) CheckHistory(ctx context.Context) error {
	if err := cmp.Or(ctx.Err(), context.Cause(t.vault.scanner.Context())); err != nil {
		return err
	}
	_, err := t.vault.store.IsCheckpointed()
	return err
}

// BeginEdit stores the file rel, which the agent is about to write. After an error, nothing may be written. Until
// EndEdit, the agent is credited with the change that edit predicts or, if edit is nil, with any change to rel.
func (t *Turn) BeginEdit(ctx context.Context, rel string, edit EditFunc) error {
	end, err := t.vault.journal.BeginFileWrite(ctx, journal.Author{By: ByAgent, Turn: t.id}, rel, edit)
	if err == nil {
		t.addOpenWrite(rel, end)
	}
	return err
}

// EndEdit records the write to rel, whether or not it succeeded.
func (t *Turn) EndEdit(ctx context.Context, rel string) error { return t.endOldestWrite(ctx, rel) }

// BeginCommand and EndCommand are RunExternalWrite for a shell command whose start and end are
// reported in separate calls. After an error, the command may not run. onWait is Author.OnWait.
func (t *Turn) BeginCommand(ctx context.Context, onWait func()) error {
	end, err := t.vault.beginExternalWrite(ctx, Author{By: ByShell, Turn: t, OnWait: onWait})
	if err == nil {
		t.addOpenWrite(commandKey, end)
	}
	return err
}

// EndCommand records the changes of a command, whether or not it succeeded.
func (t *Turn) EndCommand(ctx context.Context) error { return t.endOldestWrite(ctx, commandKey) }

// ExtendCommand replaces EndCommand for a command that left background processes. It records the changes so far, and
// the command lasts until wait returns. End cancels the context given to wait, and waits for it.
func (t *Turn) ExtendCommand(ctx context.Context, wait func(context.Context)) error {
	t.backgroundCommands.Go(func() error {
		wait(t.ctx)
		return t.EndCommand(ctx)
	})
	return t.vault.Checkpoint(ctx)
}

// RecordUntrackedWrite records a write outside the vault or under a hidden directory, which cannot be undone.
func (t *Turn) RecordUntrackedWrite(path string, existed bool) error {
	t.hasWritten.Store(true)
	entry := history.Entry{By: ByAgent, Turn: t.id, New: history.State{Path: path, Modified: time.Now().UnixNano()}}
	if existed {
		entry.Old.Path = path
	}
	return t.vault.store.PutUntrackedEntry(entry)
}

func (t *Turn) addOpenWrite(key string, end journal.EndFunc) {
	t.hasWritten.Store(true)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.openWrites[key] = append(t.openWrites[key], end)
}

func (t *Turn) endOldestWrite(ctx context.Context, key string) error {
	t.mu.Lock()
	ends := t.openWrites[key]
	if len(ends) == 0 {
		t.mu.Unlock()
		return nil
	}
	t.openWrites[key] = ends[1:]
	t.mu.Unlock()
	return ends[0](ctx)
}

// End closes the turn. It scans only for an edit or a command that was
// never ended, and returns the recorded changes even if that fails.
func (t *Turn) End(ctx context.Context) (Changes, error) {
	t.cancel()
	if !t.hasWritten.Load() {
		return Changes{Warning: t.vault.guard.TakeNotice()}, nil
	}
	endErr := t.backgroundCommands.Wait()
	t.mu.Lock()
	openWrites := t.openWrites
	t.openWrites = map[string][]journal.EndFunc{}
	t.mu.Unlock()
	for _, ends := range openWrites {
		for _, end := range ends {
			endErr = errors.Join(endErr, end(ctx))
		}
	}
	defer t.vault.scanner.Spawn(t.vault.journal.Prune)
	outsideEntries, outsideErr := t.vault.store.ListExternalEntries(t.startTime)
	changes, err := summarizeTurn(ctx, t.vault, t.id, outsideEntries)
	return changes, errors.Join(endErr, outsideErr, err)
}

// EndCrashedTurn is Turn.End for a turn whose process has died.
func (v *Vault) EndCrashedTurn(ctx context.Context, id TurnID) (Changes, error) {
	recoverErr := v.journal.RecoverTurn(ctx, id)
	changes, err := summarizeTurn(ctx, v, id, nil)
	return changes, errors.Join(recoverErr, err)
}

func summarizeTurn(ctx context.Context, v *Vault, id TurnID, outsideEntries []history.Entry) (Changes, error) {
	files, links, err := v.undoer.SummarizeTurn(ctx, id, outsideEntries)
	warning := strings.TrimSpace(v.store.TakeCorruptionNotice() + " " + v.guard.TakeNotice())
	changes := Changes{Files: files, Warning: warning}
	for _, link := range links {
		changes.BrokenLinks = append(changes.BrokenLinks, BrokenLink{link.From, link.Target})
	}
	return changes, err
}
