package expression

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sidenote/backend/index"
)

// maxFormulaDepth bounds a chain of formulas that use each other, and with it the stack.
const maxFormulaDepth = 50

// A Program is a set of expressions that share named formulas.
type Program struct {
	formulas   map[string]*formula
	compiling  []string     // the names of the formulas being compiled, outermost first
	keys       []string     // the frontmatter keys that are read by a fixed name
	constants  []Expression // the subexpressions that are the same for every row, operands first
	readsClock bool
}

type formula struct {
	text       string
	id         int // its index in Evaluator.formulaValues
	expression Expression
	err        error
}

// NewProgram returns a program with the formulas' texts by name. It compiles a formula when an expression uses it.
func NewProgram(formulas map[string]string) *Program {
	p := &Program{formulas: map[string]*formula{}}
	for id, name := range slices.Sorted(maps.Keys(formulas)) {
		p.formulas[name] = &formula{text: formulas[name], id: id}
	}
	return p
}

// ReadsClock reports whether a compiled expression depends on Source.Now.
func (p *Program) ReadsClock() bool { return p.readsClock }

// Compile compiles text. It returns an *Error for what would fail for every row: a syntax error, an unknown
// function or formula, a wrong number of arguments, or a cycle of formulas.
func (p *Program) Compile(text string) (Expression, error) { return p.compileText(text, 0) }

// CompileSummary is Compile for an expression over the list `values`.
func (p *Program) CompileSummary(text string) (Expression, error) {
	return p.compileText(text, 1<<valuesVariable)
}

func (p *Program) compileText(text string, scope variableSet) (Expression, error) {
	root, err := Parse(text)
	if err != nil {
		return nil, err
	}
	c := compiler{Program: p, text: text, scope: scope}
	result := c.compileNode(root)
	if c.err != nil {
		return nil, c.err
	}
	return result.evaluate, nil
}

// The variables, which hide properties of the same name where they are in scope.
const (
	valueVariable = iota
	indexVariable
	accumulatorVariable
	valuesVariable
	variableCount
)

var variableNames = []string{"value", "index", "acc", "values"}

// A variableSet has a bit for each variable.
type variableSet uint8

// A compiler compiles one expression, and holds its first error.
type compiler struct {
	*Program
	text  string
	scope variableSet
	err   *Error
}

// An operand is a compiled node.
type operand struct {
	evaluate   Expression
	isConstant bool // it is the same for every row
}

func newLiteral(value Value) operand { return operand{func(*Evaluator) Value { return value }, true} }

func (c *compiler) fail(n *Node, format string, arguments ...any) operand {
	if c.err == nil {
		c.err = &Error{Message: fmt.Sprintf(format, arguments...), Expression: c.text, Offset: n.Offset}
	}
	return operand{}
}

// compileNode gives the errors of n their position, and moves a constant n to Program.constants.
func (c *compiler) compileNode(n *Node) operand {
	if n.Kind == Literal {
		return newLiteral(n.Value)
	}
	inner := c.compileOperation(n)
	text := c.text
	evaluate := func(e *Evaluator) Value {
		value := inner.evaluate(e)
		if err, ok := value.(*Error); ok && err.Expression == "" {
			return &Error{err.Message, text, n.Offset, err.IsLimit}
		}
		return value
	}
	if !inner.isConstant || c.err != nil {
		return operand{evaluate: evaluate}
	}
	id := len(c.constants)
	c.constants = append(c.constants, evaluate)
	return operand{func(e *Evaluator) Value { return e.constants[id] }, true}
}

// compileNodes also reports whether all of nodes are constant.
func (c *compiler) compileNodes(nodes ...*Node) (expressions []Expression, isConstant bool) {
	isConstant = true
	for _, n := range nodes {
		compiled := c.compileNode(n)
		expressions = append(expressions, compiled.evaluate)
		isConstant = isConstant && compiled.isConstant
	}
	return expressions, isConstant
}

// compileStrict compiles an operation that evaluates all of nodes, and fails if one does.
// apply may not retain its slice.
func (c *compiler) compileStrict(nodes []*Node, apply func(e *Evaluator, operands []Value) Value) operand {
	operands, isConstant := c.compileNodes(nodes...)
	return operand{func(e *Evaluator) Value {
		start := len(e.arguments)
		for _, evaluate := range operands {
			value := e.chargeValue(evaluate(e))
			if isError(value) {
				e.arguments = e.arguments[:start]
				return value
			}
			e.arguments = append(e.arguments, value)
		}
		result := apply(e, e.arguments[start:])
		e.arguments = e.arguments[:start]
		return e.chargeValue(result)
	}, isConstant}
}

