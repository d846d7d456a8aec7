package conversation

import (
	"context"
	"fmt"
	"regexp"

	"sidenote/backend/events"
)

// maxForkBaseLength leaves room in a headline for the suffix of a fork.
const maxForkBaseLength = 68

var forkSuffixPattern = regexp.MustCompile(` \(fork( \d+)?\)$`)

// chooseForkTitle returns title if no stored conversation has it, and otherwise the first unused of "title (fork)",
// "title (fork 2)" and so on.
func (m *Manager) chooseForkTitle(ctx context.Context, title string) string {
	summaries, err := m.List(ctx, "")
	logError("list conversations for a fork's title", err) // at worst the title is not unique
	isUsed := map[string]bool{}
	for _, summary := range summaries {
		isUsed[summary.Title] = true
	}
	base := forkSuffixPattern.ReplaceAllString(title, "")
	if characters := []rune(base); len(characters) > maxForkBaseLength {
		base = string(characters[:maxForkBaseLength-1]) + "…"
	}
	for number := 1; isUsed[title]; number++ {
		title = base + " (fork)"
		if number > 1 {
			title = fmt.Sprintf("%s (fork %d)", base, number)
		}
	}
	return events.FormatHeadline(title)
}
