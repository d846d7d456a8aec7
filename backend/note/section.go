package note

import (
	"fmt"
	"strings"
)

// Section is a heading and the text up to the next one. The text before the first heading has Level 0.
type Section struct {
	Heading               string
	Level                 int
	Start, BodyStart, End int
}

// SplitSections returns the sections of the body of text. Unlike an Outline, it includes a heading that
// is a list item, as outliners write them.
func SplitSections(text string) []Section {
	bodyStart := ParseFrontmatter(text).Body
	sections := []Section{{Start: bodyStart, BodyStart: bodyStart, End: len(text)}}
	for b := range iterateBlocks(text, bodyStart) {
		line, _ := readLine(text, b.start)
		if prefix := parseLinePrefix(line); prefix.isListItem && prefix.quoteDepth == 0 && !b.isBase {
			b.level = getHeadingLevel(prefix.rest)
			line = prefix.rest
		}
		if b.level > 0 {
			sections[len(sections)-1].End = b.start
			sections = append(sections, Section{block{}.getHeadingText(line), b.level, b.start, b.end, len(text)})
		}
	}
	return sections
}

// FindAnchorRange returns the byte range that a link's anchor refers to: a ^block, or a heading, in any form that
// Outline.FindHeading accepts, with its subsections.
func FindAnchorRange(text, anchor string) (start, end int, err error) {
	if id, isBlock := strings.CutPrefix(anchor, "^"); isBlock {
		return findBlockRange(text, id)
	}
	sections := SplitSections(text)[1:]
	var outline Outline
	line, countedOffset := 1, 0
	for _, section := range sections {
		line += strings.Count(text[countedOffset:section.Start], "\n")
		countedOffset = section.Start
		outline.Headings = append(outline.Headings, Heading{Level: section.Level, Text: section.Heading, Line: line})
	}
	i, err := outline.FindHeading(anchor)
	if err != nil {
		return 0, 0, err
	}
	for _, next := range sections[i+1:] {
		if next.Level <= sections[i].Level {
			return sections[i].Start, next.Start, nil
		}
	}
	return sections[i].Start, len(text), nil
}

// findBlockRange returns the range of the block that ends in id. An id on a line of its own names the block above.
func findBlockRange(text, id string) (start, end int, err error) {
	var previous block
	for b := range iterateBlocks(text, ParseFrontmatter(text).Body) {
		content := strings.TrimSpace(text[b.start:b.end])
		caret := strings.LastIndexByte(content, '^')
		if caret >= 0 && id != "" && strings.EqualFold(getBlockID(content, caret), id) {
			if caret == 0 {
				return previous.start, b.end, nil
			}
			return b.start, b.end, nil
		}
		if b.start != previous.end {
			previous.start = b.start
		}
		previous.end = b.end
	}
	return 0, 0, fmt.Errorf("there is no block ^%s; leave it out to read the whole note", id)
}
