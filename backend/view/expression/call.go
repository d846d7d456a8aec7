package expression

import (
	"slices"

	"sidenote/backend/index"
)

// A parameter is the type that an argument is converted to, with the flags optional and repeated.
// If the argument for a text or a number is null, the result of the call is null.
type parameter uint8

const (
	anyParameter parameter = iota
	textParameter
	numberParameter

	optional parameter = 1 << 6
	repeated parameter = 1 << 7 // the last parameter takes one or more arguments
)

// A function is a global function or a method. apply may not retain its arguments.
type function struct {
	parameters []parameter
	apply      func(e *Evaluator, receiver Value, arguments []Value) Value
}

func newFunction(apply func(e *Evaluator, arguments []Value) Value, parameters ...parameter) function {
	return function{parameters, func(e *Evaluator, _ Value, arguments []Value) Value { return apply(e, arguments) }}
}

// newMethod returns a method of the values whose Go type is T.
func newMethod[T any](apply func(e *Evaluator, receiver T, arguments []Value) Value, parameters ...parameter) function {
	return function{parameters, func(e *Evaluator, receiver Value, arguments []Value) Value {
		typed, _ := receiver.(T) // the zero value only for null, if T is Value
		return apply(e, typed, arguments)
	}}
}

// newGetter returns a method without parameters.
func newGetter[T, Result any](get func(T) Result) function {
	return newMethod(func(_ *Evaluator, receiver T, _ []Value) Value { return get(receiver) })
}

func (f function) acceptsCount(argumentCount int) bool {
	if argumentCount < len(f.parameters) {
		return f.parameters[argumentCount]&optional != 0
	}
	isVariadic := len(f.parameters) > 0 && f.parameters[len(f.parameters)-1]&repeated != 0
	return isVariadic || argumentCount == len(f.parameters)
}

// call converts arguments in place, and applies f.
func (f function) call(e *Evaluator, name string, receiver Value, arguments []Value) Value {
	for i, argument := range arguments {
		expected := f.parameters[min(i, len(f.parameters)-1)] &^ (optional | repeated)
		switch actual := getType(argument); {
		case expected == anyParameter, expected == textParameter && actual == stringType:
		case actual == nullType:
			return nil
		case expected == textParameter:
			arguments[i] = convertToText(argument)
		case actual != numberType:
			number, ok := getNumber(argument)
			if !ok {
				return newError("Argument %d of %q must be a Number, not a %s", i+1, name, actual)
			}
			arguments[i] = number
		}
	}
	return f.apply(e, receiver, arguments)
}

// convertToText returns the text of a string-like value, and otherwise its ToString.
func convertToText(value Value) string {
	if text, ok := getText(value); ok {
		return text
	}
	return ToString(value)
}

// getNumber returns a number, or the number that a string spells.
func getNumber(value Value) (float64, bool) {
	if text, ok := value.(string); ok {
		return index.ParseNumber(text)
	}
	number, ok := value.(float64)
	return number, ok
}

// getOptional returns arguments[i], or fallback if the call omits it.
func getOptional[T any](arguments []Value, i int, fallback T) T {
	if i < len(arguments) {
		return arguments[i].(T)
	}
	return fallback
}

// findMethod returns the method name of receivers of the type t.
func findMethod(t valueType, name string) (method function, found bool) {
	var tables []map[string]function
	switch t {
	case numberType:
		tables = append(tables, numberMethods)
	case stringType, tagType, iconType, htmlType:
		tables = append(tables, textMethods)
	case linkType:
		tables = append(tables, linkMethods, textMethods)
	case dateType:
		tables = append(tables, dateMethods)
	case listType:
		tables = append(tables, listMethods, aggregateMethods)
	case objectType:
		tables = append(tables, objectMethods)
	case fileType:
		tables = append(tables, fileMethods)
	case regexType:
		tables = append(tables, regexMethods)
	case nullType:
		return nullSafeMethods[name], nullSafeMethods[name].apply != nil
	}
	for _, table := range append(tables, nullSafeMethods, commonMethods) {
		if method, found := table[name]; found {
			return method, true
		}
	}
	return function{}, false
}

func (c *compiler) failArgumentCount(n *Node) operand {
	return c.fail(n, "Function %q cannot take %d arguments", n.Name, len(n.Arguments))
}

func (c *compiler) compileCall(n *Node) operand {
	c.readsClock = c.readsClock || slices.Contains([]string{"now", "today", "relative"}, n.Name)
	switch {
	case n.Receiver == nil && n.Name == "if":
		return c.compileIf(n)
	case n.Receiver == nil:
		return c.compileGlobalCall(n)
	case n.Name == "filter" || n.Name == "map" || n.Name == "reduce":
		return c.compileIteration(n)
	}
	return c.compileMethodCall(n)
}

