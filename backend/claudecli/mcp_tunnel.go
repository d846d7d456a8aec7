package claudecli

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// emptyRPCResponse acknowledges a notification, for which the CLI also awaits a response.
var emptyRPCResponse = json.RawMessage(`{"jsonrpc":"2.0","id":0,"result":{}}`)

// mcpTunnel carries an MCP server over the CLI's pipes, so that the server needs no process, port or token.
// It implements mcp.Transport and mcp.Connection.
type mcpTunnel struct {
	process    *cliProcess
	incoming   chan jsonrpc.Message
	closed     chan struct{}
	closeOnce  sync.Once
	requestIDs sync.Map // the ID of each pending JSON-RPC call, to that of its control request
}

func newMCPTunnel(p *cliProcess) *mcpTunnel {
	return &mcpTunnel{process: p, incoming: make(chan jsonrpc.Message), closed: make(chan struct{})}
}

// deliverMessage passes the JSON-RPC message of the control request requestID to the server.
func (t *mcpTunnel) deliverMessage(requestID string, data json.RawMessage) {
	message, err := jsonrpc.DecodeMessage(data)
	if err != nil {
		t.process.sendError(requestID, err.Error())
		return
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		t.requestIDs.Store(request.ID, requestID)
	} else {
		t.process.sendResult(requestID, mcpResult{Response: emptyRPCResponse})
	}
	select {
	case t.incoming <- message:
	case <-t.closed:
	}
}

func (t *mcpTunnel) Connect(context.Context) (mcp.Connection, error) { return t, nil }

func (t *mcpTunnel) SessionID() string { return "" }

func (t *mcpTunnel) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-t.incoming:
		return message, nil
	case <-t.closed:
	case <-t.process.exited:
	case <-ctx.Done():
	}
	return nil, io.EOF
}

// Write forwards responses. It drops requests and notifications, of which the vault server needs none.
func (t *mcpTunnel) Write(_ context.Context, message jsonrpc.Message) error {
	response, ok := message.(*jsonrpc.Response)
	if !ok {
		return nil
	}
	requestID, ok := t.requestIDs.LoadAndDelete(response.ID)
	if !ok {
		return nil
	}
	data, err := jsonrpc.EncodeMessage(response)
	if err != nil {
		t.process.sendError(requestID.(string), err.Error())
	} else {
		t.process.sendResult(requestID.(string), mcpResult{Response: data})
	}
	return nil
}

func (t *mcpTunnel) Close() error {
	t.closeOnce.Do(func() { close(t.closed) })
	return nil
}
