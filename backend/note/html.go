package note

import (
	"html"
	"strings"
)

// An htmlAttribute is a name and the byte range of its value, without quotes.
type htmlAttribute struct {
	name       string
	start, end int
}

// scanHTMLTag adds the links and anchors of the opening tag at text[start], and returns the offset after it.
// That is after the closing tag for <style> and <script>, and start+1 if no tag opens there.
func (s *scanner) scanHTMLTag(text string, start int) int {
	var buffer [8]htmlAttribute
	name, attributes, end := parseHTMLTag(text, start, buffer[:0])
	if end == 0 {
		return start + 1
	}
	for _, a := range attributes {
		switch strings.ToLower(a.name) {
		case "src", "href", "poster":
			s.addLink(parseHTMLLink(text, a))
		case "id", "name":
			s.addAnchor(hashHeading(text[a.start:a.end]))
		}
	}
	if !strings.EqualFold(name, "style") && !strings.EqualFold(name, "script") {
		return end
	}
	// The search stops at the next such element, which keeps the scan linear.
	content, _, _ := strings.Cut(s.text[end:], "<"+name)
	n := strings.Index(content, "</"+name)
	if n < 0 || end+n > len(text) && !startsLine(text, start) {
		return end // prose that mentions the element
	}
	return end + n
}

// parseHTMLTag parses a CommonMark opening tag at text[start] and appends to attributes. end is 0 if there is none.
func parseHTMLTag(text string, start int, attributes []htmlAttribute) (name string, _ []htmlAttribute, end int) {
	i := skipHTMLName(text, start+1)
	name = text[start+1 : i]
	for name != "" {
		nameStart := skipSpace(text, i)
		if rest := strings.TrimPrefix(text[nameStart:], "/"); strings.HasPrefix(rest, ">") {
			return name, attributes, len(text) - len(rest) + 1
		}
		nameEnd := skipHTMLName(text, nameStart)
		if nameStart == i || nameEnd == nameStart {
			break
		}
		i = nameEnd
		equals := skipSpace(text, i)
		if !strings.HasPrefix(text[equals:], "=") {
			continue
		}
		a := htmlAttribute{name: text[nameStart:nameEnd], start: skipSpace(text, equals+1)}
		terminators := " \t\r\n\"'<>`"
		quoteLength := 0
		if a.start < len(text) && (text[a.start] == '"' || text[a.start] == '\'') {
			terminators = text[a.start : a.start+1]
			quoteLength = 1
		}
		a.start += quoteLength
		n := strings.IndexAny(text[a.start:], terminators)
		if n < 0 {
			break
		}
		a.end = a.start + n
		attributes = append(attributes, a)
		i = a.end + quoteLength
	}
	return "", nil, 0
}

func skipHTMLName(text string, start int) int {
	i := start
	for i < len(text) && (isASCIILetter(text[i]) || i > start && strings.IndexByte("0123456789-_:.", text[i]) >= 0) {
		i++
	}
	return i
}

func isASCIILetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// parseHTMLLink returns the link in an attribute, or the zero Link for a remote URL or a template placeholder.
func parseHTMLLink(text string, a htmlAttribute) Link {
	start := skipSpace(text[:a.end], a.start)
	address := strings.TrimSpace(text[start:a.end])
	if isRemote(address) || omitPlaceholder(address) == "" || strings.Contains(address, "${") {
		return Link{}
	}
	end := len(address)
	for i := range len(address) {
		if address[i] == '?' || address[i] == '#' && (i == 0 || address[i-1] != '&') { // &#39; is a character
			end = i
			break
		}
	}
	_, anchor, _ := strings.Cut(address[end:], "#")
	target := decodeAddress(html.UnescapeString(address[:end]))
	l := Link{Target: target, Markdown: true, start: start, end: start + end, quote: htmlQuote}
	l.setAnchor(anchor, start+len(address)-len(anchor))
	return l
}
