package sandbox

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestSeatbeltProfile(t *testing.T) {
	const root = `/Users/jo/My "Notes\`
	rules := removeRedundantRules([]rule{
		{path: root + "/Work/Journal", kind: denyAll},
		{path: root + "/Work/Journal/CLAUDE.md", kind: denyWrite},
		{path: root + "/AGENTS.md", kind: denyWrite},
		{path: root, kind: allowWrite},
		{path: "/Users/jo", kind: denyAll},
		{path: "/usr", kind: allowRead},
		{path: "/etc", kind: keepSymlink, linkTarget: "private/etc"},
	})
	const expected = `(allow file-read* file-write* (subpath "ROOT"))
(deny file-write* (subpath "ROOT/AGENTS.md"))
(deny file-read* file-write* (subpath "ROOT/Work/Journal"))
(allow file-read* (subpath "/usr"))
(allow file-read* file-write* (subpath "/scratch"))
(allow file-read-metadata (literal "/"))
(allow file-read-metadata (literal "/Users"))
(allow file-read-metadata (literal "/Users/jo"))
(allow file-read-metadata (literal "ROOT"))
(allow file-read-metadata (literal "ROOT/AGENTS.md"))
(allow file-read-metadata (literal "ROOT/Work"))
(allow file-read-metadata (literal "ROOT/Work/Journal"))
(allow file-read-metadata (literal "/etc"))
(allow file-read-metadata (literal "/scratch"))
(allow file-read-metadata (literal "/usr"))
(deny file-write-unlink (literal "ROOT/Work"))
(deny file-write-unlink (literal "ROOT"))
(deny file-write-unlink (literal "/scratch"))
`
	profile := formatSeatbeltProfile(rules, root, "/scratch")
	actual := strings.ReplaceAll(profile, `/Users/jo/My \"Notes\\`, "ROOT")
	if diff := cmp.Diff(seatbeltPreamble+expected, actual); diff != "" {
		t.Error(diff)
	}
	isBalanced := strings.Count(profile, "(") == strings.Count(profile, ")")
	deniesByDefault := strings.HasPrefix(profile, "(version 1)\n(deny default)\n")
	if !isBalanced || !deniesByDefault || strings.Contains(profile, "network") {
		t.Errorf("the profile is malformed, or does not deny by default:\n%s", profile)
	}
}

// In a writable root, a path is as restricted as its most restricted ancestor, in whatever order the rules come.
func TestLastMatchingRuleIsTheStrictest(t *testing.T) {
	pathGenerator := rapid.StringMatching(`/root(/(a|a b|a\.b|a0)){1,3}`)
	rapid.Check(t, func(t *rapid.T) {
		rules := []rule{{path: "/root", kind: allowWrite}}
		for range rapid.IntRange(0, 12).Draw(t, "count") {
			kind := rapid.SampledFrom([]ruleKind{denyWrite, denyAll}).Draw(t, "kind")
			rules = append(rules, rule{path: pathGenerator.Draw(t, "path"), kind: kind})
		}
		target := pathGenerator.Draw(t, "target")
		var expected, actual ruleKind
		for _, r := range rules {
			if isWithin(target, r.path) {
				expected = max(expected, r.kind)
			}
		}
		for _, r := range removeRedundantRules(slices.Clone(rules)) {
			if isWithin(target, r.path) {
				actual = r.kind
			}
		}
		if actual != expected {
			t.Fatalf("%s has the kind %d, expected %d", target, actual, expected)
		}
	})
}

func TestRemedyNamesTheRestriction(t *testing.T) {
	for setting, expected := range map[string]string{
		"kernel/apparmor_restrict_unprivileged_userns=1": "AppArmor",
		"kernel/unprivileged_userns_clone=0":             "unprivileged_userns_clone=1",
		"user/max_user_namespaces=0":                     "max_user_namespaces=",
		"user/max_user_namespaces=100":                   "container",
	} {
		remedy := suggestRemedy("linux", func(name string) string { return strings.TrimPrefix(setting, name+"=") })
		if !strings.Contains(remedy, expected) {
			t.Errorf("the remedy for %s is %q, expected %q", setting, remedy, expected)
		}
	}
}
