// Package chat is the agent.Provider for a plain model. It reaches the model by one of two recipes, and runs the
// tools that the model calls.
package chat

import (
	"context"
	"encoding/json"

	"sidenote/backend/agent"
	"sidenote/backend/claudecli"
	"sidenote/backend/errcode"
	"sidenote/backend/events"
)

// The codes of Complete's errors for an unusable answer.
const (
	CodeRefused    errcode.Code = "answer_refused"
	CodeIncomplete errcode.Code = "answer_incomplete"
)

var (
	errRefused    = errcode.Errorf(CodeRefused, "the model declined to answer; reword the request")
	errIncomplete = errcode.Errorf(CodeIncomplete,
		"the model's answer was cut short, so it was not used; try with less text")
)

// Dependencies holds what the recipes need to reach a model.
type Dependencies struct {
	Getenv  func(name string) string
	FindCLI func(context.Context) (claudecli.Installation, error)
	// CheckEnv, if not nil, fails when Getenv may lack a variable that decides where a request goes.
	CheckEnv func(context.Context) error
}

// Provider starts chat sessions. It is safe for concurrent use.
type Provider struct {
	dependencies Dependencies
}

var (
	_ agent.Provider       = (*Provider)(nil)
	_ agent.ToolCallParser = (*Provider)(nil)
	_ agent.Completer      = (*Provider)(nil)
	_ agent.ReuseChecker   = (*session)(nil)
	_ agent.Preparer       = (*session)(nil)
)

// NewProvider returns a provider that reaches models through dependencies.
func NewProvider(dependencies Dependencies) *Provider { return &Provider{dependencies: dependencies} }

// Capabilities implements agent.Provider.
func (*Provider) Capabilities() agent.Capabilities {
	return agent.Capabilities{
		DisplayName: "Chat", DefaultModel: DefaultModel, GatesAllTools: true, ReplaysHistory: true, AcceptsImages: true,
	}
}

// ParseToolCall implements agent.ToolCallParser. A chat has only vault tools, whose names have no prefix in its log.
func (*Provider) ParseToolCall(name string, input json.RawMessage) agent.ToolCall {
	return newVaultToolCall("", name, input)
}

// StartSession implements agent.Provider. config.Model has the form that ParseModel reads.
func (p *Provider) StartSession(ctx context.Context, config agent.SessionConfig) (agent.Session, error) {
	options, err := parseOptions(config)
	if err != nil {
		return nil, err
	}
	var history []chatMessage
	if config.ReadHistory != nil {
		log, err := config.ReadHistory()
		if err != nil {
			return nil, err
		}
		// A turn that is just starting has no answer, so it is not part of the history.
		history = options.buildHistory(log, func(prompt events.Prompt) chatMessage {
			return newUserMessage(config.BuildMessage(prompt))
		})
	}
	session, err := openSession(ctx, p.dependencies, options, history)
	if err != nil {
		return nil, err
	}
	return session, nil
}

// Complete implements agent.Completer.
func (p *Provider) Complete(ctx context.Context, model, systemPrompt, prompt string) (string, error) {
	options, err := parseOptions(agent.SessionConfig{Model: model, SystemPrompt: systemPrompt})
	if err != nil {
		return "", err
	}
	answer, _, err := Complete(ctx, p.dependencies, options, prompt)
	return answer, err
}

// Complete returns the whole answer to prompt, outside any conversation and without tool calls, and the request's
// Init event. With an error it returns no text.
func Complete(
	ctx context.Context, dependencies Dependencies, options Options, prompt string,
) (answer string, init events.Init, err error) {
	client, err := options.Model.Recipe.openClient(ctx, dependencies, options)
	if err != nil {
		return "", init, err
	}
	defer client.close()
	reply, err := client.sendMessage(ctx, chatMessage{Text: prompt}, "", func(body events.Body) {
		if event, ok := body.(events.Init); ok {
			init = event
		}
	})
	switch {
	case reply.Refused:
		return "", init, errRefused
	case err != nil:
		return "", init, err
	case reply.Incomplete:
		return "", init, errIncomplete
	}
	return reply.Text, init, nil
}