func (c *compiler) compileGlobalCall(n *Node) operand {
	f, found := globalFunctions[n.Name]
	if !found {
		return c.fail(n, "Cannot find function %q", n.Name)
	}
	if !f.acceptsCount(len(n.Arguments)) {
		return c.failArgumentCount(n)
	}
	call := c.compileStrict(n.Arguments, func(e *Evaluator, arguments []Value) Value {
		return f.call(e, n.Name, nil, arguments)
	})
	call.isConstant = call.isConstant && !slices.Contains(rowFunctions, n.Name)
	return call
}

func (c *compiler) compileMethodCall(n *Node) operand {
	var methods [typeCount]*function
	var isKnown, isCallable bool
	for t := range typeCount {
		method, found := findMethod(t, n.Name)
		isKnown = isKnown || found
		if found && method.acceptsCount(len(n.Arguments)) {
			methods[t] = &method
			isCallable = true
		}
	}
	if !isKnown {
		return c.fail(n, "Cannot find function %q", n.Name)
	}
	if !isCallable {
		return c.failArgumentCount(n)
	}
	return c.compileStrict(append([]*Node{n.Receiver}, n.Arguments...), func(e *Evaluator, operands []Value) Value {
		receiver := operands[0]
		if method := methods[getType(receiver)]; method != nil {
			return method.call(e, n.Name, receiver, operands[1:])
		}
		return rejectReceiver(n.Name, receiver)
	})
}

// rejectReceiver returns the result of a call of a method that receiver lacks. Null and errors propagate.
func rejectReceiver(name string, receiver Value) Value {
	if receiver == nil || isError(receiver) {
		return receiver
	}
	return newError("Cannot find function %q on type %s", name, getType(receiver))
}

func (c *compiler) compileIf(n *Node) operand {
	if len(n.Arguments) != 2 && len(n.Arguments) != 3 {
		return c.failArgumentCount(n)
	}
	arguments, isConstant := c.compileNodes(n.Arguments...)
	arguments = append(arguments, newLiteral(nil).evaluate)
	return operand{func(e *Evaluator) Value {
		switch condition := arguments[0](e); {
		case isError(condition):
			return condition
		case IsTruthy(condition):
			return arguments[1](e)
		}
		return arguments[2](e)
	}, isConstant}
}

// compileIteration compiles filter, map or reduce, whose first argument is evaluated for each item.
func (c *compiler) compileIteration(n *Node) operand {
	isReduce := n.Name == "reduce"
	if len(n.Arguments) != 1 && (!isReduce || len(n.Arguments) != 2) {
		return c.failArgumentCount(n)
	}
	outerScope := c.scope
	c.scope |= 1<<valueVariable | 1<<indexVariable
	if isReduce {
		c.scope |= 1 << accumulatorVariable
	}
	body := c.compileNode(n.Arguments[0]).evaluate
	c.scope = outerScope
	eagerNodes := append([]*Node{n.Receiver}, n.Arguments[1:]...)
	call := c.compileStrict(eagerNodes, func(e *Evaluator, operands []Value) Value {
		items, isList := operands[0].([]any)
		if !isList {
			return rejectReceiver(n.Name, operands[0])
		}
		outerVariables := e.variables
		defer func() { e.variables = outerVariables }()
		if isReduce {
			return e.reduceItems(items, body, append(slices.Clone(operands), nil)[1])
		}
		return e.mapItems(items, body, n.Name == "filter")
	})
	return operand{evaluate: call.evaluate}
}

func (e *Evaluator) evaluateForItem(body Expression, item Value, index int) Value {
	e.variables[valueVariable] = item
	e.variables[indexVariable] = float64(index)
	return e.chargeValue(body(e))
}

func (e *Evaluator) mapItems(items []any, body Expression, isFilter bool) Value {
	results := []any{}
	for i, item := range items {
		switch result := e.evaluateForItem(body, item, i); {
		case isError(result):
			return result
		case !isFilter:
			results = append(results, result)
		case IsTruthy(result):
			results = append(results, item)
		}
	}
	return results
}

func (e *Evaluator) reduceItems(items []any, body Expression, accumulator Value) Value {
	for i := 0; i < len(items) && !isError(accumulator); i++ {
		e.variables[accumulatorVariable] = accumulator
		accumulator = e.evaluateForItem(body, items[i], i)
	}
	return accumulator
}
