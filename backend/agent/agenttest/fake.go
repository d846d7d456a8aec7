// Package agenttest holds a scripted provider for testing hosts, and the contract suite that every provider passes.
package agenttest

import (
	"context"
	"sync/atomic"

	"sidenote/backend/agent"
)

// FakeProvider is an agent.Provider whose turns are a Go function. It is safe for concurrent use if Script is.
type FakeProvider struct {
	// Features is the result of Capabilities.
	Features agent.Capabilities
	// Script runs each turn of each session, under the contract of agent.Session.RunTurn.
	Script func(ctx context.Context, message agent.Message, host agent.Host) (agent.TurnResult, error)

	openSessionCount atomic.Int64
}

// Capabilities implements agent.Provider.
func (p *FakeProvider) Capabilities() agent.Capabilities { return p.Features }

// StartSession implements agent.Provider.
func (p *FakeProvider) StartSession(context.Context, agent.SessionConfig) (agent.Session, error) {
	p.openSessionCount.Add(1)
	return fakeSession{provider: p}, nil
}

// CountOpenSessions returns the number of sessions that were started and not closed.
func (p *FakeProvider) CountOpenSessions() int { return int(p.openSessionCount.Load()) }

type fakeSession struct{ provider *FakeProvider }

func (s fakeSession) RunTurn(ctx context.Context, message agent.Message, host agent.Host) (agent.TurnResult, error) {
	if err := ctx.Err(); err != nil {
		return agent.TurnResult{}, err
	}
	return s.provider.Script(ctx, message, host)
}

func (s fakeSession) Close() error {
	s.provider.openSessionCount.Add(-1)
	return nil
}
