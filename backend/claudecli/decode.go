package claudecli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"sidenote/backend/events"
)

// decoder converts the output lines of one turn to events. Deltas are provisional; the assistant lines that
// repeat them are authoritative.
type decoder struct {
	emit        func(events.Body)
	blockPrefix string // makes block IDs unique in the conversation
	credential  string // reported in Init unless the CLI names an API key

	blocks     []*block // of the main agent, in order
	blockCount int      // the number of block IDs assigned
	messageID  string   // of the message that is streaming
	// abandoned blocks are retracted only when other text replaces them, so that a failure leaves the partial text.
	abandoned      []*block
	isContinuation bool // the CLI has asked the model to continue a truncated text
	calls          map[string]*callState
	agentCallIDs   map[string]string // the ID of each subagent, to that of the call that started it

	hasRefusal    bool // a message of this turn ended in a refusal
	model, anchor string
	apiErrorCode  string // of an assistant line that represents a failure
	resetsAt      time.Time
	contextTokens int
	streamedUsage events.Usage // for a turn that ends without a result line
}

// block is one content block of one message.
type block struct {
	id             string // for a tool call, the call's ID
	kind           string
	messageID      string
	index          int
	lineUUID       string // of the assistant line that confirmed it
	isConfirmed    bool
	isContinuation bool // it continues the preceding text, with no paragraph break
	text           strings.Builder
}

type callState struct {
	input       json.RawMessage
	isDone      bool
	errorStatus events.ToolStatus // replaces ToolError, if set
}

func newDecoder(blockPrefix, credential string, emit func(events.Body)) *decoder {
	return &decoder{
		emit: emit, blockPrefix: blockPrefix, credential: credential,
		calls: map[string]*callState{}, agentCallIDs: map[string]string{},
	}
}

func (d *decoder) decodeLine(line *outputLine) {
	switch line.Type {
	case "system":
		d.decodeSystemLine(line)
	case "stream_event":
		if line.ParentCallID == "" {
			d.decodeStreamEvent(line)
		}
	case "assistant":
		d.decodeAssistantLine(line)
	case "user":
		d.decodeUserLine(line)
	case "rate_limit_event":
		d.decodeRateLimit(line.RateLimit)
	}
}

func (d *decoder) decodeSystemLine(line *outputLine) {
	switch line.Subtype {
	case "init":
		d.model = line.Model
		credential := line.APIKeySource
		if credential == "" || credential == "none" {
			credential = d.credential
		}
		d.emit(events.Init{Session: line.SessionID, Model: line.Model, CLIVersion: line.Version, Auth: credential})
	case "api_retry":
		d.emit(newRetryNotice(line))
	case "compact_boundary":
		d.emit(events.Notice{Code: "compacted", Text: "The earlier conversation was summarised to make room."})
	case "task_started":
		d.agentCallIDs[line.TaskID] = line.ToolUseID
	case "local_command_output":
		d.confirmBlock(line, contentBlock{Type: "text", Text: line.Content.String()})
	}
}

func (d *decoder) decodeRateLimit(limit rateLimit) {
	var resetsAt time.Time
	if limit.ResetsAt > 0 && limit.ResetsAt < 1e11 {
		resetsAt = time.Unix(int64(limit.ResetsAt), 0)
	}
	text := "Your plan's usage limit is reached."
	switch limit.Status {
	case "rejected":
		d.resetsAt = resetsAt
		if resetsAt.IsZero() {
			return // the CLI reports "rejected" for any 429 that a subscriber receives
		}
	case "allowed_warning":
		text = fmt.Sprintf("You have used %.0f%% of your plan's limit.", limit.Utilization*100)
	default:
		return
	}
	d.emit(events.Notice{Code: "rate_limit", Text: text + formatResetTime(resetsAt), ResetsAt: resetsAt})
}

func (d *decoder) decodeStreamEvent(line *outputLine) {
	if abandoned := line.AbandonedBlocks; abandoned != nil {
		d.abandonBlocks(func(b *block) bool {
			return b.messageID == abandoned.MessageID && b.index >= abandoned.FromIndex
		})
	}
	event := &line.Event
	switch event.Type {
	case "message_start":
		d.abandonBlocks(func(b *block) bool { return !b.isConfirmed })
		d.messageID = event.Message.ID
		usage := event.Message.Usage
		usage.Output = 0 // message_delta has the final count
		d.streamedUsage.Add(usage.toEventUsage())
		d.contextTokens = usage.Input + usage.CacheRead + usage.CacheWrite
	case "message_delta":
		d.contextTokens += event.Usage.Output
		d.streamedUsage.OutputTokens += event.Usage.Output
		if event.Delta.StopReason == "refusal" { // a retry replaces this text, and does not continue it
			d.hasRefusal = true
			d.abandonBlocks(func(b *block) bool { return b.messageID == d.messageID })
		}
	case "content_block_start":
		b := d.openBlock(d.messageID, event.Index, event.Block)
		d.appendText(b, event.Block.Text+event.Block.Thinking)
	case "content_block_delta":
		if b := d.findUnconfirmedBlock(func(b *block) bool { return b.index == event.Index }); b != nil {
			d.appendText(b, event.Delta.Text+event.Delta.Thinking)
		}
	}
}

// findUnconfirmedBlock returns the last unconfirmed block of the streaming message that matches, or nil.
func (d *decoder) findUnconfirmedBlock(matches func(*block) bool) *block {
	for _, b := range slices.Backward(d.blocks) {
		if b.messageID != d.messageID {
			break
		}
		if !b.isConfirmed && matches(b) {
			return b
		}
	}
	return nil
}

