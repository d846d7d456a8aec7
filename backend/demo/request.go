package demo

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// Request is one call to the Messages API.
type Request struct {
	Model    string
	Stream   bool
	System   Content
	Messages []Message
	Tools    []struct{ Name string }

	Header http.Header `json:"-"`
	Body   string      `json:"-"`
}

// Message is one entry of a request's conversation.
type Message struct {
	Role    string
	Content Content
}

// Content is a list of parts. The API also accepts a plain string for it.
type Content []Part

// Part is text, an image, a tool call or a tool's result.
type Part struct {
	Type    string
	Text    string
	Content Content
	IsError bool `json:"is_error"`
}

func (c *Content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]Part)(c))
	}
	*c = Content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

// String joins the text of the parts.
func (c Content) String() string {
	var text strings.Builder
	for _, part := range c {
		text.WriteString(part.Text)
	}
	return text.String()
}

// Turn is the suffix of a request's conversation that starts at the user's last prompt.
type Turn struct {
	Prompt  string
	Step    int    // the number of model replies since Prompt
	Results []Part // the results of its tool calls, in order
}

// GetCurrentTurn returns the current turn, skipping the system reminders that the CLI adds.
func (r Request) GetCurrentTurn() Turn {
	var turn Turn
	for i, message := range slices.Backward(r.Messages) {
		if message.Role == "assistant" {
			turn.Step++
		}
		if message.Role != "user" {
			continue
		}
		// A reminder that is the only content after a reply, as after max_tokens, is the prompt.
		isSolePart := len(message.Content) == 1 && i > 0 && r.Messages[i-1].Role == "assistant"
		for _, part := range slices.Backward(message.Content) {
			switch {
			case part.Type == "tool_result":
				turn.Results = slices.Insert(turn.Results, 0, part)
			case strings.HasPrefix(part.Text, resultsTag):
				turn.Results = append(parseTextResults(part.Text), turn.Results...)
			case part.Type == "text" && (isSolePart || !strings.HasPrefix(part.Text, "<system-reminder>")):
				turn.Prompt = part.Text
				return turn
			}
		}
	}
	return turn
}
