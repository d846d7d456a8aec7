package chat

import (
	"cmp"
	"slices"
	"strings"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

// refusedNoticeCode marks a turn that the API refused. It refuses every later request that includes that turn.
const refusedNoticeCode = "refused"

// buildHistory converts the turns of log to messages; buildPrompt returns the message of a Prompt event. It omits
// a prompt that has no answer, which may be what the API failed on, a refused turn, and calls of tools that o lacks.
func (o Options) buildHistory(log []events.Event, buildPrompt func(events.Prompt) chatMessage) []chatMessage {
	builder := historyBuilder{tools: o.listTools(), buildPrompt: buildPrompt}
	for _, event := range log {
		builder.addEvent(event.Body)
	}
	builder.finishRound()
	return builder.messages
}

// historyBuilder collects events one round at a time. A round is a reply of the model and the results of its calls.
type historyBuilder struct {
	tools       []agent.ToolSpec
	buildPrompt func(events.Prompt) chatMessage

	messages       []chatMessage
	turnStartIndex int          // in messages
	pendingPrompt  *chatMessage // until it has an answer

	// The current round.
	deltas     []events.TextDelta
	calls      []toolCall
	hasResults bool
}

func (b *historyBuilder) addEvent(body events.Body) {
	switch event := body.(type) {
	case events.Prompt:
		b.finishRound()
		b.pendingPrompt = new(b.buildPrompt(event))
		b.turnStartIndex = len(b.messages)
	case events.Notice:
		if event.Code == refusedNoticeCode {
			b.finishRound()
			b.messages = b.messages[:b.turnStartIndex]
		}
	case events.TextDelta:
		b.finishRoundIfComplete()
		b.deltas = append(b.deltas, event)
	case events.Retract:
		b.deltas = deleteRetracted(b.deltas, event)
	case events.ToolStart:
		b.finishRoundIfComplete()
		b.calls = append(b.calls, toolCall{ID: event.ID, Name: event.Name})
	case events.ToolInput:
		b.findCall(event.ID).Input = event.Input
	case events.ToolDone:
		b.hasResults = true
		call := b.findCall(event.ID)
		call.Status = event.Status
		call.Output = cmp.Or(event.Output, "The call was stopped.")
		if event.Truncated {
			call.Output += "\n[Cut here: the log keeps no more.]"
		}
	}
}

// findCall returns the current round's call id, or a discarded one if a corrupt line has lost its ToolStart.
func (b *historyBuilder) findCall(id string) *toolCall {
	if i := slices.IndexFunc(b.calls, func(call toolCall) bool { return call.ID == id }); i >= 0 {
		return &b.calls[i]
	}
	return &toolCall{}
}

func (b *historyBuilder) finishRoundIfComplete() {
	if b.hasResults {
		b.finishRound()
	}
}

func (b *historyBuilder) finishRound() {
	var joined strings.Builder
	for _, delta := range b.deltas {
		joined.WriteString(delta.Text)
	}
	text := joined.String()
	calls := slices.DeleteFunc(b.calls, func(call toolCall) bool { return !b.canReplay(call) })
	b.deltas = nil
	b.calls = nil
	b.hasResults = false
	if isBlank(text) && len(calls) == 0 {
		return
	}
	if b.pendingPrompt != nil {
		b.messages = append(b.messages, *b.pendingPrompt)
		b.pendingPrompt = nil
	}
	if len(b.messages) == 0 {
		return // a corrupt line has lost the first prompt
	}
	if lastIndex := len(b.messages) - 1; b.messages[lastIndex].FromModel { // the calls in between were omitted
		text = b.messages[lastIndex].Text + "\n\n" + text
		b.messages = b.messages[:lastIndex]
	}
	b.messages = append(b.messages, chatMessage{FromModel: true, Text: text, Calls: calls})
	if len(calls) > 0 {
		b.messages = append(b.messages, chatMessage{Calls: calls})
	}
}

// canReplay reports whether the API accepts call: it has a result, an object as input, and a tool that is offered.
func (b *historyBuilder) canReplay(call toolCall) bool {
	isObject := len(call.Input) > 0 && call.Input[0] == '{'
	isOffered := slices.ContainsFunc(b.tools, func(tool agent.ToolSpec) bool { return tool.Name == call.Name })
	return call.Status != "" && isObject && isOffered
}

func deleteRetracted(deltas []events.TextDelta, retract events.Retract) []events.TextDelta {
	return slices.DeleteFunc(deltas, func(delta events.TextDelta) bool {
		return slices.Contains(retract.Blocks, delta.Block)
	})
}