func (d *decoder) openBlock(messageID string, index int, content contentBlock) *block {
	b := &block{id: content.ID, kind: content.Type, messageID: messageID, index: index}
	if content.Type == "tool_use" {
		d.startCall(content.ID, content.Name, "")
		d.isContinuation = false
	} else {
		b.id = d.assignBlockID()
	}
	if content.Type == "text" {
		b.isContinuation = d.isContinuation
		d.isContinuation = false
	}
	d.blocks = append(d.blocks, b)
	return b
}

func (d *decoder) assignBlockID() string {
	d.blockCount++
	return fmt.Sprintf("%s.%d", d.blockPrefix, d.blockCount)
}

func (d *decoder) appendText(b *block, text string) {
	if text != "" && (b.kind == "text" || b.kind == "thinking") {
		d.retractAbandoned()
		b.text.WriteString(text)
		d.emitDelta(b.kind, events.TextDelta{Block: b.id, Text: text})
	}
}

func (d *decoder) emitDelta(blockKind string, delta events.TextDelta) {
	if blockKind == "thinking" {
		d.emit(events.ThinkingDelta(delta))
	} else {
		d.emit(delta)
	}
}

func (d *decoder) abandonBlocks(matches func(*block) bool) {
	d.blocks = slices.DeleteFunc(d.blocks, func(b *block) bool {
		switch {
		case !matches(b):
			return false
		case b.kind != "tool_use" && b.text.Len() > 0:
			d.abandoned = append(d.abandoned, b)
		case b.kind == "tool_use" && d.calls[b.id].input == nil: // a call that has its input may be running
			d.finishCall(b.id, events.ToolCancelled, "")
		}
		return true
	})
}

func (d *decoder) retractAbandoned() {
	if len(d.abandoned) == 0 {
		return
	}
	var blockIDs []string
	for _, b := range d.abandoned {
		blockIDs = append(blockIDs, b.id)
	}
	d.abandoned = nil
	d.emit(events.Retract{Blocks: blockIDs})
}

func (d *decoder) decodeAssistantLine(line *outputLine) {
	isMainAgent := line.ParentCallID == ""
	if isMainAgent {
		d.apiErrorCode = line.Error
		if line.Error != "" {
			return // the result line repeats its text
		}
		d.anchor = line.UUID
		d.abandonBlocks(func(b *block) bool {
			if b.isConfirmed {
				return slices.Contains(line.Supersedes, b.lineUUID)
			}
			return b.messageID != line.Message.ID
		})
	}
	for _, content := range line.Message.Content {
		if isMainAgent {
			d.confirmBlock(line, content)
		} else if text := content.Text + content.Thinking; text != "" {
			d.emitDelta(content.Type, events.TextDelta{Block: d.assignBlockID(), Text: text, Parent: line.ParentCallID})
		}
		if content.Type == "tool_use" {
			d.setCallInput(content.ID, content.Name, line.ParentCallID, content.Input)
		}
	}
}

// confirmBlock records a complete block, and emits the part of its text that no delta has carried.
func (d *decoder) confirmBlock(line *outputLine, content contentBlock) {
	text := content.Text + content.Thinking
	b := d.findUnconfirmedBlock(func(b *block) bool {
		return b.kind == content.Type && (content.Type != "tool_use" || b.id == content.ID)
	})
	if b != nil && !strings.HasPrefix(text, b.text.String()) {
		d.abandonBlocks(func(other *block) bool { return other == b })
		b = nil
	}
	if b == nil {
		b = d.openBlock(line.Message.ID, -1, content)
	}
	d.appendText(b, text[b.text.Len():])
	b.isConfirmed = true
	b.lineUUID = line.UUID
}

func (d *decoder) decodeUserLine(line *outputLine) {
	isMainAgent := line.ParentCallID == ""
	if isMainAgent {
		d.isContinuation = line.IsSynthetic && len(d.blocks) > 0 && d.blocks[len(d.blocks)-1].kind == "text"
	}
	for _, content := range line.Message.Content {
		call := d.calls[content.ToolUseID]
		if content.Type != "tool_result" || call == nil {
			continue
		}
		status := events.ToolOK
		if content.IsError {
			status = cmp.Or(call.errorStatus, events.ToolError)
		}
		d.finishCall(content.ToolUseID, status, content.Content.String())
		if isMainAgent {
			d.anchor = line.UUID
		}
	}
}

// startCall emits ToolStart, once for each callID, and returns the call's state.
func (d *decoder) startCall(callID, toolName, parentCallID string) *callState {
	if d.calls[callID] == nil {
		d.retractAbandoned()
		d.calls[callID] = &callState{}
		d.emit(events.ToolStart{ID: callID, Name: toolName, Parent: parentCallID})
	}
	return d.calls[callID]
}

// setCallInput emits ToolInput for the call's assistant line or for its hook, whichever arrives first.
func (d *decoder) setCallInput(callID, toolName, parentCallID string, input json.RawMessage) {
	call := d.startCall(callID, toolName, parentCallID)
	if call.input == nil && input != nil && !call.isDone {
		call.input = input
		d.emit(events.ToolInput{ID: callID, Input: input})
	}
}

// finishCall emits ToolDone, once for each callID.
func (d *decoder) finishCall(callID string, status events.ToolStatus, output string) {
	if call := d.calls[callID]; !call.isDone {
		call.isDone = true
		d.emit(events.NewToolDone(callID, status, output))
	}
}

// joinAnswer concatenates the main agent's text blocks. The result line holds only the last one.
func (d *decoder) joinAnswer() string {
	var text strings.Builder
	for _, b := range d.blocks {
		if b.kind != "text" || b.text.Len() == 0 {
			continue
		}
		if text.Len() > 0 && !b.isContinuation {
			text.WriteString("\n\n")
		}
		text.WriteString(b.text.String())
	}
	return text.String()
}
