package tools

import (
	"context"
	"encoding/json"
	"errors"

	"sidenote/backend/access"
	"sidenote/backend/vault"
	"sidenote/backend/vault/scanner"
)

// rulePrefix starts the name by which a permission rule refers to one of the tools.
const rulePrefix = "mcp__vault__"

// callScope is the context of one call. A tool reads the vault only through view.
type callScope struct {
	set  *Set
	view vault.View
}

func (s *Set) newScope(filter *access.Filter) callScope { return callScope{s, s.vault.NewView(filter)} }

// loadFilter returns the current rules, or an error if a deny rule names the tool.
// An ask rule that names the tool is left to the host or the MCP client, which approves calls.
func (s *Set) loadFilter(ctx context.Context, t Tool) (*access.Filter, error) {
	if s.options.LoadFilter == nil {
		return nil, nil
	}
	// The filter is loaded after the wait for the first index, during which a private path may move.
	if s.vault.Status().State != scanner.Ready {
		if err := s.vault.ReadIndex(ctx, func(vault.Snapshot) error { return nil }); err != nil {
			return nil, err
		}
	}
	filter, err := s.options.LoadFilter(ctx)
	if err != nil {
		return nil, err
	}
	return filter, filter.Approve().CheckTool(rulePrefix + t.Name)
}

// CheckRules returns an *access.RuleError if a rule denies a call or requires its approval, or another
// error if the rules cannot be loaded. Errors in the call itself are left to Preview and Call.
func (s *Set) CheckRules(ctx context.Context, name string, arguments json.RawMessage) error {
	t, err := s.findTool(name)
	if err != nil {
		return err
	}
	filter, err := s.loadFilter(ctx, t)
	if err != nil || filter == nil {
		return err
	}
	if filter.RestrictsVault() {
		if err := s.checkPaths(ctx, t, filter, arguments); err != nil {
			return err
		}
	}
	return filter.CheckTool(rulePrefix + name)
}

// checkPaths resolves the call as if it were approved, then applies every rule to the paths that it reaches.
func (s *Set) checkPaths(ctx context.Context, t Tool, filter *access.Filter, arguments json.RawMessage) error {
	operation := access.Read
	var paths []string
	if t.Writes {
		operation = access.Write
		edits, err := s.previewEdits(ctx, t, filter.Approve(), arguments)
		if errors.Is(err, access.ErrRestricted) {
			return err
		}
		for _, edit := range edits {
			paths = append(paths, edit.Path, edit.From)
		}
	}
	names := t.listNamedPaths(arguments)
	if len(paths) == 0 { // a write without effect also reveals content
		for _, name := range names {
			resolved, err := s.vault.NewView(filter.Approve()).FindFile(ctx, name)
			if errors.Is(err, access.ErrRestricted) {
				return err
			}
			paths = append(paths, resolved)
		}
	}
	for _, name := range names {
		if err := s.vault.NewView(filter).CheckPath(operation, name); err != nil {
			return err
		}
	}
	return filter.Check(operation, paths...)
}
