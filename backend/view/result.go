package view

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"sidenote/backend/index"
	"sidenote/backend/note"
	"sidenote/backend/view/expression"
)

// Source is what a view reads.
type Source = expression.Source

const (
	timeLimit        = 5 * time.Second
	maxRetainedBytes = 256 << 20 // of the sort keys and inputs of all rows
)

var errTimeLimit = fmt.Errorf("the view takes longer than the limit of %v; simplify its expressions", timeLimit)

// WithTimeLimit returns the context for one Update and the reads that follow it.
func WithTimeLimit(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, timeLimit, errTimeLimit)
}

// Result is the rows of one view. Call Update before any other method, and again whenever the index may have
// changed; the others are valid until it does, or until Update's context ends. It is not safe for concurrent use.
type Result struct {
	plan     *plan
	thisPath string
	revision int

	// The state of the last Update.
	env           *expression.Environment // nil if the rows must be built again
	evaluator     *expression.Evaluator   // for cells and summaries
	indexRevision int
	buildTime     time.Time

	rowsByID     []*row                    // by index.File.GetID; nil for a file that the filter rejects
	failures     map[int]*expression.Error // why the filter failed, by index.File.GetID
	dependencies dependencyIndex
	// shownDependencies are those of the cells and summaries that have been read.
	shownDependencies map[expression.Dependency]bool

	grouping
	summaries map[string]expression.Value // nil until they are read
}

// NewResult compiles a view of document. thisPath is the file that `this` refers to, or "".
func NewResult(document *Document, viewIndex int, thisPath string) (*Result, error) {
	p, err := compilePlan(document, viewIndex)
	if err != nil {
		return nil, err
	}
	return &Result{plan: p, thisPath: thisPath}, nil
}

// Revision increases with each Update that may have changed what the view shows.
func (r *Result) Revision() int { return r.revision }

func (r *Result) bindSource(ctx context.Context, source Source) {
	r.env = r.plan.program.Bind(ctx, source, r.thisPath)
	r.evaluator = r.env.NewEvaluator(func(dependency expression.Dependency) { r.shownDependencies[dependency] = true })
	r.indexRevision = source.Files.GetRevision()
}

// buildRows evaluates every file, on all cores.
func (r *Result) buildRows(ctx context.Context, source Source) error {
	ctx, stopScan := context.WithCancelCause(ctx)
	defer stopScan(nil)
	*r = Result{
		plan: r.plan, thisPath: r.thisPath, revision: r.revision + 1, buildTime: source.Now,
		failures:          map[int]*expression.Error{},
		shownDependencies: map[expression.Dependency]bool{},
	}
	r.growTo(source.Files.CountIDs())
	env := r.plan.program.Bind(ctx, source, r.thisPath)
	var mu sync.Mutex
	var retainedBytes atomic.Int64
	source.Files.ScanFiles(func(files iter.Seq[*index.File]) {
		builder := r.newRowBuilder(env, &retainedBytes)
		for f := range files {
			var err error
			if r.rowsByID[f.GetID()], err = builder.buildRow(f); err != nil {
				stopScan(err)
				return
			}
		}
		mu.Lock()
		defer mu.Unlock()
		builder.mergeInto(r)
	})
	return context.Cause(ctx)
}

// growTo makes room for the files whose ID is below count.
func (r *Result) growTo(count int) {
	r.rowsByID = append(r.rowsByID, make([]*row, count-len(r.rowsByID))...)
	r.dependencies.byID = append(r.dependencies.byID, make([]dependencySet, count-len(r.dependencies.byID))...)
}

// A rowBuilder evaluates files on one goroutine.
type rowBuilder struct {
	plan          *plan
	evaluator     *expression.Evaluator
	failures      map[int]*expression.Error
	byID          []dependencySet // shared with the other builders, which write other elements
	union         dependencySet
	current       *dependencySet
	key           []byte
	retainedBytes *atomic.Int64 // shared
	unreported    int           // bytes that retainedBytes does not include yet
}

func (r *Result) newRowBuilder(env *expression.Environment, retainedBytes *atomic.Int64) *rowBuilder {
	b := &rowBuilder{
		plan: r.plan, failures: map[int]*expression.Error{}, byID: r.dependencies.byID, retainedBytes: retainedBytes,
	}
	b.evaluator = env.NewEvaluator(func(dependency expression.Dependency) {
		b.current.addDependency(dependency)
		b.union.addDependency(dependency)
	})
	return b
}

func (b *rowBuilder) mergeInto(r *Result) {
	maps.Copy(r.failures, b.failures)
	r.dependencies.union.addSet(b.union)
}

// buildRow returns nil if the filter rejects f or fails for it. An error means that the view exceeds a limit.
func (b *rowBuilder) buildRow(f *index.File) (*row, error) {
	e := b.evaluator
	e.SetFile(f)
	b.current = &b.byID[f.GetID()]
	*b.current = dependencySet{}
	verdict := e.Evaluate(b.plan.filter)
	if err, failed := verdict.(*expression.Error); failed {
		b.failures[f.GetID()] = err
	}
	if !expression.IsTruthy(verdict) {
		return nil, getLimitError(verdict)
	}
	b.key = b.key[:0]
	for _, sort := range b.plan.sorts {
		value := e.Evaluate(sort.value)
		if err := getLimitError(value); err != nil {
			return nil, err
		}
		b.key = expression.AppendSortKey(b.key, value, sort.descending)
	}
	b.key = expression.AppendTextKey(b.key, note.GetStem(f.Path)) // the default order, which also breaks ties
	built := &row{file: f, sortKey: string(b.key), values: make([]expression.Value, len(b.plan.inputs))}
	for i, input := range b.plan.inputs {
		built.values[i] = e.Evaluate(input)
		b.unreported += expression.MeasureSize(built.values[i])
	}
	if b.plan.groupInput >= 0 {
		built.groupKey = e.GetGroupKey(built.values[b.plan.groupInput])
	}
	return built, b.retainBytes(len(built.sortKey) + len(built.groupKey))
}

func (b *rowBuilder) retainBytes(count int) error {
	b.unreported += count
	if b.unreported < 1<<20 {
		return nil
	}
	total := b.retainedBytes.Add(int64(b.unreported))
	b.unreported = 0
	if total > maxRetainedBytes {
		return fmt.Errorf("the values that the view sorts, groups and summarises exceed the limit of %d MB",
			maxRetainedBytes>>20)
	}
	return nil
}

func getLimitError(value expression.Value) error {
	if err, ok := value.(*expression.Error); ok && err.IsLimit {
		return err
	}
	return nil
}

// ListWarnings returns the faults that leave the view usable.
func (r *Result) ListWarnings() []string {
	warnings := append([]string{}, r.plan.warnings...)
	if err := r.GetFilterFailure(); err != nil {
		warnings = append(warnings, err.Error())
	}
	return warnings
}

// GetFilterFailure describes the files that are left out because the filter fails for them, or returns nil.
func (r *Result) GetFilterFailure() error {
	if len(r.failures) == 0 {
		return nil
	}
	getPath := func(id int) string { return r.env.Files.GetFileByID(id).Path }
	first := slices.MinFunc(slices.Collect(maps.Keys(r.failures)), func(a, b int) int {
		return strings.Compare(getPath(a), getPath(b))
	})
	if len(r.failures) == 1 {
		return fmt.Errorf("%s is left out, since the filter fails for it: %w", getPath(first), r.failures[first])
	}
	return fmt.Errorf("%d files are left out, since the filter fails for them. For %s: %w",
		len(r.failures), getPath(first), r.failures[first])
}
