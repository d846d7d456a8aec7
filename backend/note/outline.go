package note

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Outline lists the positions in a note that a link can refer to.
type Outline struct {
	Headings []Heading `json:"headings"`
	Blocks   []Block   `json:"blocks"`
}

// Heading is the start of a section.
type Heading struct {
	Level int    `json:"level"`
	Text  string `json:"text"`
	Line  int    `json:"line"` // 1-based

	start int
}

// Block is a line that ends in a ^block id.
type Block struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	Line int    `json:"line"`
}

// ParseOutline returns the headings and block IDs of text.
func ParseOutline(text string) Outline {
	o := Outline{Headings: []Heading{}, Blocks: []Block{}}
	lineNumber := 1
	countedOffset := 0
	for b := range iterateBlocks(text, ParseFrontmatter(text).Body) {
		lineNumber += strings.Count(text[countedOffset:b.start], "\n")
		countedOffset = b.end
		if b.level > 0 {
			o.Headings = append(o.Headings, Heading{b.level, b.getHeadingText(text), lineNumber, b.start})
		}
		for line := range strings.Lines(text[b.start:b.end]) {
			if caret := strings.LastIndexByte(line, '^'); caret >= 0 {
				if id := getBlockID(line, caret); id != "" && !b.isBase {
					o.Blocks = append(o.Blocks, Block{id, ExtractExcerpt(line[:caret], 0), lineNumber})
				}
			}
			lineNumber++
		}
	}
	return o
}

// FindHeading returns the index of the one heading that name matches. name may include
// its # markers, or its parents as in a link: "Plans#March".
func (o Outline) FindHeading(name string) (int, error) {
	name = strings.TrimSpace(name)
	level := getHeadingLevel(name)
	key := NormalizeName(strings.TrimSpace(name[level:]))
	var found []int
	var parents [7]string
	for i, h := range o.Headings {
		parents[h.Level] = "#" + NormalizeName(h.Text)
		clear(parents[h.Level+1:])
		hasName := strings.HasSuffix(strings.Join(parents[:], ""), "#"+strings.TrimPrefix(key, "#"))
		if hasName && (level == 0 || level == h.Level) {
			found = append(found, i)
		}
	}
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		var names []string
		for _, h := range o.Headings[:min(len(o.Headings), 40)] {
			names = append(names, h.Text)
		}
		return 0, fmt.Errorf("there is no heading %q; use one of %q, or leave the heading out", name, names)
	}
	return 0, fmt.Errorf("%d headings are named %q (the first two on lines %d and %d); "+
		`name the parent too, as in "Parent#Heading", or the level, as in "## Heading"`,
		len(found), name, o.Headings[found[0]].Line, o.Headings[found[1]].Line)
}

// Append inserts addition at the end of the section under heading, after its subsections,
// or at the end of text if heading is empty. It changes no existing byte.
func Append(text, addition, heading string) (string, error) {
	end := len(text)
	if heading != "" {
		o := ParseOutline(text)
		i, err := o.FindHeading(heading)
		if err != nil {
			return "", err
		}
		following := o.Headings[i+1:]
		if n := slices.IndexFunc(following, func(h Heading) bool { return h.Level <= o.Headings[i].Level }); n >= 0 {
			end = following[n].start
		}
	}
	eol := detectLineEnding(text)
	addition = convertLineEndings(strings.Trim(addition, "\r\n"), eol)
	contentEnd := len(strings.TrimRight(text[:end], " \t\r\n"))
	if contentEnd == 0 {
		return addition + eol + text, nil
	}
	lastStart := strings.LastIndexByte(text[:contentEnd], '\n') + 1
	last, _ := readLine(text, lastStart)
	offset := lastStart + len(last)
	separator := eol + eol
	first, _ := readLine(addition, 0)
	if continuesBlock(parseLinePrefix(last), parseLinePrefix(first)) {
		separator = eol
	}
	precedesSetextHeading := end < len(text) && strings.Count(text[offset:end], "\n") == 1 && text[end] != '#'
	if offset == len(text) || precedesSetextHeading {
		addition += eol // terminates the file, or separates the addition from the heading
	}
	return text[:offset] + separator + addition + text[offset:], nil
}

// continuesBlock reports whether line continues the list or the table that above belongs to.
func continuesBlock(above, line linePrefix) bool {
	continuesList := line.isListItem && (above.isListItem || above.indent > 0)
	continuesTable := strings.HasPrefix(above.rest, "|") && strings.HasPrefix(line.rest, "|")
	return continuesList || continuesTable
}

// ExtractExcerpt returns the sentence around offset, within one line and truncated to 240 bytes.
func ExtractExcerpt(text string, offset int) string {
	const maxLeadingBytes, maxBytes = 90, 240
	lineStart := strings.LastIndexByte(text[:offset], '\n') + 1
	line, _ := readLine(text, lineStart)
	end := lineStart + len(line)
	start := end - len(parseLinePrefix(line).rest)
	if start < end {
		start += getHeadingLevel(text[start:end])
	}
	offset = min(max(offset, start), end)
	opening, closing := "", ""
	if end-start > maxBytes {
		if offset-start > maxLeadingBytes {
			start = findRuneStart(text, offset-maxLeadingBytes)
			opening = "…"
		}
		for _, terminator := range sentenceEnds {
			if n := strings.LastIndex(text[start:offset], terminator); n >= 0 {
				start += n + len(terminator)
				opening = ""
			}
		}
	}
	if end-start > maxBytes {
		end = findRuneStart(text, start+maxBytes)
		closing = "…"
		for _, terminator := range sentenceEnds {
			if n := strings.LastIndex(text[offset:end], terminator); n >= 0 && closing != "" {
				end = offset + n + len(terminator)
				closing = ""
			}
		}
	}
	return opening + strings.TrimSpace(text[start:end]) + closing
}

var sentenceEnds = []string{". ", "? ", "! ", "。", "？", "！"}

func findRuneStart(text string, i int) int {
	for n := 1; n < utf8.UTFMax && i > 0 && !utf8.RuneStart(text[i]); n++ {
		i--
	}
	return i
}
