package tools

import (
	"context"
	"encoding/json"
	"encoding/json/jsontext"
	"slices"
)

// ExcludeFiles makes the next Call of the tool name with arguments leave paths unchanged. It replaces any earlier
// exclusion for that call, and returns an error if the call cannot do without one of paths.
func (s *Set) ExcludeFiles(ctx context.Context, name string, arguments json.RawMessage, paths []string) error {
	key := formatCallKey(name, arguments)
	s.exclusions.Delete(key)
	if len(paths) == 0 {
		return nil
	}
	t, err := s.findTool(name)
	if err != nil {
		return err
	}
	filter, err := s.loadFilter(ctx, t)
	if err != nil {
		return err
	}
	op, err := t.buildOperation(s.newScope(filter.Approve()), arguments)
	if err == nil {
		_, err = s.vault.PreviewOperation(ctx, op.Exclude(paths...))
	}
	if err == nil {
		s.exclusions.Store(key, paths)
	}
	return err
}

// takeExclusions returns and forgets the paths of ExcludeFiles for a call.
func (s *Set) takeExclusions(name string, arguments json.RawMessage) []string {
	stored, _ := s.exclusions.LoadAndDelete(formatCallKey(name, arguments))
	paths, _ := stored.([]string)
	return paths
}

// formatCallKey identifies a call, whose arguments an agent may encode differently for its approval and its run.
func formatCallKey(name string, arguments json.RawMessage) string {
	canonical := slices.Clone(arguments)
	// Invalid JSON stays as it is, and fails the call.
	_ = canonical.Canonicalize(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return name + " " + string(canonical)
}
