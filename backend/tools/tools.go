// Package tools is the one table of vault tools, served over MCP and called directly by the chat loop.
package tools

import (
	"context"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"fmt"
	"slices"
	"sync"

	"sidenote/backend/access"
	"sidenote/backend/vault"
)

// Options connect the tools to a conversation and a window. The zero value has neither.
type Options struct {
	Turn    func() *vault.Turn         // the turn that writes belong to, or nil
	Show    func(path, heading string) // opens a note in the window
	Version string                     // Sidenote's version, reported to MCP clients

	// LoadFilter returns the current rules. It is called for each call; nil means that there are none.
	LoadFilter func(context.Context) (*access.Filter, error)
	// HostApproves means that before each Call the host runs CheckRules, and has the user approve what
	// an ask rule covers. Otherwise an ask rule for a path denies.
	HostApproves bool
}

// Set is the tools of one vault.
type Set struct {
	vault   *vault.Vault
	options Options

	exclusions sync.Map // the paths of ExcludeFiles, by formatCallKey
}

// Edit is what a call would do to one file.
type Edit = vault.Edit

// New returns the tools of a vault.
func New(v *vault.Vault, options Options) *Set { return &Set{vault: v, options: options} }

// All returns the available tools. Those that need a window are omitted if Options.Show is nil.
func (s *Set) All() []Tool {
	return slices.DeleteFunc(slices.Clone(toolTable()), func(t Tool) bool {
		return t.needsWindow && s.options.Show == nil
	})
}

func (s *Set) findTool(name string) (Tool, error) {
	var names []string
	for _, t := range s.All() {
		if t.Name == name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return Tool{}, fmt.Errorf("there is no tool %q; use one of %q", name, names)
}

// Call runs a tool and returns its result as JSON. An error's text is meant for the model.
func (s *Set) Call(ctx context.Context, name string, arguments json.RawMessage) (json.RawMessage, error) {
	t, err := s.findTool(name)
	if err != nil {
		return nil, err
	}
	filter, err := s.loadFilter(ctx, t)
	if err != nil {
		return nil, err
	}
	if s.options.HostApproves {
		filter = filter.Approve()
	}
	// ReadIndex alone does not rescan a vault that is polled.
	if err := s.vault.SweepIfPolling(ctx); err != nil {
		return nil, err
	}
	result, err := t.run(ctx, s.newScope(filter), arguments)
	if err != nil {
		return nil, err
	}
	// HTML is not escaped, because the model quotes notes from this text.
	return jsonv2.Marshal(result, json.DefaultOptionsV1(), jsontext.EscapeForHTML(false))
}

// Preview returns every file that a call would touch, or the error that the call would give. It writes nothing.
func (s *Set) Preview(ctx context.Context, name string, arguments json.RawMessage) ([]Edit, error) {
	t, err := s.findTool(name)
	if err != nil || !t.Writes {
		return nil, err
	}
	filter, err := s.loadFilter(ctx, t)
	if err != nil {
		return nil, err
	}
	if filter != nil && s.options.HostApproves {
		// An error reaches the model without an approval, so only the restricted preview below may return one.
		edits, err := s.previewEdits(ctx, t, filter.Approve(), arguments)
		if err == nil {
			return edits, nil
		}
	}
	return s.previewEdits(ctx, t, filter, arguments)
}

func (s *Set) previewEdits(
	ctx context.Context, t Tool, filter *access.Filter, arguments json.RawMessage,
) ([]Edit, error) {
	op, err := t.buildOperation(s.newScope(filter), arguments)
	if err != nil {
		return nil, err
	}
	return s.vault.PreviewOperation(ctx, op)
}
