package access

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// RuleSet is the permission rules of one settings file, in Claude Code's syntax.
type RuleSet struct {
	BaseDirectory string // where a pattern with one leading slash starts
	Deny, Ask     []string
}

// A ruleList is the deny rules or the ask rules of one RuleSet for one operation, in their original order.
type ruleList struct {
	operation  Operation
	approvable bool
	patterns   []pattern
	toolRules  []string
}

// New compiles ruleSets for the vault at vaultRoot. It returns nil if they have no path rule and no MCP tool rule.
func New(vaultRoot, homeDirectory string, ruleSets ...RuleSet) *Filter {
	var denyLists, askLists []ruleList
	for _, set := range ruleSets {
		roots := anchors{vault: vaultRoot, home: homeDirectory, settings: cmp.Or(set.BaseDirectory, vaultRoot)}
		denyLists = append(denyLists, compileRules(set.Deny, false, roots)...)
		askLists = append(askLists, compileRules(set.Ask, true, roots)...)
	}
	if len(denyLists)+len(askLists) == 0 {
		return nil
	}
	lists := slices.Concat(denyLists, askLists)
	return &Filter{lists: lists, visibilityKey: fmt.Sprintf("%#v", lists)}
}

func compileRules(rules []string, approvable bool, roots anchors) []ruleList {
	reads := ruleList{operation: Read, approvable: approvable}
	writes := ruleList{operation: Write, approvable: approvable}
	for _, rule := range rules {
		tool, specifier, _ := strings.Cut(strings.TrimSpace(rule), "(")
		specifier = cmp.Or(strings.TrimSpace(strings.TrimSuffix(specifier, ")")), "//**")
		switch {
		case tool == "Read":
			reads.patterns = append(reads.patterns, compilePatterns(rule, specifier, roots)...)
		case tool == "Edit":
			writes.patterns = append(writes.patterns, compilePatterns(rule, specifier, roots)...)
		case strings.HasPrefix(tool, "mcp__"), strings.HasPrefix(tool, "*"):
			reads.toolRules = append(reads.toolRules, strings.TrimSpace(rule))
		}
	}
	return slices.DeleteFunc([]ruleList{reads, writes}, func(list ruleList) bool {
		return len(list.patterns)+len(list.toolRules) == 0
	})
}

// findRule returns a rule that matches key or one of its ancestors, or "". As in gitignore, a negation
// overrides earlier relative patterns at the same depth, and so cannot exempt a file in a matched directory.
func (l ruleList) findRule(key string, inVault bool) string {
	var depths uint64
	var rule string
	for i := range l.patterns {
		p := &l.patterns[i]
		matched := p.matchDepths(key, inVault)
		switch {
		case matched == 0:
		case p.negated:
			depths &^= matched
		case !p.relative:
			return p.rule
		default:
			depths |= matched
			rule = p.rule
		}
	}
	if depths == 0 {
		return ""
	}
	return rule
}

// findToolRule returns a rule that names the tool or its server, with or without wildcards, or "".
func (l ruleList) findToolRule(name string) string {
	for _, rule := range l.toolRules {
		matched, _ := path.Match(rule, name) // a malformed rule matches nothing
		if matched || strings.HasPrefix(name, rule+"__") {
			return rule
		}
	}
	return ""
}
