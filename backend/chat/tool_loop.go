package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

// MaxRounds is the most replies with tool calls in one turn.
const MaxRounds = 25

// toolCall is a tool call and, once it has ended, its result.
type toolCall struct {
	ID     string
	Name   string
	Input  json.RawMessage
	Status events.ToolStatus // set in advance for a call that must not run
	Output string
}

func newVaultToolCall(id, name string, input json.RawMessage) agent.ToolCall {
	return agent.ToolCall{
		ID: id, Name: agent.VaultToolPrefix + name, Kind: agent.KindVault, VaultTool: name, Input: input,
		Verb: "Use", Object: name,
	}
}

// RunTurn implements agent.Session. It runs the model's tool calls until a reply has none, for at most MaxRounds.
func (s *session) RunTurn(ctx context.Context, prompt agent.Message, host agent.Host) (agent.TurnResult, error) {
	s.isOutOfSync = true
	message := newUserMessage(prompt)
	var result agent.TurnResult
	var texts []string
	for round := 1; round <= MaxRounds; round++ {
		blockPrefix := fmt.Sprintf("%s.%d", prompt.BlockPrefix, round)
		reply, err := s.client.sendMessage(ctx, message, blockPrefix, func(body events.Body) {
			if _, isInit := body.(events.Init); !isInit || round == 1 {
				host.EmitEvent(body)
			}
		})
		if !isBlank(reply.Text) {
			texts = append(texts, reply.Text)
		}
		result.Text = strings.Join(texts, "\n\n")
		result.ContextTokens = reply.ContextTokens
		result.ContextWindow = reply.ContextWindow
		result.Refused = reply.Refused
		result.Incomplete = reply.Incomplete
		addTokenCost(&result.TokenCost, reply.TokenCost)
		if reply.Refused {
			text := "The model declined to answer. Later messages leave this one out, so you can reword it."
			host.EmitEvent(events.Notice{Code: refusedNoticeCode, Text: text})
		}
		if err != nil || len(reply.calls) == 0 {
			s.isOutOfSync = err != nil || reply.Refused || reply.invalidatesClient
			return result, err
		}
		message = chatMessage{Calls: slices.Clone(reply.calls)}
		s.runCalls(ctx, message.Calls, host)
		if ctx.Err() != nil {
			return result, ctx.Err()
		}
	}
	text := fmt.Sprintf("Stopped after %d rounds of tool calls. Send a message to go on.", MaxRounds)
	host.EmitEvent(events.Notice{Code: "tool_limit", Text: text})
	return result, nil
}

// runCalls sets the result of each call. Consecutive reads run concurrently; a write runs alone, in order.
func (s *session) runCalls(ctx context.Context, calls []toolCall, host agent.Host) {
	for _, call := range calls {
		host.EmitEvent(events.ToolStart{ID: call.ID, Name: call.Name})
		host.EmitEvent(events.ToolInput{ID: call.ID, Input: call.Input})
	}
	specs := s.options.listTools()
	var reads sync.WaitGroup
	for i := range calls {
		call := &calls[i]
		completeCall := func() {
			if call.Status == "" {
				call.Status, call.Output = s.runCall(ctx, *call, host)
			}
			if call.Status != events.ToolOK && ctx.Err() != nil {
				call.Status = events.ToolCancelled
				call.Output = ""
			}
			host.EmitEvent(events.NewToolDone(call.ID, call.Status, call.Output))
		}
		if slices.ContainsFunc(specs, func(spec agent.ToolSpec) bool { return spec.Name == call.Name && spec.Writes }) {
			reads.Wait()
			completeCall()
		} else {
			reads.Go(completeCall)
		}
	}
	reads.Wait()
}

func (s *session) runCall(ctx context.Context, call toolCall, host agent.Host) (events.ToolStatus, string) {
	tools := s.options.Tools
	if tools == nil || ctx.Err() != nil {
		return events.ToolError, "no tool can run now"
	}
	// The host would report an invalid call as a denial.
	if err := tools.ValidateCall(ctx, call.Name, call.Input); err != nil {
		return events.ToolError, err.Error()
	}
	decision := host.AuthorizeToolCall(ctx, newVaultToolCall(call.ID, call.Name, call.Input))
	if !decision.Allow {
		return events.ToolDenied, decision.Reason
	}
	output, err := tools.Call(ctx, call.Name, call.Input)
	_ = host.FinishToolCall(ctx, call.ID, err != nil) // the host has reported the error to the user
	if err != nil {
		return events.ToolError, err.Error()
	}
	return events.ToolOK, string(output)
}
