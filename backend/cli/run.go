package cli

import (
	"context"

	"sidenote/backend/conversation"
)

type runCommand struct {
	agentFlags `embed:""`
	Prompt     []string `arg:"" optional:"" help:"What to ask. Default: standard input. Put -- before one that starts with a dash."`
}

func (cmd *runCommand) Run(ctx context.Context, inv *invocation) error {
	prompt, err := inv.readPrompt(ctx, cmd.Prompt)
	if err != nil {
		return err
	}
	return inv.withConversation(cmd.newConfig(), func(conv *conversation.Conversation) error {
		return inv.runTurn(ctx, conv, conversation.Message{Text: prompt})
	})
}
