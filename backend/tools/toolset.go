package tools

import (
	"context"
	"encoding/json"

	"sidenote/backend/agent"
)

var _ agent.ToolSet = (*Set)(nil)

// ListSpecs describes the available tools to a model.
func (s *Set) ListSpecs() []agent.ToolSpec {
	var specs []agent.ToolSpec
	for _, tool := range s.All() {
		specs = append(specs, agent.ToolSpec{
			Name:        tool.Name,
			Description: tool.Description,
			InputSchema: tool.InputSchema,
			Writes:      tool.Writes,
		})
	}
	return specs
}

// ValidateCall returns the error that a call of a writing tool would fail with. It writes nothing.
func (s *Set) ValidateCall(ctx context.Context, name string, input json.RawMessage) error {
	_, err := s.Preview(ctx, name, input)
	return err
}
