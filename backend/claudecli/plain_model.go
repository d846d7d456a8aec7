package claudecli

import (
	"context"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

// PlainModelConfig configures a CLI that acts as a plain model: it has no tools, reads none of the user's files
// except the login, and saves no transcript.
type PlainModelConfig struct {
	Model        string
	Effort       string
	SystemPrompt string
}

// apiBillingVariables are the variables that would make a request bypass the subscription.
var apiBillingVariables = []string{
	"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "CLAUDE_CODE_USE_*",
}

// StartPlainModel starts the CLI and returns without waiting for it to be ready.
func (in Installation) StartPlainModel(config PlainModelConfig) (*Session, error) {
	flags := []string{
		"--model=" + config.Model, "--tools=", "--disable-slash-commands", "--permission-mode=dontAsk",
		"--no-session-persistence",
		"--setting-sources=", // disables the user's hooks, plugins and variables
		"--safe-mode",        // disables CLAUDE.md files and memory; --bare would disable the login too
	}
	if config.Effort != "" {
		flags = append(flags, "--effort="+config.Effort)
	}
	in.Env = in.Env.Without(apiBillingVariables...)
	return in.startSession(launchSpec{
		flags:         flags,
		formatFailure: failure.formatRecipeMessage,
		fileFlags:     map[string]string{"system-prompt-file": config.SystemPrompt},
		env:           []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1"},
	})
}

// Prime does the work that would delay the first answer. It adds nothing to the conversation.
func (s *Session) Prime(ctx context.Context) error { return s.sendContext(ctx, inputBlocks{}) }

// ReplayPrompt adds an earlier user message, which the model does not answer.
func (s *Session) ReplayPrompt(ctx context.Context, message agent.Message) error {
	return s.sendContext(ctx, buildContent(message))
}

// ReplayAnswer adds an earlier assistant message.
func (s *Session) ReplayAnswer(text string) { s.sendLine(newAssistantLine(text)) }

// sendContext adds content without a request to the API. It waits until the CLI has processed the message, which a
// later assistant line would otherwise overtake. After an error the session is unusable.
func (s *Session) sendContext(ctx context.Context, content inputContent) error {
	ctx, cancel := context.WithTimeoutCause(ctx, s.idleLimits.Timeout, s.newError(failure{code: events.Timeout}))
	defer cancel()
	if err := s.acquireTurnLock(ctx, discardEvent); err != nil {
		return err
	}
	sub := s.subscribe()
	defer s.unsubscribeAndUnlock(sub)
	s.sendLine(newContextLine(content))
	for {
		select {
		case line := <-sub.lines:
			s.rejectIfRequest(line)
			if line.Type == "result" {
				return nil
			}
		case <-s.exited:
			return s.newError(s.classifyExit())
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
