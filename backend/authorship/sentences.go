package authorship

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"sidenote/backend/note"
)

// minDistinctBytes is the length below which a sentence, such as "Done." or "---", is likely to recur by chance.
const minDistinctBytes = 24

// sentence is the bytes from..to of a text, without the white space around them.
type sentence struct {
	from, to int
	// key identifies the sentence wherever it moves. That of a short one also depends on the sentence before it.
	key uint64
}

// splitSentences yields the sentences of text. A line end also ends one.
func splitSentences(text string) iter.Seq[sentence] {
	return func(yield func(sentence) bool) {
		var previous string
		for offset := 0; offset < len(text); {
			end := offset + findSentenceEnd(text[offset:])
			content := strings.TrimLeftFunc(text[offset:end], unicode.IsSpace)
			from := end - len(content)
			content = strings.TrimRightFunc(content, unicode.IsSpace)
			offset = end
			if content == "" {
				continue
			}
			key := xxhash.Sum64String(content)
			if len(content) < minDistinctBytes {
				key = xxhash.Sum64String(previous + "\n" + content)
			}
			previous = content
			if !yield(sentence{from, from + len(content), key}) {
				return
			}
		}
	}
}

// collectKeys returns the set of the keys of the sentences of text.
func collectKeys(text string) map[uint64]bool {
	keys := map[uint64]bool{}
	for s := range splitSentences(text) {
		keys[s.key] = true
	}
	return keys
}

// findSentenceEnd returns the length of the first sentence of text.
func findSentenceEnd(text string) int {
	for i, r := range text {
		switch r {
		case '\n', '。', '！', '？', '।':
			return i + utf8.RuneLen(r)
		case '.', '!', '?':
			if strings.HasPrefix(text[i+1:], " ") {
				return i + 1
			}
		}
	}
	return len(text)
}

// alignWithSentences shifts each insertion of marks on text past the end of a sentence, where that is equivalent.
// A diff may report "A b. C b." as "A b." with "b. C " inserted, which would split the first sentence.
func alignWithSentences(marks []note.Mark, text string) []note.Mark {
	for i, mark := range marks {
		inserted := text[mark.From:mark.To]
		shift := findSentenceEnd(inserted)
		hasRoom := i+1 == len(marks) || marks[i+1].From >= mark.To+shift
		if mark.Old == "" && shift < len(inserted) && hasRoom && strings.HasPrefix(text[mark.To:], inserted[:shift]) {
			marks[i] = note.Mark{From: mark.From + shift, To: mark.To + shift}
		}
	}
	return marks
}
