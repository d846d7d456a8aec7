package events

import (
	"strings"
	"unicode/utf8"
)

// TruncateText returns at most limit bytes of text, cut at a character boundary, and whether it omitted any.
func TruncateText(text string, limit int) (string, bool) {
	if len(text) <= limit {
		return text, false
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit], true
}

// NewToolDone returns the ToolDone for the call id, with output truncated to MaxOutput.
func NewToolDone(id string, status ToolStatus, output string) ToolDone {
	output, truncated := TruncateText(output, MaxOutput)
	return ToolDone{ID: id, Status: status, Output: output, Truncated: truncated}
}

// FormatHeadline returns the start of text as one line of at most 80 characters.
func FormatHeadline(text string) string {
	const maxLength = 80
	text, _ = TruncateText(text, 2000)
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > maxLength {
		return string(line[:maxLength-1]) + "…"
	}
	return string(line)
}
