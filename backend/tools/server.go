package tools

import (
	"cmp"
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// alwaysLoadKey marks a tool that Claude Code sends in full with every request. Other clients ignore it.
const alwaysLoadKey = "anthropic/alwaysLoad"

// Server returns an MCP server for the tools. Its client is responsible for approving calls.
func (s *Set) Server() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{
		Name:    "vault",
		Title:   "Sidenote vault",
		Version: cmp.Or(s.options.Version, "dev"),
	}, nil)
	for _, t := range s.All() {
		server.AddTool(&mcp.Tool{
			Meta:         mcp.Meta{alwaysLoadKey: !t.deferred},
			Name:         t.Name,
			Title:        t.Title,
			Description:  t.Description,
			InputSchema:  t.InputSchema,
			OutputSchema: t.outputSchema,
			Annotations: &mcp.ToolAnnotations{
				ReadOnlyHint:    !t.Writes,
				DestructiveHint: new(t.destructive),
				OpenWorldHint:   new(false),
			},
		}, s.handleCall)
	}
	return server
}

// handleCall reports a failed call as a tool result, not a protocol error, so that the model can read it.
func (s *Set) handleCall(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	result := new(mcp.CallToolResult)
	output, err := s.Call(ctx, request.Params.Name, request.Params.Arguments)
	if err != nil {
		result.SetError(err)
	} else {
		result.Content = []mcp.Content{&mcp.TextContent{Text: string(output)}}
		result.StructuredContent = output
	}
	return result, nil
}
