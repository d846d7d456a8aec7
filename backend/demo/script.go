package demo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Question is the demo's prompt in non-interactive runs.
const Question = "What did we decide about pricing?"

// GenerateReply is the demo's Script. For any question it searches the vault, reads the best match, quotes it and
// proposes an edit, using the real tool results. If r offers no tools, it quotes the attachment.
func GenerateReply(r Request) Reply {
	if !r.OffersTools() {
		return newStreamedReply(NewTextBlock(splitWords(quoteAttachment(r))...))
	}
	return r.AdaptToolCalls(generateToolStep(r))
}

func quoteAttachment(r Request) string {
	var attached string
	for _, message := range r.Messages {
		if _, text, found := strings.Cut(message.Content.String(), "<attached>\n"); found {
			attached, _, _ = strings.Cut(text, "\n</attached>")
		}
	}
	if attached == "" {
		return "I am a script, not a real model, and in a chat I see only what you send. " +
			"Attach a note with `@`, or switch the tools on, and I will quote from your notes."
	}
	return "I am a script, not a real model. In what you attached, this comes closest to your words:\n\n> " +
		findBestLine(attached, extractKeywords(r.GetCurrentTurn().Prompt))
}

func generateToolStep(r Request) Reply {
	turn := r.GetCurrentTurn()
	var searchResult struct {
		Total int
		Hits  []struct{ Path string }
	}
	var note struct{ Path, Title, Content string }
	for i, target := range []any{&searchResult, &note} {
		if i < len(turn.Results) && json.Unmarshal([]byte(turn.Results[i].Content.String()), target) != nil {
			return newStreamedReply(NewTextBlock(splitWords("My tool failed: " + turn.Results[i].Content.String())...))
		}
	}
	keywords := extractKeywords(turn.Prompt)
	switch {
	case len(turn.Results) == 0:
		const thought = "I will search the notes for the words of the question, then read the best one."
		return newStreamedReply(NewThinkingBlock(splitWords(thought)...),
			NewToolCallBlock(r.resolveToolName("search_notes"), Input{"query": strings.Join(keywords, " OR ")}))
	case len(searchResult.Hits) == 0:
		const reply = "No note has any of those words. Try a question about pricing, onboarding or the launch."
		return newStreamedReply(NewTextBlock(splitWords(reply)...))
	case len(turn.Results) == 1:
		return newStreamedReply(NewToolCallBlock(r.resolveToolName("get_note"), Input{"path": searchResult.Hits[0].Path}))
	case len(turn.Results) == 2:
		const format = "Of the %d notes that match, [[%s]] is the closest. It says:\n\n> %s\n\n" +
			"I will add your question to it, so that it is not forgotten."
		name := strings.TrimSuffix(note.Path[strings.LastIndexByte(note.Path, '/')+1:], ".md")
		reply := fmt.Sprintf(format, searchResult.Total, name, findBestLine(note.Content, keywords))
		task := "- [ ] Follow up: " + strings.Join(strings.Fields(turn.Prompt), " ")
		return newStreamedReply(NewTextBlock(splitWords(reply)...),
			NewToolCallBlock(r.resolveToolName("append_to_note"), Input{"path": note.Path, "text": task}))
	case turn.Results[2].IsError:
		return newStreamedReply(NewTextBlock(splitWords("The edit was not made, so the note is as it was.")...))
	default:
		return newStreamedReply(NewTextBlock(splitWords("The question is now at the end of **" + note.Title + "**.")...))
	}
}

// resolveToolName returns the name under which the request offers one of the vault's tools.
func (r Request) resolveToolName(name string) string {
	for _, tool := range r.Tools {
		if strings.HasSuffix(tool.Name, name) {
			return tool.Name
		}
	}
	return name
}

func newStreamedReply(blocks ...Block) Reply {
	return Reply{Blocks: blocks, DeltaInterval: 20 * time.Millisecond}
}

func splitWords(text string) []string { return strings.SplitAfter(text, " ") }

// extractKeywords returns the two longest words of question, which are likely to be its subject.
func extractKeywords(question string) []string {
	words := strings.FieldsFunc(strings.ToLower(question), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	if len(words) == 0 {
		return []string{"note"}
	}
	return words[:min(len(words), 2)]
}

// findBestLine returns the sentence in content with the most keywords. Ties go to a line with a digit, then to the
// longest.
func findBestLine(content string, keywords []string) string {
	scoreLine := func(line string) (score int) {
		if !strings.HasSuffix(strings.TrimSpace(line), ".") {
			return 0
		}
		for _, key := range keywords {
			score += 2 * strings.Count(strings.ToLower(line), key)
		}
		if strings.ContainsAny(line, "0123456789") {
			score++
		}
		return score + 1
	}
	return strings.TrimSpace(slices.MaxFunc(strings.Split(content, "\n"), func(a, b string) int {
		return cmp.Or(scoreLine(a)-scoreLine(b), len(a)-len(b))
	}))
}
