package demo

import (
	"encoding/json"
	"strings"
)

// The text protocol: plain chat's claude-cli recipe lists tools in its system prompt, and parses calls from the reply.

// OffersTools reports whether the request offers tools, natively or through the text protocol.
func (r Request) OffersTools() bool { return len(r.Tools) > 0 || r.usesTextProtocol() }

func (r Request) usesTextProtocol() bool { return strings.Contains(r.System.String(), "<use_tools>") }

// AdaptToolCalls returns reply with its tool calls in the protocol that the request uses.
func (r Request) AdaptToolCalls(reply Reply) Reply {
	var calls []object
	var otherBlocks []Block
	for _, block := range reply.Blocks {
		if block.kind != "tool_use" {
			otherBlocks = append(otherBlocks, block)
			continue
		}
		calls = append(calls, object{"id": "1", "name": block.tool, "input": json.RawMessage(block.deltas[0])})
	}
	if r.usesTextProtocol() && calls != nil {
		reply.Blocks = append(otherBlocks, NewTextBlock("<use_", "tools>"+string(mustMarshal(calls))+"</use", "_tools>"))
	}
	return reply
}

const resultsTag = "<tool_results>"

func parseTextResults(text string) (parts []Part) {
	var results []struct {
		Output json.RawMessage
		Error  string
	}
	// Malformed input yields no results.
	_ = json.NewDecoder(strings.NewReader(strings.TrimPrefix(text, resultsTag))).Decode(&results)
	for _, r := range results {
		parts = append(parts, Part{
			Type: "tool_result", IsError: r.Output == nil,
			Content: Content{{Type: "text", Text: string(r.Output) + r.Error}},
		})
	}
	return parts
}
