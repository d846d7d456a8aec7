// Package access decides whether a model may read or write a path. Everything that reads the vault on behalf of a
// model goes through one Filter: tools, counts, snippets, attachments and instructions.
package access

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sidenote/backend/note"
)

// Operation is what a model does to a path. Write is also subject to the rules for Read.
type Operation int

const (
	Read Operation = iota
	Write
)

// ErrRestricted matches every error that a rule or a private path causes.
var ErrRestricted = errors.New("restricted by a permission rule")

// RuleError names the rule that restricts an operation. It omits the path, which the model may not know.
type RuleError struct {
	Rule       string // as written, such as Read(Journal/**)
	Approvable bool   // it is an ask rule, not a deny rule
}

func (e *RuleError) Unwrap() error { return ErrRestricted }

func (e *RuleError) Error() string {
	if e.Approvable {
		return fmt.Sprintf("the ask rule %s in the Claude Code settings requires an approval, "+
			"which cannot be requested here", e.Rule)
	}
	return fmt.Sprintf("the deny rule %s in the Claude Code settings forbids this", e.Rule)
}

// Filter is an immutable set of rules and private paths for one vault. A nil Filter allows everything.
// It is plain data, which reflect.DeepEqual can compare.
type Filter struct {
	lists         []ruleList // deny lists first, so that deny beats ask
	visibilityKey string     // of lists
	private       PrivatePaths
	approved      bool
}

// Approve returns a filter whose checks ignore ask rules, for a call that the user approves. IsVisible is unchanged.
func (f *Filter) Approve() *Filter {
	if f == nil {
		return nil
	}
	approved := *f
	approved.approved = true
	return &approved
}

// RestrictsVault reports whether any path inside the vault is private, or can match a rule.
func (f *Filter) RestrictsVault() bool {
	return f.HasPrivatePaths() || f != nil && slices.ContainsFunc(f.lists, func(list ruleList) bool {
		return slices.ContainsFunc(list.patterns, func(p pattern) bool { return p.vaultStates != 0 })
	})
}

// GetVisibilityKey returns a string that two filters share only if IsVisible gives the same results in both.
func (f *Filter) GetVisibilityKey() string { return f.visibilityKey + f.private.visibilityKey }

// IsVisible reports whether a vault path may appear in a listing, a count or a search result.
// It is false under an ask rule too, since no approval names the paths of such a result.
func (f *Filter) IsVisible(path string) bool {
	if f == nil {
		return true
	}
	key := note.NormalizeName(path)
	return !f.private.coversKey(key, true) && !slices.ContainsFunc(f.lists, func(list ruleList) bool {
		return list.operation == Read && list.findRule(key, true) != ""
	})
}

// Check returns ErrPrivate if any of the slash-separated vault paths is private, and otherwise
// a *RuleError for the strictest rule that matches one, or nil. An ancestor of a private path passes.
// It compares names only: for a symbolic link, pass both the requested and the resolved path.
func (f *Filter) Check(operation Operation, paths ...string) error {
	return f.checkPaths(operation, paths, note.NormalizeName, true)
}

// CheckAbsolute is Check for absolute paths, inside or outside the vault.
func (f *Filter) CheckAbsolute(operation Operation, paths ...string) error {
	return f.checkPaths(operation, paths, toAbsoluteKey, false)
}

func (f *Filter) checkPaths(operation Operation, paths []string, toKey func(string) string, inVault bool) error {
	isPrivate := func(path string) bool { return f.private.coversKey(toKey(path), inVault) }
	if f != nil && slices.ContainsFunc(paths, isPrivate) {
		return ErrPrivate
	}
	return f.findViolation(func(list ruleList) string {
		if list.operation > operation {
			return ""
		}
		for _, path := range paths {
			if rule := list.findRule(toKey(path), inVault); rule != "" {
				return rule
			}
		}
		return ""
	})
}

// CheckTool returns a *RuleError if a rule matches a tool by its full name, such as mcp__vault__trash_note.
func (f *Filter) CheckTool(name string) error {
	return f.findViolation(func(list ruleList) string { return list.findToolRule(name) })
}

func (f *Filter) findViolation(findRule func(ruleList) string) error {
	if f == nil {
		return nil
	}
	for _, list := range f.lists {
		if list.approvable && f.approved {
			break
		}
		if rule := findRule(list); rule != "" {
			return &RuleError{Rule: rule, Approvable: list.approvable}
		}
	}
	return nil
}

// ListExclusions returns gitignore patterns, relative to the vault, that cover every path that is not visible,
// for a search that another program runs. The user has approved searchRoot, so patterns that match it are omitted.
func (f *Filter) ListExclusions(searchRoot string) []string {
	if f == nil {
		return nil
	}
	var exclusions []string
	for _, list := range f.lists {
		for _, p := range list.patterns {
			approved := list.approvable && p.matchDepths(note.NormalizeName(searchRoot), true) != 0
			if list.operation == Read && !p.negated && !approved {
				exclusions = append(exclusions, p.listVaultPatterns()...)
			}
		}
	}
	for _, path := range f.ListPrivatePaths() {
		exclusions = append(exclusions, cmp.Or(QuotePattern(path), anyDepth))
	}
	slices.Sort(exclusions)
	return slices.Compact(exclusions)
}
