// Package demo is a scripted Messages API and a sample vault. With them the
// real Claude Code CLI runs with no account and no network, in `sidenote demo`
// and in the tests.
package demo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// A Script generates the model's replies. It is called once per request, possibly concurrently.
type Script func(Request) Reply

// Reply is one message from the model, or a failure.
type Reply struct {
	Blocks        []Block
	StopReason    string        // default: tool_use if a block calls a tool, else end_turn
	DeltaInterval time.Duration // the delay between two deltas
	Header        http.Header
	Status        int   // if non-zero, the request fails with this HTTP status
	Fault         Fault // occurs after the last block's deltas
}

// Fault is a failure mode of a response stream.
type Fault int

const (
	NoFault     Fault = iota
	Disconnect        // the connection drops
	Stall             // nothing more is sent until the client disconnects
	StreamError       // an error event ends the stream
)

// Block is a content block: text, thinking, a tool call or web search results.
type Block struct {
	kind   string
	deltas []string
	tool   string
	urls   []string
}

// NewTextBlock returns a text block that streams as deltas.
func NewTextBlock(deltas ...string) Block { return Block{kind: "text", deltas: deltas} }

// NewThinkingBlock returns a thinking block that streams as deltas.
func NewThinkingBlock(deltas ...string) Block { return Block{kind: "thinking", deltas: deltas} }

// Input is the input of a tool call.
type Input map[string]any

// NewToolCallBlock returns a block that calls tool with input.
func NewToolCallBlock(tool string, input Input) Block {
	return Block{kind: "tool_use", tool: tool, deltas: []string{string(mustMarshal(input))}}
}

// NewSearchResultsBlock returns the result block of a web search, which is a server-side tool.
func NewSearchResultsBlock(urls ...string) Block {
	return Block{kind: "web_search_tool_result", urls: urls}
}

// NewReply returns a reply that consists of blocks.
func NewReply(blocks ...Block) Reply { return Reply{Blocks: blocks} }

// API serves a Script on loopback.
type API struct {
	URL    string
	script Script
	server http.Server
	lastID atomic.Int64
}

// Serve starts an API on a free port.
func Serve(script Script) (*API, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	api := &API{URL: "http://" + listener.Addr().String(), script: script}
	api.lastID.Store(time.Now().UnixMicro()) // ids must stay unique when a conversation resumes on a new server
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", api.handleMessages)
	mux.HandleFunc("POST /v1/messages/count_tokens", func(w http.ResponseWriter, r *http.Request) {
		writeJSON(w, http.StatusOK, object{"input_tokens": r.ContentLength / 4})
	})
	api.server.Handler = mux
	go api.server.Serve(listener) //nolint:errcheck // Close makes it return ErrServerClosed
	return api, nil
}

// Close stops the API and drops its connections.
func (a *API) Close() error { return a.server.Close() }

func (a *API) handleMessages(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	request := Request{Header: r.Header, Body: string(body)}
	err = cmp.Or(err, json.Unmarshal(body, &request))
	if err != nil {
		writeJSON(w, http.StatusBadRequest, newErrorBody(http.StatusBadRequest, err.Error()))
		return
	}
	reply := a.script(request)
	maps.Copy(w.Header(), reply.Header)
	switch {
	case reply.Status != 0:
		writeJSON(w, reply.Status, newErrorBody(reply.Status, "scripted failure"))
	case request.Stream:
		a.streamReply(w, r, request, reply)
	case reply.Fault != NoFault:
		panic(http.ErrAbortHandler)
	default:
		writeJSON(w, http.StatusOK, a.buildMessage(request, reply))
	}
}

func (a *API) generateID(prefix string) string { return fmt.Sprintf("%s_%d", prefix, a.lastID.Add(1)) }

type object = map[string]any

func newErrorBody(status int, message string) object {
	errorTypes := map[int]string{
		400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error",
		429: "rate_limit_error", 529: "overloaded_error",
	}
	return object{"type": "error", "error": object{"type": cmp.Or(errorTypes[status], "api_error"), "message": message}}
}

func writeJSON(w http.ResponseWriter, status int, value object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(mustMarshal(value)) // fails only if the client has disconnected
}

func mustMarshal(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // only if a script passes a value that JSON cannot encode
	}
	return data
}
