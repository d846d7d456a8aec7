package note

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Link is a reference to a local file: a wikilink, an embed, a Markdown link or image,
// an HTML attribute, a canvas's file or a link in a Bases expression.
type Link struct {
	Target   string // decoded; empty for a link within the note
	Anchor   string // the heading or ^block after the #, as written
	Property string // the frontmatter key that holds the link
	Line     int    // 1-based
	Markdown bool   // the target is a URL path, as in Markdown and HTML
	FromRoot bool   // the target is a path from the vault's root, without the leading slash
	Hidden   bool   // in a comment: a move rewrites it, but it is not a backlink

	quote      byte       // the < around the target, htmlQuote, or 0
	quotings   [3]quoting // of the enclosing string literals, innermost first: expression, YAML, JSON
	start, end int        // the byte range of the target
	canvasText *canvasText

	// The byte range of the anchor, relative to end. It is negative if a canvas has the subpath before the file.
	anchorStart, anchorEnd int
}

// A canvasText is the decoded string of a canvas that contains a link, and the link's offset in it.
type canvasText struct {
	text   string
	offset int
}

// htmlQuote marks a link in an HTML attribute, whichever quotes that has.
const htmlQuote = '"'

// setAnchor sets the anchor, whose source starts at offset. l.end must be set.
func (l *Link) setAnchor(anchor string, offset int) {
	if anchor != "" {
		l.Anchor = anchor
		l.anchorStart = offset - l.end
		l.anchorEnd = l.anchorStart + len(anchor)
	}
}

// GetAddress returns the target in the form that a resolver takes.
func (l Link) GetAddress() string {
	if l.FromRoot && !strings.HasPrefix(l.Target, "/") {
		return "/" + l.Target
	}
	return l.Target
}

// GetExcerpt returns the sentence around the link, which was parsed from text.
func (l Link) GetExcerpt(text string) string {
	if l.canvasText != nil {
		return ExtractExcerpt(l.canvasText.text, l.canvasText.offset)
	}
	return ExtractExcerpt(text, l.start)
}

// CanContainLinks reports whether name is that of a note, a canvas or a base.
func CanContainLinks(name string) bool {
	return IsNote(name) || hasExtension(name, ".canvas") || hasExtension(name, ".base")
}

// ParseLinks returns the links in the text of a note, a canvas or a base, in the order of the text.
func ParseLinks(name, text string) []Link {
	switch {
	case hasExtension(name, ".canvas"):
		return parseCanvasLinks(text)
	case hasExtension(name, ".base"):
		s := scanner{text: text, line: 1}
		s.scanBase(0, len(text))
		return s.links
	}
	return Parse(text).Links
}

// ParseWikilinkTarget returns the target in inner, the text between a wikilink's brackets, without anchor and label.
func ParseWikilinkTarget(inner string) string {
	target, _ := splitWikilink(inner)
	return strings.TrimSpace(target)
}

