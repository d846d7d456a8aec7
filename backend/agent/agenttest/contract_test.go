package agenttest_test

import (
	"context"
	"strings"
	"testing"

	"sidenote/backend/agent"
	"sidenote/backend/agent/agenttest"
	"sidenote/backend/events"
)

func TestFakeProviderContract(t *testing.T) {
	agenttest.RunContract(t, func(*testing.T) agenttest.ContractSubject {
		model := &scriptedModel{}
		provider := &agenttest.FakeProvider{Script: model.runTurn}
		return agenttest.ContractSubject{
			Provider:       provider,
			ScriptTurn:     func(_ string, turn agenttest.ScriptedTurn) { model.nextTurn = turn },
			CountToolRuns:  func() int { return model.toolRunCount },
			CountProcesses: provider.CountOpenSessions,
		}
	})
}

// scriptedModel is the smallest turn loop that honours the contract.
type scriptedModel struct {
	nextTurn     agenttest.ScriptedTurn
	toolRunCount int
}

func (m *scriptedModel) runTurn(ctx context.Context, message agent.Message, host agent.Host) (agent.TurnResult, error) {
	turn := m.nextTurn
	host.EmitEvent(events.Init{Model: "scripted"})
	if turn.Fails {
		return agent.TurnResult{}, &events.Error{Code: events.APIError, Message: "the scripted turn failed"}
	}
	if turn.CallsTool {
		if err := m.callTool(ctx, message.BlockPrefix+".call", host); err != nil {
			return agent.TurnResult{}, err
		}
	}
	for _, text := range turn.TextDeltas {
		host.EmitEvent(events.TextDelta{Block: message.BlockPrefix + ".text", Text: text})
	}
	if turn.Stalls {
		<-ctx.Done()
	}
	return agent.TurnResult{Text: strings.Join(turn.TextDeltas, "")}, ctx.Err()
}

func (m *scriptedModel) callTool(ctx context.Context, callID string, host agent.Host) error {
	call := agent.ToolCall{ID: callID, Name: "count", Kind: agent.KindOther}
	host.EmitEvent(events.ToolStart{ID: callID, Name: call.Name})
	decision := host.AuthorizeToolCall(ctx, call)
	if !decision.Allow {
		host.EmitEvent(events.ToolDone{ID: callID, Status: events.ToolDenied, Output: decision.Reason})
		return nil
	}
	m.toolRunCount++
	err := host.FinishToolCall(ctx, callID, false)
	host.EmitEvent(events.ToolDone{ID: callID, Status: events.ToolOK})
	return err
}
