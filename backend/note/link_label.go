package note

import "strings"

// maxLabelBytes bounds the search for a link's brackets, which keeps a line of many links linear.
const maxLabelBytes = 1000

// ReadLabel returns the label of the link, which was parsed from the note text, or "" if it has none,
// and whether the link is an embed.
func (l Link) ReadLabel(text string) (label string, isEmbed bool) {
	before := strings.TrimRight(text[max(l.start-maxLabelBytes, 0):l.start], " \t<")
	if opening, isWikilink := strings.CutSuffix(before, "[["); isWikilink {
		inner, _, _ := strings.Cut(text[l.end:min(l.end+maxLabelBytes, len(text))], "]]")
		_, label, _ = strings.Cut(inner, "|")
		return strings.TrimSpace(label), strings.HasSuffix(opening, "!")
	}
	before, isInline := strings.CutSuffix(before, "](")
	if !isInline {
		return "", l.quote == htmlQuote && strings.HasSuffix(strings.TrimRight(before, `"'=`), "src")
	}
	depth := 0
	for i := len(before) - 1; i >= 0; i-- {
		switch {
		case before[i] == ']':
			depth++
		case before[i] == '[' && depth > 0:
			depth--
		case before[i] == '[':
			return before[i+1:], strings.HasSuffix(before[:i], "!")
		}
	}
	return "", false
}

// CutWikilink returns the parts of text if all of it is one wikilink.
func CutWikilink(text string) (target, anchor, label string, ok bool) {
	l, after := parseWikilink(text, 0)
	if after == 0 || after != len(text) {
		return "", "", "", false
	}
	_, label, _ = strings.Cut(text[:after-len("]]")], "|")
	return l.Target, l.Anchor, strings.TrimSpace(label), true
}
