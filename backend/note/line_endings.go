package note

import "strings"

// NormalizeLineEndings replaces each CRLF with LF, the only line ending that the editor supports.
func NormalizeLineEndings(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// RestoreLineEndings reverses NormalizeLineEndings(old) on edited, an edit of that text.
// Each line gets the ending that it had in old, and a new line that of the adjacent line.
func RestoreLineEndings(old, edited string) string {
	if !strings.Contains(old, "\r\n") {
		return edited
	}
	lines := splitLines(old)
	normalized := splitLines(NormalizeLineEndings(old))
	lastTerminated := strings.Count(old, "\n") - 1
	hunks := diffTokens(normalized, splitLines(edited))
	for n, h := range hunks {
		hunks[n].replacement = make([]string, len(h.replacement))
		for i, line := range h.replacement {
			referenceIndex := min(h.from+i, h.to-1, lastTerminated)
			body, hasNewline := strings.CutSuffix(line, "\n")
			if hasNewline && strings.HasSuffix(lines[max(referenceIndex, 0)], "\r\n") {
				line = body + "\r\n"
			}
			hunks[n].replacement[i] = line
		}
	}
	return applyHunks(lines, hunks)
}
