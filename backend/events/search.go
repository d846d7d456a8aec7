package events

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Summary is a conversation's row in the list of conversations.
type Summary struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Kind    Kind      `json:"kind"`
	Turns   int       `json:"turns"`
	Updated time.Time `json:"updated"`           // of the latest prompt, reply, tool call or fork
	Snippet string    `json:"snippet,omitempty"` // the text around the first search word
}

// Summarise builds the Summary of log, without ID, and reports whether its title, prompts and answers contain
// every one of words, which must be in lower case. It decodes only the strings that it needs.
func Summarise(log []byte, words []string) (summary Summary, matches bool) {
	missing := slices.Clone(words)
	searchText := func(text string) {
		folded := strings.ToLower(text)
		missing = slices.DeleteFunc(missing, func(word string) bool {
			index := strings.Index(folded, word)
			if index >= 0 && word == words[0] {
				start := max(0, utf8.RuneCountInString(folded[:index])-30)
				summary.Snippet = FormatHeadline(string([]rune(text)[start:]))
			}
			return index >= 0
		})
	}
	searchField := func(line []byte, key string) {
		if slices.ContainsFunc(missing, func(word string) bool { return mayContain(line, word) }) {
			searchText(decodeString(extractString(line, key)))
		}
	}
	var deltaLines [][]byte // of the current turn, until its Result repeats their text
	searchPartialAnswer := func() {
		if len(deltaLines) > 0 && len(missing) > 0 {
			searchText(decodePartialAnswer(deltaLines))
		}
		deltaLines = deltaLines[:0]
	}
	var renamedLine, lastActivity []byte
	for line := range bytes.Lines(log) {
		line = normalizeLine(line)
		switch ParseType(line) {
		case TypePrompt:
			searchPartialAnswer()
			summary.Turns++
			if summary.Turns == 1 {
				summary.Title = FormatHeadline(decodeString(extractString(line, `"text":`)))
				summary.Kind = extractPromptKind(line)
			}
			fallthrough
		case TypeResult:
			searchField(line, `"text":`)
			deltaLines = deltaLines[:0]
			lastActivity = line
		case TypeTextDelta, TypeRetract:
			if len(missing) > 0 {
				deltaLines = append(deltaLines, line)
			}
			lastActivity = line
		case TypeToolInput, TypeForked:
			lastActivity = line
		case TypeRenamed:
			renamedLine = line
		}
	}
	searchPartialAnswer()
	timestamp := extractField(lastActivity, `"time":"`, `"`)
	summary.Updated, _ = time.Parse(time.RFC3339, string(timestamp)) // zero for a corrupt line
	if renamedLine != nil {
		summary.Title = decodeString(extractString(renamedLine, `"title":`))
		searchField(renamedLine, `"title":`)
	}
	summary.Title = cmp.Or(summary.Title, "Untitled") // the line of the first prompt may be corrupt
	return summary, len(log) > 0 && len(missing) == 0
}

// extractPromptKind returns the last "kind" on the line of a Prompt. Earlier ones belong to its Context.
func extractPromptKind(line []byte) Kind {
	const key = `"kind":"`
	start := max(0, bytes.LastIndex(line, []byte(key)))
	return Kind(extractField(line[start:], key, `"`))
}

// decodePartialAnswer returns the text of a turn that has no Result, from its TextDelta and Retract lines.
func decodePartialAnswer(lines [][]byte) string {
	turn := []Event{{Body: Prompt{}}}
	for _, line := range lines {
		var e Event
		if e.UnmarshalJSON(line) == nil {
			turn = append(turn, Event{Body: e.Body})
		}
	}
	return GroupExchanges(append(turn, Event{Body: Done{}}))[0].Answer
}

// mayContain searches the undecoded line for word, in any letter case. It has no false negatives.
// Decoding and lowercasing every line is five times slower.
func mayContain(line []byte, word string) bool {
	if strings.ContainsAny(word, `"\`) { // JSON escapes them
		return true
	}
	first, _ := utf8.DecodeRuneInString(word)
	cases := []rune{first}
	for r := unicode.SimpleFold(first); r != first; r = unicode.SimpleFold(r) {
		cases = append(cases, r)
	}
	if first == 'i' {
		cases = append(cases, 'İ') // the only letter whose lower case is outside its case-folding orbit
	}
	for _, r := range cases {
		for rest := line; ; rest = rest[1:] {
			index := bytes.IndexRune(rest, r)
			if index < 0 {
				break
			}
			rest = rest[index:]
			if hasLowercasePrefix(rest, word) {
				return true
			}
		}
	}
	return false
}

// hasLowercasePrefix reports whether text in lower case starts with word.
func hasLowercasePrefix(text []byte, word string) bool {
	for _, expected := range word {
		r, size := utf8.DecodeRune(text)
		if unicode.ToLower(r) != expected {
			return false
		}
		text = text[size:]
	}
	return true
}

// extractString returns the JSON string after the first key on a line, with its quotes.
func extractString(line []byte, key string) []byte {
	_, rest, _ := bytes.Cut(line, []byte(key))
	for i := 1; i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case '"':
			return rest[:i+1]
		}
	}
	return nil
}

func decodeString(quoted []byte) (text string) {
	_ = json.Unmarshal(quoted, &text) // a corrupt line has no text
	return text
}
