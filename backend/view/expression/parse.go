// Package expression parses and evaluates the expressions of Obsidian's Bases over an index. It does no I/O.
//
// Parse builds a syntax tree, a Program compiles trees into closures, and an Evaluator runs those for one file at
// a time. An error is a value, so it fails only what uses it. Every evaluation has a budget of steps.
package expression

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// NodeKind is the syntactic form of a Node.
type NodeKind int

// The values of NodeKind, with the fields that each uses.
const (
	Literal    NodeKind = iota // Value
	Identifier                 // Name
	List                       // [Arguments]
	Member                     // Receiver.Name
	Index                      // Receiver[Arguments[0]]
	Call                       // Receiver.Name(Arguments); Receiver is nil for a global function
	Unary                      // Name Arguments[0]
	Binary                     // Arguments[0] Name Arguments[1]
)

// Node is a node of an expression's syntax tree.
type Node struct {
	Kind      NodeKind
	Name      string
	Value     Value
	Receiver  *Node
	Arguments []*Node
	Offset    int // in bytes, of the name, the operator or the first token
}

const (
	maxExpressionBytes = 20_000
	maxNestingDepth    = 100
)

// binaryOperators has one row for each precedence level, the loosest first.
var binaryOperators = [][]string{{"||"}, {"&&"}, {"==", "!=", "<", "<=", ">", ">="}, {"+", "-"}, {"*", "/", "%"}}

// Parse returns the syntax tree of text, or an *Error.
func Parse(text string) (*Node, error) {
	p := parser{text: text}
	if len(text) > maxExpressionBytes {
		p.fail(0, "The expression is longer than the limit of %d bytes", maxExpressionBytes)
	}
	p.readToken()
	root := p.parseBinary(0)
	if p.token.kind != endToken {
		p.failAtToken("an operator")
	}
	if p.err != nil {
		return nil, p.err
	}
	return root, nil
}

// A parser is recursive-descent. After an error every token is the end, so it unwinds without further checks.
type parser struct {
	lexer
	depth int
}

func (p *parser) failAtToken(expected string) {
	actual := "the end"
	if p.token.kind != endToken {
		actual = fmt.Sprintf("%q", truncateText(p.token.text))
	}
	p.fail(p.token.offset, "Expected %s but found %s", expected, actual)
}

func (p *parser) acceptSymbol(symbol string) bool {
	found := p.token.kind == symbolToken && p.token.text == symbol
	if found {
		p.readToken()
	}
	return found
}

func (p *parser) expectSymbol(symbol string) {
	if !p.acceptSymbol(symbol) {
		p.failAtToken(fmt.Sprintf("%q", symbol))
	}
}

func (p *parser) parseBinary(level int) *Node {
	if level == len(binaryOperators) {
		return p.parseUnary()
	}
	left := p.parseBinary(level + 1)
	for p.token.kind == symbolToken && slices.Contains(binaryOperators[level], p.token.text) {
		operator := p.token
		p.readToken()
		operands := []*Node{left, p.parseBinary(level + 1)}
		left = &Node{Kind: Binary, Name: operator.text, Arguments: operands, Offset: operator.offset}
	}
	return left
}

func (p *parser) parseUnary() *Node {
	p.depth++
	defer func() { p.depth-- }()
	first := p.token
	if p.depth > maxNestingDepth {
		p.fail(first.offset, "The expression is nested deeper than the limit of %d levels", maxNestingDepth)
	}
	if p.acceptSymbol("!") || p.acceptSymbol("-") {
		return &Node{Kind: Unary, Name: first.text, Arguments: []*Node{p.parseUnary()}, Offset: first.offset}
	}
	node := p.parsePrimary()
	for {
		offset := p.token.offset
		switch {
		case p.acceptSymbol("."):
			node = p.parseName(node)
		case p.acceptSymbol("["):
			node = &Node{Kind: Index, Receiver: node, Arguments: []*Node{p.parseBinary(0)}, Offset: offset}
			p.expectSymbol("]")
		default:
			return node
		}
	}
}

var keywords = map[string]Value{"true": true, "false": false, "null": nil}

