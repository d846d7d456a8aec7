package tools

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxMessageBytes fits the largest note with every character escaped.
const maxMessageBytes = 128 << 20

// errorResponseFormat is the response to an invalid message. Its operand is the JSON-RPC error code.
const errorResponseFormat = `{"jsonrpc":"2.0","id":null,` +
	`"error":{"code":%d,"message":"send one JSON-RPC 2.0 message a line"}}` + "\n"

// Serve serves one MCP client with newline-delimited messages until in ends. The SDK's
// transport alone would exit at a malformed line, and would drop the calls pending at EOF.
func (s *Set) Serve(ctx context.Context, in io.Reader, out io.WriteCloser) error {
	messages, filtered := io.Pipe()
	go func() { filtered.CloseWithError(filterMessages(in, filtered, out)) }()
	transport := &mcp.IOTransport{Reader: messages, Writer: out, MaxLineLength: -1}
	return s.Server().Run(ctx, &drainingTransport{transport: transport})
}

// filterMessages copies each valid message from in to messages, and writes an error response to out for the rest.
func filterMessages(in io.Reader, messages, out io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxMessageBytes)
	for lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		for _, message := range splitBatch(line) {
			var err error
			if code := validateMessage(message); code == 0 {
				_, err = fmt.Fprintf(messages, "%s\n", message)
			} else {
				_, err = fmt.Fprintf(out, errorResponseFormat, code)
			}
			if err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a message is longer than the limit of %d MiB", maxMessageBytes>>20)
	}
	return lines.Err()
}

// splitBatch returns the messages on line. The SDK exits at a batch, from protocol 2025-06-18 on.
func splitBatch(line []byte) []json.RawMessage {
	if len(line) == 0 {
		return nil
	}
	if line[0] == '[' {
		var batch []json.RawMessage
		err := json.Unmarshal(line, &batch)
		if err == nil && len(batch) > 0 {
			return batch
		}
	}
	return []json.RawMessage{line}
}

// validateMessage returns the JSON-RPC error code for message, or 0 if it is valid.
func validateMessage(message []byte) int {
	if !json.Valid(message) {
		return jsonrpc.CodeParseError
	}
	if _, err := jsonrpc.DecodeMessage(message); err != nil {
		return jsonrpc.CodeInvalidRequest
	}
	return 0
}

// drainingTransport is a transport, and its connection, that delays EOF until every pending call has a response.
type drainingTransport struct {
	mcp.Connection
	transport  mcp.Transport
	pendingIDs sync.Map
	calls      sync.WaitGroup
	writeMu    sync.Mutex
}

func (d *drainingTransport) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	d.Connection, err = d.transport.Connect(ctx)
	return d, err
}

func (d *drainingTransport) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := d.Connection.Read(ctx)
	// A subscription is a call that never gets a response.
	call, ok := message.(*jsonrpc.Request)
	if ok && call.IsCall() && !strings.HasPrefix(call.Method, "subscriptions/") {
		_, isDuplicate := d.pendingIDs.Swap(call.ID, true)
		if !isDuplicate {
			d.calls.Add(1)
		}
	}
	if errors.Is(err, io.EOF) {
		d.calls.Wait()
		d.writeMu.Lock()
		defer d.writeMu.Unlock()
	}
	return message, err
}

func (d *drainingTransport) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		d.writeMu.Lock()
		defer d.writeMu.Unlock()
		d.finishCall(response.ID) // before the write: the client may reuse the ID as soon as it has the response
	}
	return d.Connection.Write(ctx, message)
}

// Close abandons the pending calls, for example after the client has disconnected.
func (d *drainingTransport) Close() error {
	for id := range d.pendingIDs.Range {
		d.finishCall(id)
	}
	return d.Connection.Close()
}

func (d *drainingTransport) finishCall(id any) {
	_, wasPending := d.pendingIDs.LoadAndDelete(id)
	if wasPending {
		d.calls.Done()
	}
}
