package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"

	"sidenote/backend/events"
	"sidenote/backend/vault"
)

// Tool describes one tool.
type Tool struct {
	Name        string
	Title       string // for MCP clients
	Description string // for the model
	Kind        events.ToolKind
	InputSchema *jsonschema.Schema
	Writes      bool

	verb          string // starts the title of a call
	objectPrefix  string // precedes the object in the title of a call, if it has one
	insertedField string // the input field that holds the text that a call adds to a note, or ""
	destructive   bool
	needsWindow   bool
	deferred      bool // rarely used: Claude Code sends only its name until the model loads it

	outputSchema   *jsonschema.Schema
	inputValidator *jsonschema.Resolved
	run            func(context.Context, callScope, json.RawMessage) (any, error)
	buildOperation func(callScope, json.RawMessage) (vault.Operation, error) // nil unless Writes
}

// newReadTool completes t with the handler run and with the schemas of its input and output types.
func newReadTool[In, Out any](run func(context.Context, callScope, In) (Out, error), t Tool) Tool {
	setSchemas[In, Out](&t)
	t.run = func(ctx context.Context, s callScope, arguments json.RawMessage) (any, error) {
		input, err := decodeInput[In](t, arguments)
		if err != nil {
			return nil, err
		}
		return run(ctx, s, input)
	}
	return t
}

// newWriteTool completes t as a tool that applies the operation from newOperation and returns toResult of its outcome.
func newWriteTool[In writeInput, Out any](
	newOperation func(In) vault.Operation, toResult func(vault.Outcome) Out, t Tool,
) Tool {
	setSchemas[In, Out](&t)
	t.Writes = true
	t.buildOperation = func(s callScope, arguments json.RawMessage) (vault.Operation, error) {
		input, err := decodeInput[In](t, arguments)
		source, destination := input.getOperands()
		return s.view.RestrictOperation(newOperation(input), source, destination), err
	}
	t.run = func(ctx context.Context, s callScope, arguments json.RawMessage) (any, error) {
		op, err := t.buildOperation(s, arguments)
		if err != nil {
			return nil, err
		}
		var turn *vault.Turn
		if s.set.options.Turn != nil {
			turn = s.set.options.Turn()
		}
		op = op.Exclude(s.set.takeExclusions(t.Name, arguments)...)
		outcome, err := s.set.vault.ApplyAgentOperation(ctx, turn, op)
		return toResult(outcome), err
	}
	return t
}

func setSchemas[In, Out any](t *Tool) {
	t.InputSchema = must(jsonschema.For[In](nil))
	t.outputSchema = must(jsonschema.For[Out](nil))
	t.inputValidator = must(t.InputSchema.Resolve(nil))
}

// must panics if err is not nil. It is for schemas of static types, which fail in every test or never.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// decodeInput validates arguments against the input schema of t and decodes them. Numbers keep their literal form.
func decodeInput[In any](t Tool, arguments json.RawMessage) (input In, err error) {
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = []byte("{}")
	}
	var untyped any
	err = json.Unmarshal(arguments, &untyped)
	if err == nil {
		err = t.inputValidator.Validate(untyped)
	}
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(arguments))
		decoder.UseNumber()
		err = decoder.Decode(&input)
	}
	if err != nil {
		return input, fmt.Errorf("%s takes %q, of which %q are required: %w",
			t.Name, t.InputSchema.PropertyOrder, t.InputSchema.Required, err)
	}
	return input, nil
}