func (p *parser) parsePrimary() *Node {
	first := p.token
	keyword, isKeyword := keywords[first.text]
	switch {
	case first.kind == literalToken:
		p.readToken()
		return &Node{Kind: Literal, Value: first.value, Offset: first.offset}
	case first.kind == nameToken && isKeyword:
		p.readToken()
		return &Node{Kind: Literal, Value: keyword, Offset: first.offset}
	case first.kind == nameToken:
		return p.parseName(nil)
	case p.acceptSymbol("["):
		return &Node{Kind: List, Arguments: p.parseArguments("]"), Offset: first.offset}
	case p.acceptSymbol("("):
		inner := p.parseBinary(0)
		p.expectSymbol(")")
		return inner
	}
	p.failAtToken("a value")
	return nil
}

// parseName parses an identifier or a call, which is a member of receiver unless that is nil.
func (p *parser) parseName(receiver *Node) *Node {
	node := &Node{Kind: Identifier, Name: p.token.text, Receiver: receiver, Offset: p.token.offset}
	if p.token.kind != nameToken {
		p.failAtToken("a name")
	}
	p.readToken()
	if p.acceptSymbol("(") {
		node.Kind = Call
		node.Arguments = p.parseArguments(")")
	} else if receiver != nil {
		node.Kind = Member
	}
	return node
}

func (p *parser) parseArguments(closing string) (arguments []*Node) {
	if p.acceptSymbol(closing) {
		return nil
	}
	for hasNext := true; hasNext; hasNext = p.acceptSymbol(",") {
		arguments = append(arguments, p.parseBinary(0))
	}
	p.expectSymbol(closing)
	return arguments
}

// getMemberName returns NAME if n is `receiver.NAME` or `receiver["NAME"]`.
func (n *Node) getMemberName() (name string, ok bool) {
	if n.Kind == Index && n.Arguments[0].Kind == Literal {
		name, ok = n.Arguments[0].Value.(string)
		return name, ok
	}
	return n.Name, n.Kind == Member
}

func (n *Node) isIdentifier(name string) bool { return n.Kind == Identifier && n.Name == name }

// namespaces are the prefixes of property ids.
var namespaces = []string{"note", "file", "formula"}

func isReserved(name string) bool {
	_, isKeyword := keywords[name]
	return isKeyword || name == "this" || slices.Contains(namespaces, name)
}

// GetPropertyID returns the full id of the property that n reads from the row, if that is all that n does.
func (n *Node) GetPropertyID() (id string, ok bool) {
	if n.Kind == Identifier {
		return "note." + n.Name, !isReserved(n.Name)
	}
	name, ok := n.getMemberName()
	if !ok || !slices.ContainsFunc(namespaces, n.Receiver.isIdentifier) {
		return "", false
	}
	return n.Receiver.Name + "." + name, true
}

// NormalizeID returns a property id with its namespace. A bare key is in the namespace note.
func NormalizeID(id string) string {
	if namespace, _, found := strings.Cut(id, "."); id == "" || found && slices.Contains(namespaces, namespace) {
		return id
	}
	return "note." + id
}

// FormatProperty returns an expression that reads the property id.
func FormatProperty(id string) string {
	namespace, name, _ := strings.Cut(NormalizeID(id), ".")
	switch {
	case name == "" || measureName(name) != len(name):
		return namespace + "[" + Quote(name) + "]"
	case namespace == "note" && !isReserved(name):
		return name
	}
	return namespace + "." + name
}

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// Quote returns a literal whose value is text.
func Quote(text string) string { return `"` + quoteEscaper.Replace(text) + `"` }

// Error is an expression that cannot be parsed or evaluated. It is also the Value of a failed evaluation.
type Error struct {
	Message    string
	Expression string // empty until the error has a position
	Offset     int    // in bytes
	IsLimit    bool   // the evaluation exceeded a limit of work or size
}

func newError(format string, arguments ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, arguments...)}
}

func newLimitError(format string, arguments ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, arguments...), IsLimit: true}
}

func (e *Error) Error() string {
	if e.Expression == "" {
		return e.Message
	}
	column := utf8.RuneCountInString(e.Expression[:e.Offset]) + 1
	return fmt.Sprintf("%s (column %d of `%s`)", e.Message, column, truncateText(e.Expression))
}

// truncateText shortens text that a message quotes.
func truncateText(text string) string {
	const maxBytes = 200
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "…"
}
