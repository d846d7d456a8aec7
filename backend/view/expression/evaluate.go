package expression

import (
	"context"
	"hash/maphash"
	"slices"
	"sync/atomic"
	"time"

	"sidenote/backend/index"
)

// Limits of one evaluation. A step is one call, operator or comparison, or bytesPerValue bytes of an operand.
const (
	maxSteps        = 2_000_000
	maxSummarySteps = 100 * maxSteps
	maxTextBytes    = 1 << 20
	maxValueBytes   = 16 << 20

	maxConstantBytes  = 64 << 20 // of all constants together
	stepsPerInterrupt = 1 << 12  // between two checks of the context
)

// Source is what expressions read. Files must not change while it is in use.
type Source struct {
	Files index.View
	Types index.PropertyTypes
	Now   time.Time
}

// An Environment is a Program bound to a Source. The evaluators of several goroutines can share it.
type Environment struct {
	Source
	ctx           context.Context
	program       *Program
	this          *index.File          // may be nil
	declaredTypes []index.PropertyType // parallel to program.keys
	constants     []Value              // parallel to program.constants
	wasStopped    atomic.Bool
}

// Bind evaluates the parts of p that are the same for every row. thisPath is the file that `this` refers to, or "".
// Every evaluation fails once ctx has ended. Compile nothing more in p afterwards.
func (p *Program) Bind(ctx context.Context, source Source, thisPath string) *Environment {
	env := &Environment{Source: source, ctx: ctx, program: p, this: source.Files.GetFile(thisPath)}
	for _, key := range p.keys {
		env.declaredTypes = append(env.declaredTypes, source.Types.Get(key))
	}
	e := env.NewEvaluator(func(Dependency) {})
	e.SetFile(env.this)
	totalSize := 0
	for _, constant := range p.constants {
		value := e.Evaluate(constant)
		totalSize += MeasureSize(value)
		if totalSize > maxConstantBytes {
			value = newLimitError("The values are larger than the limit of %d MB", maxConstantBytes>>20)
		}
		env.constants = append(env.constants, value)
	}
	return env
}

// WasStopped reports whether an evaluation has failed because the context had ended.
func (env *Environment) WasStopped() bool { return env.wasStopped.Load() }

// HasSameConstants reports whether the parts of the program that are the same for every row have equal values.
func (env *Environment) HasSameConstants(other *Environment) bool {
	return slices.EqualFunc(env.constants, other.constants, AreIdentical)
}

// An Expression is compiled. It is called through Evaluator.Evaluate.
type Expression func(*Evaluator) Value

// An Evaluator evaluates expressions for one file at a time. It is not safe for concurrent use.
type Evaluator struct {
	*Environment
	onDependency func(Dependency)

	file          *index.File // the row; nil only for constants and summaries
	formulaValues []formulaValue
	variables     [variableCount]Value
	arguments     []Value // a stack, shared by the calls in progress

	stepCount, stepLimit, nextInterrupt int
	linkCache
}

type formulaValue struct {
	value   Value
	isValid bool
}

// NewEvaluator returns an evaluator that calls onDependency for what it reads of any file but the current one.
func (env *Environment) NewEvaluator(onDependency func(Dependency)) *Evaluator {
	return &Evaluator{
		Environment:   env,
		onDependency:  onDependency,
		formulaValues: make([]formulaValue, len(env.program.formulas)),
	}
}

// SetFile sets the row that later evaluations are for.
func (e *Evaluator) SetFile(f *index.File) {
	e.file = f
	clear(e.formulaValues)
}

// File returns the row that SetFile has set.
func (e *Evaluator) File() *index.File { return e.file }

// Evaluate returns the value of expression, which may be an *Error.
func (e *Evaluator) Evaluate(expression Expression) Value {
	return e.evaluateWithin(expression, maxSteps)
}

// Summarize returns the value of an expression from Program.CompileSummary.
func (e *Evaluator) Summarize(summary Expression, values []any) Value {
	e.SetFile(e.this)
	e.variables[valuesVariable] = values
	return e.evaluateWithin(summary, maxSummarySteps)
}

func (e *Evaluator) evaluateWithin(expression Expression, stepLimit int) Value {
	e.stepCount = 0
	e.stepLimit = stepLimit
	e.nextInterrupt = 0
	return expression(e)
}

// chargeSteps counts steps against the budget. It returns an error once that is spent or the context has ended.
func (e *Evaluator) chargeSteps(count int) *Error {
	e.stepCount += count
	if e.stepCount < e.nextInterrupt {
		return nil
	}
	if e.stepCount > e.stepLimit {
		return newLimitError("The expression takes more than the limit of %d steps", e.stepLimit)
	}
	if e.ctx.Err() != nil {
		e.wasStopped.Store(true)
		return newLimitError("The evaluation was stopped: %v", context.Cause(e.ctx))
	}
	e.nextInterrupt = e.stepCount + stepsPerInterrupt
	return nil
}

// chargeValue charges for the size of an operand or a result. It returns value, or an error if a limit is exceeded.
func (e *Evaluator) chargeValue(value Value) Value {
	size := MeasureSize(value)
	if size > maxValueBytes*(e.stepLimit/maxSteps) {
		return newLimitError("The value is larger than the limit of %d MB", maxValueBytes>>20)
	}
	if err := e.chargeSteps(size / bytesPerValue); err != nil {
		return err
	}
	return value
}

// checkTextSize returns an error if text of size bytes may not be built.
func checkTextSize(size float64) *Error {
	if size > maxTextBytes {
		return newLimitError("The text would be longer than the limit of %d MB", maxTextBytes>>20)
	}
	return nil
}

// A Dependency is something that an evaluation read, by which its result can change without a change to its row.
type Dependency struct {
	Kind DependencyKind
	Hash uint32
}

// DependencyKind is what a Dependency's Hash identifies.
type DependencyKind uint8

// The values of DependencyKind.
const (
	ContentDependency  DependencyKind = iota // the content of the file with a path
	NameDependency                           // the files that links with a name can reach
	BacklinkDependency                       // the links with a name
	DependencyKindCount
)

var pathSeed = maphash.MakeSeed()

func newContentDependency(path string) Dependency {
	return Dependency{ContentDependency, uint32(maphash.String(pathSeed, path))}
}

// ListInvalidated returns the dependencies that change invalidates.
func ListInvalidated(change index.Change) []Dependency {
	invalidated := []Dependency{newContentDependency(change.Path)}
	for _, name := range change.Names {
		invalidated = append(invalidated, Dependency{NameDependency, name})
	}
	for _, name := range change.LinkNames {
		invalidated = append(invalidated, Dependency{BacklinkDependency, name})
	}
	return invalidated
}

// trackContent records that the evaluation reads the content of f, and returns f.
func (e *Evaluator) trackContent(f *index.File) *index.File {
	if f != e.file {
		e.onDependency(newContentDependency(f.Path))
	}
	return f
}

// CountSteps returns the steps that the last evaluation took.
func (e *Evaluator) CountSteps() int { return e.stepCount }

// EvaluateWithoutRow returns the value of a subtree when every property of the row is null.
func (env *Environment) EvaluateWithoutRow(n *Node) Value {
	c := compiler{Program: NewProgram(nil)}
	compiled := c.compileNode(n)
	if c.err != nil {
		return c.err
	}
	thisPath := ToString(wrapFile(env.this))
	return c.Bind(env.ctx, env.Source, thisPath).NewEvaluator(func(Dependency) {}).Evaluate(compiled.evaluate)
}
