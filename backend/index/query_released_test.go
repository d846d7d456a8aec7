package index

import (
	"path"
	"slices"
	"strings"
	"testing"
	"unicode"

	"sidenote/backend/note"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// This file keeps the search language as it was released without groups, as the oracle of a differential test.

type releasedTerm struct {
	field, key, text string
	isNegated        bool
}

func parseReleasedQuery(query string, readsFiltersAsText bool) (alternatives [][]releasedTerm, hasFilter bool) {
	var terms []releasedTerm
	var hasWord, hasExclusion bool
	for rest := query; rest != ""; rest = strings.TrimLeftFunc(rest, unicode.IsSpace) {
		if next, after := cutReleasedWord(rest); next == "OR" && len(terms) > 0 && after != "" {
			alternatives = append(alternatives, terms)
			terms = nil
			rest = after
			continue
		}
		t, after := cutReleasedTerm(rest)
		if t.field != "" && !t.isNegated && readsFiltersAsText {
			t = releasedTerm{text: rest[:len(rest)-len(after)]}
		}
		rest = after
		hasFilter = hasFilter || t.field != "" && !t.isNegated
		hasWord = hasWord || t.field == "" && !t.isNegated && t.text != ""
		hasExclusion = hasExclusion || t.isNegated
		terms = append(terms, t)
	}
	alternatives = append(alternatives, terms)
	if hasWord && (hasFilter || hasExclusion) {
		alternatives = append(alternatives, []releasedTerm{{text: query}})
	}
	return alternatives, hasFilter
}

func cutReleasedTerm(s string) (releasedTerm, string) {
	if first, _ := cutReleasedWord(s); len(first) > 1 && first[0] == '-' && first[1] != '-' && first[1] != '>' {
		t, rest := cutReleasedTerm(s[1:])
		t.isNegated = true
		return t, rest
	}
	if end := findClosingBracket(s, '[', ']'); s[0] == '[' && end > 0 {
		key, value, _ := strings.Cut(s[1:end], ":")
		t := releasedTerm{field: "property", key: strings.Trim(key, ` "`), text: strings.Trim(value, ` "`)}
		if after, _ := cutReleasedWord(s[end+1:]); t.key != "" && !strings.ContainsAny(key, "[^!") && after == "" {
			if end != len("[x") {
				return t, s[end+1:]
			}
		}
	}
	for _, field := range []string{"tag", "path", "file", "type"} {
		n := len(field) + 1
		if len(s) <= n || !strings.EqualFold(s[:n], field+":") {
			continue
		}
		value, rest := cutReleasedValue(strings.TrimLeft(s[n:], " "))
		if field == "tag" {
			value = strings.Trim(value, "#/")
		}
		if value != "" {
			return releasedTerm{field: field, text: value}, rest
		}
	}
	value, rest := cutReleasedValue(s)
	return releasedTerm{text: value}, rest
}

// Outside a group, words and phrases are cut as they were.
func cutReleasedWord(s string) (word, rest string)   { return new(parser).cutWord(s) }
func cutReleasedValue(s string) (value, rest string) { return new(parser).cutValue(s) }

func (t releasedTerm) matchesNote(notePath, text string) bool {
	n := note.Parse(text)
	containsText := func(s string) bool { return strings.Contains(note.Fold(s), note.Fold(t.text)) }
	switch t.field {
	case "":
		return slices.ContainsFunc(append(n.Aliases, text, note.GetStem(notePath)), containsText)
	case "path":
		return containsText(notePath)
	case "file":
		return containsText(path.Base(notePath))
	case "type":
		return n.Type != "" && note.Fold(n.Type) == note.Fold(t.text)
	case "tag":
		return slices.ContainsFunc(n.Tags, func(tag string) bool {
			return strings.HasPrefix(note.Fold(tag)+"/", note.Fold(t.text)+"/")
		})
	}
	return slices.ContainsFunc(n.Properties, func(p note.Property) bool {
		return note.Fold(p.Key) == note.Fold(t.key) && containsText(strings.Join(p.Values(), "\x00"))
	})
}

func searchAsReleased(content files, query string, readsFiltersAsText bool) (paths []string) {
	alternatives, hasFilter := parseReleasedQuery(query, readsFiltersAsText)
	for notePath, text := range content {
		rejectsNote := func(t releasedTerm) bool { return t.matchesNote(notePath, text) == t.isNegated }
		acceptsNote := func(terms []releasedTerm) bool { return !slices.ContainsFunc(terms, rejectsNote) }
		if slices.ContainsFunc(alternatives, acceptsNote) {
			paths = append(paths, notePath)
		}
	}
	if len(paths) == 0 && hasFilter {
		return searchAsReleased(content, query, true)
	}
	return paths
}

func TestQueryWithoutANewOperatorKeepsItsResults(t *testing.T) {
	tokens := []string{
		"red", "Café", "OR", "OR", "-", "--x", "->", `"red cafe"`, `"red`, `""`, "“red”",
		"tag:hue", "tag:#hue/red",
		"tag:", "path:dir/", "file:n1", "file:-x", "type:Big", `type:"big idea"`, "[status]", "[status:in prog]",
		`[status:"done"]`, "[status:-x]", "[status:a (b)]", "[status:]", "[owner:[[Ada]]]", "[[Ada]]", "[x]", "[^1]",
		"[status:/a/b]", "[status:nullable]", "[status:<b>]", "[status:done", "note:this", "https://a.b/c", "lines:2",
		"/usr/bin", "f(x)", "(s)he", "()", "file:(1).png",
	}
	rapid.Check(t, func(t *rapid.T) {
		// Parentheses that are only opened, or only closed, spell no group.
		unbalanced := rapid.SampledFrom([]string{"(red", "red)", ":)", "line:(red"}).Draw(t, "unbalanced")
		token := rapid.Custom(func(t *rapid.T) string {
			sign := rapid.SampledFrom([]string{"", "", "", "-"}).Draw(t, "sign")
			return sign + rapid.SampledFrom(append(tokens, unbalanced)).Draw(t, "token")
		})
		phrase := rapid.Map(rapid.SliceOfN(token, 1, 4), func(s []string) string { return strings.Join(s, " ") })
		query := phrase.Draw(t, "query")
		content := files{"n0.md": query}
		for _, notePath := range []string{"n1.md", "n2.md", "dir/n3.md", "dir/n4.md"} {
			content[notePath] = rapid.SampledFrom([]string{
				"", "---\nstatus: In progress\ntags: [hue/red]\n---\n", "---\nstatus: [done, a (b), <b>, a-x]\n---\n",
				"---\ntype: Big Idea\nowner: \"[[Ada]]\"\nstatus: nullable /a/b\n---\n",
			}).Draw(t, "frontmatter") + phrase.Draw(t, "body")
		}
		q := mustParseQuery(t, query)
		ranking := rankFiles(t, content, q, RankOptions{Limit: 10})
		if ranking.Total == 0 && q.Literal() != nil {
			ranking = rankFiles(t, content, q.Literal(), RankOptions{Limit: 10})
		}
		expected := slices.Sorted(slices.Values(searchAsReleased(content, query, false)))
		if diff := cmp.Diff(expected, slices.Sorted(slices.Values(listPaths(ranking)))); diff != "" {
			t.Fatal(query, diff)
		}
	})
}
