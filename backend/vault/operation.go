package vault

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"sidenote/backend/errcode"
	"sidenote/backend/history"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/vaultfs"
)

// An Operation is a change to the vault's files that can be previewed before it is applied.
type Operation struct {
	buildPlan     func(planner) (plan, error) // writes nothing
	needsAllLinks bool                        // the plan depends on every note's links
	excluded      map[string]bool
}

// NewFailedOperation returns the operation that fails with err, for a caller whose input is invalid.
func NewFailedOperation(err error) Operation {
	return Operation{buildPlan: func(planner) (plan, error) { return plan{}, err }}
}

// CodeRequiredFile is the code of the error for an excluded file that the operation must change.
const CodeRequiredFile errcode.Code = "required_file"

// Exclude returns op without its changes to paths, which are those of its preview. It is planned anew, so the link
// updates that only those changes needed are dropped too. It fails if the rest requires a change to one of paths.
func (op Operation) Exclude(paths ...string) Operation {
	op.excluded = newPathSet(slices.AppendSeq(slices.Clone(paths), maps.Keys(op.excluded)))
	return op
}

func newPathSet(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, rel := range paths {
		set[rel] = true
	}
	return set
}

// A planner is the state from which an operation is planned, under the write lock and the operation lock.
// Its Snapshot's methods show what the author may see; index and tree hold every file, for updating links.
type planner struct {
	Snapshot
	ctx      context.Context
	vault    *Vault
	files    *vaultfs.FS
	excluded map[string]bool
}

type plan struct {
	Outcome
	edits        []Edit
	touchedPaths []string          // claimed for the write, and synced after it
	moves        map[string]string // old path to new
	trashPaths   map[string]string // old path to the path in the trash
	writes       map[string][]byte // the new bytes of notes, by their new paths
	linkUpdates  map[string]bool   // the Edit.Path of each file whose text changes only to keep its links resolving
	apply        func() error
}

// checkExclusions fails if p changes one of the excluded paths.
func (p plan) checkExclusions(excluded map[string]bool) error {
	for _, edit := range p.edits {
		if !excluded[edit.Path] && !excluded[edit.From] {
			continue
		}
		reason := "the other changes depend on it"
		if p.linkUpdates[edit.Path] {
			reason = "its links would break"
		}
		return errcode.Errorf(CodeRequiredFile,
			"nothing was changed: %s cannot be left out, since %s", edit.Path, reason)
	}
	return nil
}

// Outcome is the result of an operation.
type Outcome struct {
	Path    string   `json:"path"`    // of its file or directory afterwards
	Updated []string `json:"updated"` // the files whose text was changed; of a move, those with rewritten links

	Excluded         []string `json:"excluded,omitempty"` // see Operation.Exclude
	ReplacementCount int      `json:"replacement_count,omitempty"`
	Warning          string   `json:"warning,omitempty"` // what the operation left unchanged, and why
}

// PreviewOperation returns the edit to every file that op would change, and writes nothing.
func (v *Vault) PreviewOperation(ctx context.Context, op Operation) (edits []Edit, err error) {
	err = v.withPlan(ctx, op, func(p plan) error {
		edits = p.edits
		return nil
	})
	return edits, err
}

// ApplyOperation applies op as the user.
func (v *Vault) ApplyOperation(ctx context.Context, op Operation) (Outcome, error) {
	return v.applyWithRetry(ctx, journal.Author{By: ByUser}, op)
}

// NewUserTurn returns an unused id for ApplyInUserTurn.
func NewUserTurn() TurnID {
	return TurnID{Conversation: history.UserConversation, Number: int(time.Now().UnixMilli())}
}

// ApplyInUserTurn is ApplyOperation such that Undoer.UndoTurn reverses all the operations of turn together.
func (v *Vault) ApplyInUserTurn(ctx context.Context, turn TurnID, op Operation) (Outcome, error) {
	return v.applyWithRetry(ctx, journal.Author{By: ByUser, Turn: turn}, op)
}

// ApplyAgentOperation applies op as an agent: Sidenote's, in turn, or another program's if turn is nil.
func (v *Vault) ApplyAgentOperation(ctx context.Context, turn *Turn, op Operation) (Outcome, error) {
	author := journal.Author{By: ByAgent}
	if turn != nil {
		turn.hasWritten.Store(true)
		author.Turn = turn.id
	}
	return v.applyWithRetry(ctx, author, op)
}

// retryTimeout limits how long an operation is planned again while other programs keep changing its files.
const retryTimeout = 10 * time.Second

func (v *Vault) applyWithRetry(ctx context.Context, author journal.Author, op Operation) (Outcome, error) {
	deadline := time.Now().Add(retryTimeout)
	for {
		outcome, err := v.applyOnce(ctx, author, op)
		if !errors.Is(err, ErrChanged) || time.Now().After(deadline) {
			return outcome, err
		}
		time.Sleep(rand.N(10 * time.Millisecond)) // jitter, against a writer with a fixed period
	}
}

func (v *Vault) applyOnce(ctx context.Context, author journal.Author, op Operation) (Outcome, error) {
	var outcome Outcome
	err := v.withPlan(ctx, op, func(p plan) error {
		author.Moves = p.moves
		author.TrashPaths = p.trashPaths
		author.Written = map[string][]byte{}
		outcome = p.Outcome
		outcome.Updated = append([]string{}, p.Updated...)
		outcome.Excluded = slices.Sorted(maps.Keys(op.excluded))
		return v.journal.WriteLocked(author, p.touchedPaths, func() error {
			err := p.apply()
			if err == nil {
				maps.Copy(author.Written, p.writes)
			}
			return err
		})
	})
	if err != nil {
		return Outcome{}, err
	}
	return outcome, nil
}

// withPlan plans op, and calls usePlan with the write lock and the operation lock still held.
func (v *Vault) withPlan(ctx context.Context, op Operation, usePlan func(plan) error) error {
	catchUp := v.scanner.CatchUp
	if op.needsAllLinks {
		catchUp = v.scanner.CatchUpFully
	}
	if err := catchUp(ctx); err != nil {
		return err
	}
	return v.scanner.WithWriteLock(ctx, func() error {
		unlock := lockOperations(v.DataDir())
		defer unlock()
		p, err := op.buildPlan(planner{v.NewView(nil).newSnapshot(), ctx, v, v.files, op.excluded})
		if err == nil {
			err = p.checkExclusions(op.excluded)
		}
		if err != nil {
			return err
		}
		return usePlan(p)
	})
}

// lockOperations makes other processes wait until unlock, so that none invalidates a plan
// before it is applied. If the lock fails, applyWithRetry still detects a changed file.
func lockOperations(dataDir string) (unlock func()) {
	lock := flock.New(filepath.Join(dataDir, "operation.lock"))
	err := os.MkdirAll(dataDir, 0o700)
	if err == nil {
		err = lock.Lock()
	}
	if err != nil {
		slog.Warn("take operation lock", "err", err)
	}
	return func() { lock.Close() }
}
