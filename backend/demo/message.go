package demo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Every reply reports these token counts, so that tests can check usage totals.
const (
	InputTokens  = 1200
	OutputTokens = 80
)

func (a *API) newMessage(request Request) object {
	return object{
		"id": a.generateID("msg"), "type": "message", "role": "assistant", "model": request.Model, "content": []object{},
		"stop_reason": nil, "stop_sequence": nil,
		"usage": object{"input_tokens": InputTokens, "output_tokens": OutputTokens},
	}
}

func (a *API) encodeBlock(block Block, text string) object {
	switch block.kind {
	case "thinking":
		return object{"type": "thinking", "thinking": text, "signature": "scripted"}
	case "tool_use":
		return object{
			"type": "tool_use", "id": a.generateID("toolu"), "name": block.tool,
			"input": json.RawMessage(cmp.Or(text, "{}")),
		}
	case "web_search_tool_result":
		var results []object
		for _, url := range block.urls {
			results = append(results,
				object{"type": "web_search_result", "url": url, "title": url, "encrypted_content": "scripted"})
		}
		return object{"type": block.kind, "tool_use_id": a.generateID("srvtoolu"), "content": results}
	default:
		return object{"type": "text", "text": text}
	}
}

func (b Block) encodeDelta(text string) object {
	switch b.kind {
	case "thinking":
		return object{"type": "thinking_delta", "thinking": text}
	case "tool_use":
		return object{"type": "input_json_delta", "partial_json": text}
	default:
		return object{"type": "text_delta", "text": text}
	}
}

func (r Reply) getStopReason() string {
	if slices.ContainsFunc(r.Blocks, func(b Block) bool { return b.kind == "tool_use" }) {
		return cmp.Or(r.StopReason, "tool_use")
	}
	return cmp.Or(r.StopReason, "end_turn")
}

func (a *API) buildMessage(request Request, reply Reply) object {
	content := []object{}
	for _, block := range reply.Blocks {
		content = append(content, a.encodeBlock(block, strings.Join(block.deltas, "")))
	}
	message := a.newMessage(request)
	message["content"] = content
	message["stop_reason"] = reply.getStopReason()
	return message
}

func (a *API) streamReply(w http.ResponseWriter, r *http.Request, request Request, reply Reply) {
	w.Header().Set("Content-Type", "text/event-stream")
	writeEvent := func(kind string, event object) {
		event["type"] = kind
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, mustMarshal(event))
	}
	flushAndWait := func(timer <-chan time.Time) {
		_ = http.NewResponseController(w).Flush() // a disconnect is detected through the request's context
		select {
		case <-timer:
		case <-r.Context().Done():
			panic(http.ErrAbortHandler)
		}
	}

	writeEvent("message_start", object{"message": a.newMessage(request)})
	deadline := time.Now()
	for i, block := range reply.Blocks {
		writeEvent("content_block_start", object{"index": i, "content_block": a.encodeBlock(block, "")})
		for _, text := range block.deltas {
			writeEvent("content_block_delta", object{"index": i, "delta": block.encodeDelta(text)})
			if reply.DeltaInterval > 0 {
				deadline = deadline.Add(reply.DeltaInterval)
				flushAndWait(time.After(time.Until(deadline)))
			}
		}
		if reply.Fault == NoFault || i < len(reply.Blocks)-1 {
			writeEvent("content_block_stop", object{"index": i})
		}
	}

	switch reply.Fault {
	case Disconnect:
		flushAndWait(time.After(100 * time.Millisecond)) // let the client read the deltas, which an abort would discard
		panic(http.ErrAbortHandler)
	case Stall:
		flushAndWait(nil)
	case StreamError:
		writeEvent("error", newErrorBody(529, "scripted failure"))
	case NoFault:
		writeEvent("message_delta", object{
			"delta": object{"stop_reason": reply.getStopReason()},
			"usage": object{"output_tokens": OutputTokens},
		})
		writeEvent("message_stop", object{})
	}
}
