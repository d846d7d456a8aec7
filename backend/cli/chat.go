package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"sidenote/backend/access"
	"sidenote/backend/conversation"
	"sidenote/backend/events"
	"sidenote/backend/workspace"
)

type chatCommand struct {
	Model        string   `placeholder:"RECIPE:MODEL" help:"The route and the model, such as claude-cli:opus or anthropic:haiku. Default: the setting, or claude-cli:sonnet."`
	Tools        bool     `help:"Offer the vault tools."`
	System       string   `placeholder:"TEXT" help:"The system prompt."`
	Attach       []string `placeholder:"PATH" sep:"none" help:"Send a note, an image or another file along. May be repeated."`
	AllowPrivate bool     `help:"Send a private file that --attach names, without asking."`
	Mode         string   `enum:"ask,edit" default:"ask" help:"With --tools, what runs unasked: ask (reading) or edit (also writes to notes)."`
	Allow        []string `placeholder:"TOOL" help:"With --tools, let a tool run unasked. May be repeated."`
	Conversation string   `placeholder:"ID" help:"Go on with this conversation."`
	Prompt       []string `arg:"" optional:"" help:"What to ask. Default: standard input. Put -- before one that starts with a dash."`
}

func (cmd *chatCommand) Run(ctx context.Context, inv *invocation) (err error) {
	if err := workspace.ValidateChatModel(cmd.Model); err != nil {
		return usageError{err}
	}
	message := conversation.Message{Context: make([]events.Context, len(cmd.Attach))}
	openedPaths := make([]string, len(cmd.Attach))
	for i, path := range cmd.Attach {
		message.Context[i], openedPaths[i], err = inv.readAttachment(path)
		if err != nil {
			return err
		}
	}
	message.Text, err = inv.readPrompt(ctx, cmd.Prompt)
	if err != nil {
		return err
	}
	if !cmd.Tools {
		inv.fallBackToPlaceholderVault()
	}
	config := conversationConfig{
		flags: conversationFlags{Mode: cmd.Mode, Allow: cmd.Allow, Conversation: cmd.Conversation},
		kind:  events.KindChat,
		setup: conversation.Setup{Model: cmd.Model, System: cmd.System, Tools: cmd.Tools},
	}
	return inv.withConversation(config, func(conv *conversation.Conversation) error {
		if err := workspace.ValidateChatModel(conv.State().Setup.Model); err != nil {
			return usageError{fmt.Errorf("the chat model in the settings: %w", err)}
		}
		for i, path := range openedPaths {
			if err := cmd.checkAttachment(ctx, inv, conv, path, &message.Context[i]); err != nil {
				return fmt.Errorf("cannot attach %s: %w", path, err)
			}
		}
		err := inv.runTurn(ctx, conv, message)
		if _, init := events.FindLast[events.Init](conv.Log()); err == nil && !inv.JSON {
			footer := fmt.Sprintf("%s, paid by %s. Go on with --conversation %s", init.Model, init.Auth, conv.ID())
			fmt.Fprintln(inv.Stderr, sanitizeText(footer))
		}
		return err
	})
}

// checkAttachment applies the filter to item, which was read from path. A private file needs the user's confirmation.
func (cmd *chatCommand) checkAttachment(
	ctx context.Context, inv *invocation, conv *conversation.Conversation, path string, item *events.Context,
) error {
	if err := conv.CheckAttachedFile(ctx, path, true); err != nil {
		return err
	}
	_, attachErr := conv.Attach(ctx, *item) // sending reports any other error
	item.Private = errors.Is(errors.Join(conv.CheckAttachedFile(ctx, path, false), attachErr), access.ErrPrivate)
	if !item.Private || cmd.AllowPrivate {
		return nil
	}
	return inv.confirmPrivateAttachment(ctx, path)
}

// readAttachment reads path relative to the working directory, or else to the vault, and returns the path it opened.
func (inv *invocation) readAttachment(path string) (item events.Context, openedPath string, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) && filepath.IsLocal(path) {
		file, err = os.Open(filepath.Join(inv.Vault, path))
	}
	if err != nil {
		return item, "", fmt.Errorf("cannot attach: %w", err)
	}
	defer file.Close()
	if !filepath.IsLocal(path) { // do not reveal the parent directories to the model
		path = filepath.Base(path)
	}
	data, err := io.ReadAll(io.LimitReader(file, conversation.MaxAttachmentBytes+1))
	return events.Context{Kind: events.ContextFile, Path: filepath.ToSlash(path), Data: data}, file.Name(), err
}
