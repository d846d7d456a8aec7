package conversation

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

const (
	maxSummaryBytes = 200 << 10
	maxSummaryTurns = 200
)

// buildLoggedMessage returns the message that prompt stands for, with each attachment in full.
func buildLoggedMessage(prompt events.Prompt) agent.Message {
	message := agent.Message{Text: prompt.Text}
	for _, item := range prompt.Context {
		message.Parts = append(message.Parts, formatAttachment(item)...)
	}
	return message
}

// buildMessage returns the user's message with the context that the agent needs beside it.
func (t *turn) buildMessage(needsSummary bool) agent.Message {
	c := t.conversation
	if c.runner.capabilities.ReplaysHistory { // a later session must rebuild the same message from the log
		message := buildLoggedMessage(events.Prompt{Text: t.message.Text, Context: t.message.Context})
		message.BlockPrefix = strconv.Itoa(t.number)
		return message
	}
	message := agent.Message{
		Text:        t.message.Text,
		Command:     t.message.Command,
		Plan:        t.setup.Mode == ModePlan,
		BlockPrefix: strconv.Itoa(t.number),
	}
	if needsSummary {
		t.writer.emitNotice("session_reset",
			"%s no longer has this conversation, so it goes on from Sidenote's log of the prompts and answers.",
			c.runner.capabilities.DisplayName)
		message.Parts = append(message.Parts, agent.Part{Text: summarizeEarlierTurns(c.log)})
	}
	if reversals := c.describeReversals(); reversals != "" {
		message.Parts = append(message.Parts, agent.Part{Text: reversals})
	}
	if directories := c.describeReadableDirectories(); directories != "" {
		message.Parts = append(message.Parts, agent.Part{Text: directories})
	}
	for _, item := range t.message.Context {
		message.Parts = append(message.Parts, c.trackAttachment(item)...)
	}
	return message
}

// trackAttachment formats item, and records a whole note as read. A note that the model already has is only named.
func (c *Conversation) trackAttachment(item events.Context) []agent.Part {
	if item.Kind != events.ContextNote || item.Truncated {
		return formatAttachment(item)
	}
	if c.reads.hasReadAll(item.Path, item.Text) {
		text := fmt.Sprintf("The user attached the note %q, unchanged since you last saw it.\n", item.Path)
		return []agent.Part{{Text: text}}
	}
	c.reads.recordRead(item.Path, item.Text, wholeFile)
	c.runner.markRead(item.Path)
	return formatAttachment(item)
}

// summarizeEarlierTurns returns the latest prompts and answers before the running turn, within maxSummaryBytes.
func summarizeEarlierTurns(log *events.Log) string {
	history, err := log.Read(log.FindTurnsStart(math.MaxInt, maxSummaryTurns), log.FindTurnsStart(math.MaxInt, 1))
	logError("read log for summary", err) // the turn can still run with less context
	var sections []string
	remainingBytes := maxSummaryBytes
	for _, exchange := range slices.Backward(events.GroupExchanges(history)) {
		prompt, _ := events.TruncateText(exchange.Prompt.Text, maxSummaryBytes/4)
		answer, _ := events.TruncateText(exchange.Answer, maxSummaryBytes/4)
		remainingBytes -= len(prompt) + len(answer)
		if remainingBytes < 0 {
			break
		}
		sections = append(sections, fmt.Sprintf("<user>\n%s\n</user>\n<you>\n%s\n</you>\n", prompt, answer))
	}
	slices.Reverse(sections)
	return "This conversation began earlier. Its tool calls are lost, so read again what you need. So far:\n" +
		strings.Join(sections, "")
}

// reportPlaceholders emits a notice for each attachment that is sent as a placeholder.
func (t *turn) reportPlaceholders() {
	for _, item := range t.message.Context {
		if isPlaceholder(item) {
			t.writer.emitNotice("not_sent",
				"%s is empty, or of a type that the model cannot read. It was sent as %s.", item.Path, item.Text)
		}
	}
}
