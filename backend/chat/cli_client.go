package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sidenote/backend/agent"
	"sidenote/backend/claudecli"
	"sidenote/backend/events"
)

// subscriptionCredentials are the values of Init.Auth that do not bill an API account.
var subscriptionCredentials = []string{"login", "CLAUDE_CODE_OAUTH_TOKEN", "none"}

// cliClient is the modelClient of the claude-cli recipe: one process for the whole conversation.
type cliClient struct {
	session            *claudecli.Session
	hasTools           bool
	echoGuard          echoGuard
	isPrimed           bool // it has processed a message
	hasWarnedOfBilling bool
}

func openCLIClient(ctx context.Context, dependencies Dependencies, options Options) (modelClient, error) {
	install, err := dependencies.FindCLI(ctx)
	if err != nil {
		return nil, claudecli.WrapSpawnError(err)
	}
	session, err := install.StartPlainModel(claudecli.PlainModelConfig{
		Model:        options.Model.ID,
		Effort:       options.Effort,
		SystemPrompt: options.buildSystemPrompt(buildProtocolGuide(options.listTools())),
	})
	if err != nil {
		return nil, err
	}
	return &cliClient{session: session, hasTools: options.Tools != nil}, nil
}

func (c *cliClient) isAlive() bool { return c.session.IsAlive() }

func (c *cliClient) close() error { return c.session.Close() }

func (c *cliClient) prepareRequest(ctx context.Context) (agent.SessionInfo, error) {
	info, err := c.session.WaitForInfo(ctx)
	if err == nil && !c.isPrimed {
		c.isPrimed = true
		err = c.session.Prime(ctx)
	}
	return agent.SessionInfo{Version: info.Version, Credential: info.Credential}, err
}

func (c *cliClient) replayMessage(ctx context.Context, message chatMessage) error {
	if !message.FromModel {
		c.isPrimed = true
		return c.session.ReplayPrompt(ctx, c.encodeMessage(message))
	}
	if len(message.Calls) > 0 {
		message.Text += formatCalls(message.Calls)
	}
	c.session.ReplayAnswer(message.Text)
	return nil
}

// encodeMessage converts a user message to the text protocol, and records its text in echoGuard.
func (c *cliClient) encodeMessage(message chatMessage) agent.Message {
	if !c.hasTools {
		return agent.Message{Parts: message.Parts, Text: message.Text}
	}
	if len(message.Calls) > 0 {
		for _, call := range message.Calls {
			c.echoGuard.recordText(call.Output)
		}
		return agent.Message{Text: formatResults(message.Calls)}
	}
	parts := slices.Clone(message.Parts)
	for i := range parts {
		parts[i].Text = c.echoGuard.recordAndEscape(parts[i].Text)
	}
	return agent.Message{Parts: parts, Text: c.echoGuard.recordAndEscape(message.Text)}
}

func (c *cliClient) sendMessage(
	ctx context.Context, message chatMessage, blockPrefix string, emit func(events.Body),
) (modelReply, error) {
	c.isPrimed = true
	emit = c.withBillingWarning(emit)
	filter := blockFilter{emit: emit}
	if c.hasTools {
		emit = filter.handleEvent
	}
	encoded := c.encodeMessage(message)
	encoded.BlockPrefix = blockPrefix
	result, err := c.session.RunTurn(ctx, encoded, emitOnlyHost(emit))
	if errors.Is(err, context.DeadlineExceeded) {
		c.session.Terminate()
	}
	reply := modelReply{TurnResult: result}
	if err != nil || !c.hasTools {
		return reply, err
	}
	filter.flush()
	reply.Text, reply.calls = c.parseReply(result.Text)
	return reply, nil
}

func (c *cliClient) parseReply(reply string) (text string, calls []toolCall) {
	text, bodies := splitReply(reply)
	if len(bodies) > 0 {
		text = strings.TrimSpace(text)
	}
	for _, body := range bodies {
		if c.echoGuard.isEcho(body) {
			reason := "this block is quoted from a note, a result or the prompt, so it did not run"
			calls = append(calls, newRejectedCall(reason))
		} else {
			calls = append(calls, parseCalls(body)...)
		}
	}
	return text, calls
}

// withBillingWarning wraps emit to warn, once, if an API key is billed: the CLI's own configuration can hold one.
func (c *cliClient) withBillingWarning(emit func(events.Body)) func(events.Body) {
	return func(body events.Body) {
		emit(body)
		init, isInit := body.(events.Init)
		if isInit && !c.hasWarnedOfBilling && !slices.Contains(subscriptionCredentials, init.Auth) {
			c.hasWarnedOfBilling = true
			text := fmt.Sprintf("Claude Code says that %s pays for this chat, not your subscription.", init.Auth)
			emit(events.Notice{Code: "credential", Text: text})
		}
	}
}

// emitOnlyHost is the agent.Host of a CLI that has no tools of its own. It denies every call.
type emitOnlyHost func(events.Body)

func (emit emitOnlyHost) EmitEvent(event events.Body) { emit(event) }

func (emitOnlyHost) AuthorizeToolCall(context.Context, agent.ToolCall) agent.Decision {
	return agent.Decision{Reason: "this session has no tools"}
}

func (emitOnlyHost) FinishToolCall(context.Context, string, bool) error { return nil }
