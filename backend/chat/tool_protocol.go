package chat

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

// protocolIntroduction describes the text protocol. The claude-cli recipe cannot pass tool definitions to the API,
// so the model writes its calls as a block in its reply.
const protocolIntroduction = "To call tools, end your reply with one block of this form, and then stop:\n\n" +
	openTag + `[{"id": "1", "name": "TOOL", "input": {"KEY": "VALUE"}}]` + closeTag + "\n\n" +
	"The block is a JSON array, and may hold several calls. The user does not see it. " +
	"The next message has a <tool_results> array, with one\n" +
	"entry for each call, in the same order. Never make up a result. When you need no tool, answer with no block. " +
	"The tools are:\n"

func buildProtocolGuide(tools []agent.ToolSpec) string {
	var text strings.Builder
	text.WriteString(protocolIntroduction)
	for _, tool := range tools {
		fmt.Fprintf(&text, "\n%s: %s\nIts input: %s\n", tool.Name, tool.Description, formatJSON(tool.InputSchema))
	}
	return text.String()
}

// wireCall is an element of a <use_tools> block.
type wireCall struct {
	ID    json.RawMessage `json:"id"` // the model's own, of any type; it is replaced
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

// wireResult is an element of a <tool_results> block.
type wireResult struct {
	CallNumber int             `json:"call"` // the position in the block, from 1
	ID         string          `json:"id"`
	Name       string          `json:"name"`
	Output     json.RawMessage `json:"output,omitempty"`
	Error      string          `json:"error,omitempty"`
}

var callCounter atomic.Int64

func generateCallID() string {
	return fmt.Sprintf("toolu_claude_cli_%d_%s", callCounter.Add(1), strings.ToLower(rand.Text()[:10]))
}

// parseCalls decodes the body of a block. An invalid body gives a single call that has already failed.
func parseCalls(body string) []toolCall {
	body = strings.TrimSpace(body)
	if fenced, ok := strings.CutPrefix(body, "```"); ok {
		body = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(fenced, "json"), "```"))
	}
	if strings.HasPrefix(body, "{") {
		body = "[" + body + "]"
	}
	var wireCalls []wireCall
	err := json.Unmarshal([]byte(body), &wireCalls)
	if err == nil && slices.ContainsFunc(wireCalls, func(call wireCall) bool { return call.Name == "" }) {
		err = errors.New("a call has no name")
	}
	if err != nil {
		reason := fmt.Sprintf(`the block is not a JSON array of {"id", "name", "input"}, so none of it ran: %v`, err)
		return []toolCall{newRejectedCall(reason)}
	}
	calls := make([]toolCall, len(wireCalls))
	for i, call := range wireCalls {
		if call.Input == nil || string(call.Input) == "null" {
			call.Input = json.RawMessage("{}")
		}
		calls[i] = toolCall{ID: generateCallID(), Name: call.Name, Input: call.Input}
	}
	return calls
}

// newRejectedCall returns the failed call that stands for a whole block, with reason as its output.
func newRejectedCall(reason string) toolCall {
	return toolCall{
		ID: generateCallID(), Name: "use_tools", Input: json.RawMessage("{}"), Status: events.ToolError, Output: reason,
	}
}

func formatCalls(calls []toolCall) string {
	wireCalls := make([]wireCall, len(calls))
	for i, call := range calls {
		wireCalls[i] = wireCall{ID: json.RawMessage(formatJSON(call.ID)), Name: call.Name, Input: call.Input}
	}
	return openTag + formatJSON(wireCalls) + closeTag
}

func formatResults(calls []toolCall) string {
	results := make([]wireResult, len(calls))
	for i, call := range calls {
		results[i] = wireResult{CallNumber: i + 1, ID: call.ID, Name: call.Name}
		switch {
		case call.Status != events.ToolOK:
			results[i].Error = call.Output
		case json.Valid([]byte(call.Output)):
			results[i].Output = json.RawMessage(call.Output)
		default: // the log has truncated it
			results[i].Output = json.RawMessage(formatJSON(call.Output))
		}
	}
	return "<tool_results>" + protocolTag.ReplaceAllString(formatJSON(results), `\u003c$1`) + "</tool_results>"
}

// formatJSON encodes a value of this package's types, or one that was decoded from JSON. Neither can fail.
func formatJSON(value any) string {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false) // the model quotes notes from this text
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSpace(buffer.String())
}

var (
	protocolTag = regexp.MustCompile(`<(/?(?:use_tools|tool_results))`)
	// blockNormalizer removes white space and escapes, which a model may change when it quotes a text.
	blockNormalizer = strings.NewReplacer(`\n`, "", `\r`, "", `\t`, "", `\`, "", " ", "", "\n", "", "\r", "", "\t", "")
)

// echoGuard holds, normalized, every text sent to the model that contains a block.
// A block that the model quotes from one of them is not a tool call.
type echoGuard []string

func (g *echoGuard) recordText(text string) {
	if strings.Contains(text, openTag) {
		*g = append(*g, blockNormalizer.Replace(text))
	}
}

// recordAndEscape records text, and returns it with the protocol's tags escaped, so that an echo forms no block.
func (g *echoGuard) recordAndEscape(text string) string {
	g.recordText(text)
	return protocolTag.ReplaceAllString(text, "&lt;$1")
}

// isEcho reports whether a recorded text contains a block that starts with body.
func (g echoGuard) isEcho(body string) bool {
	block := blockNormalizer.Replace(openTag + body)
	return slices.ContainsFunc(g, func(text string) bool { return strings.Contains(text, block) })
}
