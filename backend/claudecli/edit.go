package claudecli

import (
	"strings"
	"unicode/utf8"
)

var quoteStraightener = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`)

// applyWrite is agent.Edit.Apply for the tool Write.
func (input toolInput) applyWrite(string) (after string, ok bool) { return input.Content, true }

// applyEdit is agent.Edit.Apply for the tool Edit. Like the CLI, it matches CRLF with LF, and a curly quote with
// a straight one.
func (input toolInput) applyEdit(before string) (after string, ok bool) {
	oldText, newText := input.OldString, input.NewString
	if oldText == "" {
		return newText, strings.TrimSpace(before) == ""
	}
	before = strings.ReplaceAll(before, "\r\n", "\n")
	if !strings.Contains(before, oldText) {
		straightened := quoteStraightener.Replace(before)
		offset := strings.Index(straightened, quoteStraightener.Replace(oldText))
		if offset < 0 {
			return "", false
		}
		runeIndex := utf8.RuneCountInString(straightened[:offset])
		oldText = string([]rune(before)[runeIndex : runeIndex+utf8.RuneCountInString(oldText)])
		newText = curlQuotes(newText, oldText)
	}
	if newText == "" && !strings.HasSuffix(oldText, "\n") && strings.Contains(before, oldText+"\n") {
		oldText += "\n" // the CLI deletes the line ending too
	}
	if input.ReplaceAll {
		return strings.ReplaceAll(before, oldText, newText), true
	}
	return strings.Replace(before, oldText, newText, 1), true
}

// curlQuotes returns replacement as the CLI writes it when an Edit matches only after quotes are straightened:
// each kind of quote that is curly in matched becomes curly, opening after white space, a bracket or a dash.
func curlQuotes(replacement, matched string) string {
	curlyPairs := map[rune][]rune{}
	for straight, curly := range map[rune]string{'"': "“”", '\'': "‘’"} {
		if strings.ContainsAny(matched, curly) {
			curlyPairs[straight] = []rune(curly)
		}
	}
	previous := ' '
	return strings.Map(func(r rune) rune {
		isOpening := strings.ContainsRune(" \t\r\n([{—–", previous)
		previous = r
		switch pair := curlyPairs[r]; {
		case pair == nil:
			return r
		case isOpening:
			return pair[0]
		default:
			return pair[1]
		}
	}, replacement)
}
