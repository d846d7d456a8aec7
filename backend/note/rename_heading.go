package note

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// RenameHeading gives one heading of text the text to, and keeps its level. It is the heading on the 1-based
// line, if that has the text from, and otherwise the one that Outline.FindHeading finds for from.
func RenameHeading(text, from string, line int, to string) (string, error) {
	outline := ParseOutline(text)
	index := slices.IndexFunc(outline.Headings, func(h Heading) bool { return h.Line == line && h.Text == from })
	if index < 0 {
		var err error
		index, err = outline.FindHeading(from)
		if err != nil {
			return "", err
		}
	}
	heading := outline.Headings[index]
	to = strings.TrimSpace(to)
	to = strings.TrimSpace(to[getHeadingLevel(to):])
	if to == "" || heading.Text == "" || strings.ContainsAny(to, "\r\n") {
		return "", errors.New("the old and the new heading must each be one line of text")
	}
	source, _ := readLine(text, heading.start)
	content := strings.TrimLeft(source, " \t")
	content = content[getHeadingLevel(content):]
	start := heading.start + len(source) - len(content) + strings.Index(content, heading.Text)
	text = applySplices(text, []splice{{start, start + len(heading.Text), to}})
	renamed := ParseOutline(text).Headings
	if len(renamed) != len(outline.Headings) || renamed[index].Text != to {
		return "", fmt.Errorf("%q would be read as other Markdown, not as the heading's text", to)
	}
	return text, nil
}
