package note

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A TextReplacer replaces a literal, case-sensitive text, in either Unicode form and with either line ending.
type TextReplacer struct {
	pattern *regexp.Regexp
	newText string
}

// Replacement is the result of TextReplacer.ReplaceAll.
type Replacement struct {
	Text          string
	ReplacedCount int
	SkippedCount  int // of the occurrences in links and URLs
}

// NewTextReplacer returns the replacer of oldText by newText.
func NewTextReplacer(oldText, newText string) (TextReplacer, error) {
	oldText = NormalizeLineEndings(oldText)
	if oldText == "" {
		return TextReplacer{}, errors.New("the text to replace is empty")
	}
	if oldText == NormalizeLineEndings(newText) {
		return TextReplacer{}, errors.New("the old and the new text are the same")
	}
	forms := slices.Compact([]string{norm.NFC.String(oldText), oldText, norm.NFD.String(oldText)})
	for i, form := range forms {
		forms[i] = strings.ReplaceAll(regexp.QuoteMeta(form), "\n", `\r?\n`)
	}
	pattern, err := regexp.Compile(strings.Join(forms, "|"))
	if err != nil {
		return TextReplacer{}, errors.New("the text to replace is too long, or is not valid UTF-8")
	}
	return TextReplacer{pattern, newText}, nil
}

// urlPattern matches a URL with a scheme, up to the syntax or the CJK punctuation that can follow one.
var urlPattern = regexp.MustCompile(`\b[A-Za-z][\w+-]*://[^\s<>"'\x60|)\]\x{3000}-\x{303f}\x{ff00}-\x{ff20}]+`)

// ReplaceAll skips an occurrence that starts inside a URL, or in a link's target or anchor: to change those, the old
// text must include the scheme or the opening bracket. It fails if it would remove a link or damage the frontmatter.
func (r TextReplacer) ReplaceAll(text string) (Replacement, error) {
	matches := r.pattern.FindAllStringIndex(text, -1)
	if len(matches) == 0 {
		return Replacement{Text: text}, nil
	}
	before := Parse(text)
	newText := convertLineEndings(r.newText, detectLineEnding(text))
	var result Replacement
	var splices []splice
	var untouched []Link
	remaining := before.Links
	urls := urlPattern.FindAllStringIndex(text, -1)
	for _, match := range matches {
		start, end := match[0], match[1]
		for len(remaining) > 0 && remaining[0].end+remaining[0].anchorEnd <= start {
			untouched = append(untouched, remaining[0])
			remaining = remaining[1:]
		}
		for len(urls) > 0 && urls[0][1] <= start {
			urls = urls[1:]
		}
		switch {
		case endsWithinCharacter(text, start, end):
		case len(remaining) > 0 && remaining[0].start <= start, len(urls) > 0 && urls[0][0] < start:
			result.SkippedCount++
		default:
			splices = append(splices, splice{start, end, newText})
			for len(remaining) > 0 && remaining[0].start < end {
				remaining = remaining[1:]
			}
		}
	}
	result.Text = applySplices(text, splices)
	result.ReplacedCount = len(splices)
	after := Parse(result.Text)
	if before.Warning == "" && after.Warning != "" {
		return Replacement{}, fmt.Errorf("after the replacement, %s", after.Warning)
	}
	return result, checkLinksRemain(append(untouched, remaining...), after.Links)
}

// endsWithinCharacter reports whether the rune at end composes with text[start:end], as an accent does in NFD.
func endsWithinCharacter(text string, start, end int) bool {
	if end == len(text) || text[end] < utf8.RuneSelf {
		return false
	}
	_, size := utf8.DecodeRuneInString(text[end:])
	countComposed := func(s string) int { return utf8.RuneCountInString(norm.NFC.String(s)) }
	return countComposed(text[start:end+size]) == countComposed(text[start:end])
}

// checkLinksRemain fails unless the addresses of expected are a subsequence of those of actual.
func checkLinksRemain(expected, actual []Link) error {
	for _, l := range expected {
		hasSameAddress := func(other Link) bool { return other.Target == l.Target && other.Anchor == l.Anchor }
		i := slices.IndexFunc(actual, hasSameAddress)
		if i < 0 {
			return fmt.Errorf("its link on line %d would break", l.Line)
		}
		actual = actual[i+1:]
	}
	return nil
}