func (c *compiler) compileOperation(n *Node) operand {
	switch n.Kind {
	case Identifier:
		return c.compileIdentifier(n)
	case List:
		return c.compileStrict(n.Arguments, func(_ *Evaluator, items []Value) Value { return slices.Clone(items) })
	case Member, Index:
		return c.compileMember(n)
	case Call:
		return c.compileCall(n)
	case Unary:
		return c.compileStrict(n.Arguments, func(_ *Evaluator, operands []Value) Value {
			return applyUnary(n.Name, operands[0])
		})
	}
	if n.Name == "&&" || n.Name == "||" {
		return c.compileLogical(n)
	}
	return c.compileStrict(n.Arguments, func(e *Evaluator, operands []Value) Value {
		return e.applyBinary(n.Name, operands[0], operands[1])
	})
}

func (c *compiler) compileLogical(n *Node) operand {
	operands, isConstant := c.compileNodes(n.Arguments...)
	decisive := n.Name == "||"
	return operand{func(e *Evaluator) Value {
		for _, evaluate := range operands {
			value := evaluate(e)
			if isError(value) {
				return value
			}
			if IsTruthy(value) == decisive {
				return decisive
			}
		}
		return !decisive
	}, isConstant}
}

func getRowFile(e *Evaluator) *index.File  { return e.file }
func getThisFile(e *Evaluator) *index.File { return e.this }

// compileFileAccess compiles a read of the file that getFile returns. It is null if there is no such file.
func compileFileAccess(getFile func(*Evaluator) *index.File, read func(*Evaluator, *index.File) Value) Expression {
	return func(e *Evaluator) Value {
		if f := getFile(e); f != nil {
			return read(e, f)
		}
		return nil
	}
}

func (c *compiler) compileIdentifier(n *Node) operand {
	if variable := slices.Index(variableNames, n.Name); variable >= 0 && c.scope&(1<<variable) != 0 {
		return operand{evaluate: func(e *Evaluator) Value { return e.variables[variable] }}
	}
	switch n.Name {
	case "this":
		return operand{compileFileAccess(getThisFile, fileFields["file"]), true}
	case "file":
		return operand{evaluate: compileFileAccess(getRowFile, fileFields["file"])}
	case "note":
		return operand{evaluate: compileFileAccess(getRowFile, fileFields["properties"])}
	case "formula":
		return c.fail(n, "Expected the name of a formula, as in formula.NAME")
	}
	return operand{evaluate: c.compileProperty(getRowFile, n.Name)}
}

func (c *compiler) compileProperty(getFile func(*Evaluator) *index.File, key string) Expression {
	id := len(c.keys)
	c.keys = append(c.keys, key)
	return compileFileAccess(getFile, func(e *Evaluator, f *index.File) Value {
		value, _ := f.GetPropertyAs(key, e.declaredTypes[id])
		return value
	})
}

func (c *compiler) compileMember(n *Node) operand {
	name, isFixed := n.getMemberName()
	switch receiver := n.Receiver; {
	case !isFixed:
		return c.compileStrict([]*Node{receiver, n.Arguments[0]}, func(e *Evaluator, operands []Value) Value {
			return e.getElement(operands[0], operands[1])
		})
	case receiver.isIdentifier("formula"):
		return c.compileFormula(n, name)
	case receiver.isIdentifier("note"):
		return operand{evaluate: c.compileProperty(getRowFile, name)}
	case receiver.isIdentifier("file") && fileFields[name] == nil:
		return c.fail(n, "Cannot find field %q on type File", name)
	case receiver.isIdentifier("file"):
		return operand{evaluate: compileFileAccess(getRowFile, fileFields[name])}
	case receiver.isIdentifier("this") && name == "note":
		return operand{compileFileAccess(getThisFile, fileFields["properties"]), true}
	case receiver.isIdentifier("this") && name != "file":
		return operand{c.compileProperty(getThisFile, name), true}
	}
	return c.compileStrict([]*Node{n.Receiver}, func(e *Evaluator, operands []Value) Value {
		return e.getField(operands[0], name)
	})
}

// compileFormula compiles a use of a formula, which is evaluated once for each row.
func (c *compiler) compileFormula(n *Node, name string) operand {
	f := c.formulas[name]
	switch start := slices.Index(c.compiling, name); {
	case f == nil:
		return c.fail(n, "Cannot find formula %q", name)
	case start >= 0:
		return c.fail(n, "The formulas form a cycle: %s → %s", strings.Join(c.compiling[start:], " → "), name)
	case len(c.compiling) >= maxFormulaDepth:
		return c.fail(n, "The formulas are nested deeper than the limit of %d levels", maxFormulaDepth)
	case f.expression == nil && f.err == nil:
		c.compiling = append(c.compiling, name)
		f.expression, f.err = c.Compile(cmp.Or(strings.TrimSpace(f.text), "null"))
		c.compiling = c.compiling[:len(c.compiling)-1]
	}
	if err, ok := errors.AsType[*Error](f.err); ok && c.err == nil {
		c.err = err
	}
	return operand{evaluate: func(e *Evaluator) Value {
		if !e.formulaValues[f.id].isValid {
			e.formulaValues[f.id] = formulaValue{f.expression(e), true}
		}
		return e.formulaValues[f.id].value
	}}
}