func splitWikilink(inner string) (target, anchor string) {
	if before, _, labelled := strings.Cut(inner, "|"); labelled {
		inner = strings.TrimRight(before, `\`) // a table needs the pipe escaped
	}
	target, anchor, _ = strings.Cut(inner, "#")
	return target, anchor
}

// parseWikilink parses a wikilink at offset i. It returns the offset after it, or 0.
func parseWikilink(text string, i int) (Link, int) {
	if !strings.HasPrefix(text[i:], "[[") || strings.HasPrefix(text[i:], "[[[") {
		return Link{}, 0
	}
	start := i + 2
	for j := start; j+1 < len(text) && text[j] != '\n'; j++ {
		c := text[j]
		if c != text[j+1] || c != '[' && c != ']' {
			continue
		}
		if c == '[' {
			break
		}
		padded, anchor := splitWikilink(text[start:j])
		target := strings.TrimSpace(padded)
		targetStart := start + strings.Index(padded, target)
		l := Link{Target: target, start: targetStart, end: targetStart + len(target)}
		l.setAnchor(anchor, start+len(padded)+1)
		return l, j + 2
	}
	return Link{}, 0
}

// parseInlineLink parses `(destination "title")` at offset i. It returns the offset after it, or 0.
func parseInlineLink(text string, i int) (Link, int) {
	if !strings.HasPrefix(text[i:], "(") {
		return Link{}, 0
	}
	l, i := parseDestination(text, skipSpace(text, i+1))
	if i == 0 {
		return Link{}, 0
	}
	i = skipTitle(text, skipSpace(text, i))
	if !strings.HasPrefix(text[i:], ")") {
		return Link{}, 0
	}
	return l, i + 1
}

// parseLinkDefinition parses a `[label]: destination` line at offset i. Because notes also contain
// `[word]: remark`, it accepts only a destination with an extension or a scheme.
func parseLinkDefinition(text string, i int) (Link, bool) {
	i = skipSpace(text, i)
	if !strings.HasPrefix(text[i:], "[") {
		return Link{}, false
	}
	_, end := readLine(text, i)
	text = strings.TrimRight(text[:end], "\r\n")
	n := strings.IndexAny(text[i+1:], "[]")
	if n < 1 || text[i+1] == '^' || !strings.HasPrefix(text[i+1+n:], "]:") {
		return Link{}, false
	}
	start := skipSpace(text, i+n+3)
	l, after := parseDestination(text, start)
	if after == 0 || skipTitle(text, skipSpace(text, after)) != len(text) {
		return l, false
	}
	return l, strings.ContainsAny(text[start:after], ".:") && !strings.HasPrefix(text[start:], "[[")
}

// parseDestination parses a link destination at offset i, and returns the offset after it, or 0.
// The link has neither Target nor Anchor if the destination is not a local file.
func parseDestination(text string, i int) (l Link, after int) {
	l = Link{Markdown: true, start: i, end: i}
	if strings.HasPrefix(text[i:], "<") {
		n := strings.IndexAny(text[i+1:], "<>\n")
		if n < 0 || text[i+1+n] != '>' {
			return Link{}, 0
		}
		l.quote = '<'
		l.start, l.end = i+1, i+1+n
		after = l.end + 1
	} else {
		const maxDepth = 32 // CommonMark allows a limit, which keeps the scan of a repeated `[](` linear
		for depth := 0; l.end < len(text) && text[l.end] > ' ' && (text[l.end] != ')' || depth > 0); l.end++ {
			switch text[l.end] {
			case '\\':
				l.end = min(l.end+1, len(text)-1)
			case ')':
				depth--
			case '(':
				depth++
				if depth > maxDepth {
					return Link{}, 0
				}
			}
		}
		after = l.end
	}
	if address := text[l.start:l.end]; !isRemote(address) {
		target, anchor, _ := strings.Cut(address, "#")
		l.Target = decodeAddress(target)
		l.end = l.start + len(target)
		l.setAnchor(anchor, l.end+1)
		if strings.HasPrefix(address, "[[") && strings.HasSuffix(address, "]]") { // an outliner's [label]([[page]])
			l, _ = parseWikilink(text, l.start)
		}
	}
	return l, after
}

func isRemote(address string) bool {
	n := strings.IndexFunc(address, func(r rune) bool {
		return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && r != '+' && r != '-' && r != '.'
	})
	return n > 0 && address[n] == ':' || strings.HasPrefix(address, "//") || strings.HasPrefix(address, "((")
}

var unescapePunctuation = strings.NewReplacer(`\(`, "(", `\)`, ")", `\_`, "_", `\[`, "[", `\]`, "]", `\&`, "&")

func decodeAddress(address string) string {
	if strings.Contains(address, `\`) {
		address = unescapePunctuation.Replace(address)
	}
	if decoded, err := url.PathUnescape(address); err == nil && utf8.ValidString(decoded) {
		return decoded
	}
	return strings.ReplaceAll(address, "%20", " ") // any other % is literal
}

func skipSpace(text string, i int) int {
	for i < len(text) && text[i] <= ' ' {
		i++
	}
	return i
}

func skipTitle(text string, i int) int {
	if i < len(text) && (text[i] == '"' || text[i] == '\'') {
		if n := strings.IndexByte(text[i+1:], text[i]); n >= 0 {
			return skipSpace(text, i+n+2)
		}
	}
	return i
}

// unescapeYAML decodes the escapes in s, the content of a YAML scalar delimited by quote.
func unescapeYAML(s string, quote byte) string {
	if quote == '\'' {
		return strings.ReplaceAll(s, "''", "'")
	}
	if quote == '"' && strings.Contains(s, `\`) {
		if plain, err := strconv.Unquote(`"` + strings.ReplaceAll(s, `\x`, `\u00`) + `"`); err == nil {
			return plain
		}
	}
	return s
}

// ReplaceTargets writes the Target of each of links into text. The links must have been parsed
// from text, and be in source order. Anchors, labels and each address's encoding are preserved.
func ReplaceTargets(text string, links []Link) string {
	splices := make([]splice, len(links))
	for i, l := range links {
		splices[i] = splice{l.start, l.end, l.escapeForSource(l.encodeAddress(l.Target, text[l.start:l.end]))}
	}
	return applySplices(text, splices)
}

// A splice replaces the bytes from start to end with text.
type splice struct {
	start, end int
	text       string
}

// applySplices requires splices to be in source order, and not to overlap.
func applySplices(text string, splices []splice) string {
	var out strings.Builder
	copied := 0
	for _, s := range splices {
		out.WriteString(text[copied:s.start])
		out.WriteString(s.text)
		copied = s.end
	}
	return out.String() + text[copied:]
}

// escapeForSource escapes text for the string literals that enclose l.
func (l Link) escapeForSource(text string) string {
	for _, q := range l.quotings {
		text = q.escapeText(text)
	}
	return text
}

// encodeAddress encodes a new target or heading of l in the same style as old, the source that it replaces.
func (l Link) encodeAddress(address, old string) string {
	switch {
	case l.FromRoot:
		return strings.TrimPrefix(address, "/")
	case !l.Markdown:
		return address
	}
	unsafe := "%#<>\\ ()"
	switch l.quote {
	case '<':
		unsafe = "%#<>\\"
	case htmlQuote:
		unsafe = "%#<>\\?&\"'`"
		if !strings.Contains(old, " ") {
			unsafe += " "
		}
	}
	nonASCII := func(r rune) bool { return r >= utf8.RuneSelf }
	encodeAll := !strings.ContainsFunc(old, nonASCII) && strings.ContainsFunc(decodeAddress(old), nonASCII)
	var out strings.Builder
	for _, c := range []byte(address) {
		if strings.IndexByte(unsafe, c) >= 0 || c >= utf8.RuneSelf && encodeAll {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}
