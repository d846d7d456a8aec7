package access_test

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sidenote/backend/access"
)

func TestPatternAnchors(t *testing.T) {
	home := t.TempDir()
	vault := filepath.Join(home, "Notes [1]")
	for _, c := range []struct{ rule, hidden, visible string }{
		{"Read(Journal/**)", "Work/journal/a.md", "Journals/a.md"},
		{"Read(./a/b)", "a/b/c.md", "x/a/b/c.md"},
		{"Read(/Journal)", "Journal/a.md", "Work/Journal/a.md"},
		{"Read(~/Notes*/Journal/*.md)", "Journal/a.md", "Journal/a.png"},
		{"Read(//**/*.pdf)", "a/b.PDF", "a/pdf"},
		{"Read(../Notes [1]/a)", "a/b.md", "b/a"},
		{"Read(Cafe\u0301/)", "Café/a.md", "Cafe/a.md"},
		{"Read([!a]b.md)", "cb.md", "ab.md"},
		{"Read([old)", "[old/a.md", "old/a.md"},
	} {
		filter := access.New(vault, home, access.RuleSet{Deny: []string{c.rule}})
		if filter.IsVisible(c.hidden) || !filter.IsVisible(c.visible) {
			t.Errorf("%s: expected %s hidden and %s visible", c.rule, c.hidden, c.visible)
		}
	}
	for _, rule := range []string{"Read", "Read(~/**)", "Read(~/Notes*)", "Read(./**)"} {
		if access.New(vault, home, access.RuleSet{Deny: []string{rule}}).IsVisible("a/b.md") {
			t.Errorf("%s does not cover the vault", rule)
		}
	}
	outside := access.New(vault, home, access.RuleSet{Deny: []string{"Read(~/.ssh/**)", "Bash(rm *)"}})
	if outside.RestrictsVault() || outside.CheckAbsolute(access.Read, filepath.Join(home, ".ssh", "id")) == nil {
		t.Error("a rule outside the vault must apply there, and only there")
	}
}

func TestDenyBeatsAskAndApproval(t *testing.T) {
	filter := access.New(t.TempDir(), t.TempDir(),
		access.RuleSet{Ask: []string{"Read(a)", "Read(b)"}}, access.RuleSet{Deny: []string{"Edit(b)"}})
	rule, _ := errors.AsType[*access.RuleError](filter.Check(access.Write, "a", "b"))
	if rule == nil || rule.Approvable {
		t.Errorf("rule = %+v, expected the deny rule", rule)
	}
	approved := filter.Approve()
	if approved.Check(access.Write, "a") != nil || approved.Check(access.Write, "b") == nil || approved.IsVisible("a") {
		t.Error("an approval must lift only the ask rules, and only in checks")
	}
}

// matchesPrefix is a backtracking reference for an anchored pattern.
func matchesPrefix(pattern, names []string) bool {
	switch {
	case len(pattern) == 0:
		return true
	case len(names) == 0:
		return false
	case pattern[0] == "**":
		return matchesPrefix(pattern[1:], names) || matchesPrefix(pattern, names[1:])
	}
	matched, _ := path.Match(pattern[0], names[0])
	return matched && matchesPrefix(pattern[1:], names[1:])
}

func TestMatchingProperties(t *testing.T) {
	home := t.TempDir()
	vault := filepath.Join(home, "a", "b")
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "*", "?b", "**"}), 0, 5).Draw(t, "pattern")
		pattern = append(pattern, rapid.SampledFrom([]string{"a", "b", "*"}).Draw(t, "last"))
		names := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "ab"}), 1, 5).Draw(t, "names")
		rel := strings.Join(names, "/")
		userRules := access.RuleSet{Deny: []string{"Read(~/" + strings.Join(pattern, "/") + ")"}}
		filter := access.New(vault, home, userRules)

		hidden := matchesPrefix(pattern, slices.Concat([]string{"a", "b"}, names))
		if filter.IsVisible(rel) == hidden ||
			(filter.CheckAbsolute(access.Read, filepath.Join(vault, rel)) != nil) != hidden {
			t.Fatalf("expected hidden = %t", hidden)
		}
		isExcluded := func(exclusion string) bool { return matchesPrefix(strings.Split(exclusion, "/"), names) }
		if exclusions := filter.ListExclusions(""); slices.ContainsFunc(exclusions, isExcluded) != hidden {
			t.Fatalf("exclusions = %q, expected hidden = %t", exclusions, hidden)
		}
		vaultRules := access.RuleSet{Deny: []string{"Read(!" + rel + ")", "Read(!**)"}}
		if access.New(vault, home, userRules, vaultRules).IsVisible(rel) == hidden {
			t.Fatal("a negation changed the rules of another settings file")
		}
	})
}
