package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"sidenote/backend/conversation"
	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/backend/settings"
	"sidenote/backend/workspace"
)

type demoCommand struct {
	OwnModel bool   `help:"Use your own Claude Code in place of the script, if it is signed in and there is a display."`
	Fallback string `type:"path" placeholder:"PATH" help:"The CLI to run the script with. Default: your own."`
}

func (cmd *demoCommand) Run(ctx context.Context, inv *invocation) error {
	tempDirectory, err := os.MkdirTemp("", "sidenote-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tempDirectory)
	window := Window{Dir: inv.Vault, Version: inv.version}
	if window.Dir == "" {
		window.Dir = filepath.Join(tempDirectory, "Field notes")
		if err := createTemporaryVault(window.Dir, filepath.Join(tempDirectory, "data")); err != nil {
			return err
		}
	}
	if cmd.OwnModel && workspace.IsCLISignedIn(ctx) {
		if err := inv.openWindow(window); !errors.Is(err, ErrNoDisplay) {
			return err
		}
	}

	api, err := demo.Serve(demo.GenerateReply)
	if err != nil {
		return err
	}
	defer api.Close()
	window.Demo = true
	window.Env, err = workspace.PrepareDemoEnvironment(ctx, cmd.Fallback, tempDirectory, api.URL)
	if err != nil {
		return err
	}
	if err := inv.openWindow(window); !errors.Is(err, ErrNoDisplay) {
		return err
	}
	return inv.runDemoTurn(ctx, window)
}

// createTemporaryVault copies the sample vault to directory. It sets SIDENOTE_HOME to dataDir, so that the
// conversations and the history are deleted with the copy.
func createTemporaryVault(directory, dataDir string) error {
	if err := errors.Join(demo.CopySample(directory), os.Setenv("SIDENOTE_HOME", dataDir)); err != nil {
		return err
	}
	return settings.SetInitialNote(directory, demo.FirstNote)
}

// runDemoTurn runs one turn in the terminal, in place of a window that cannot be shown.
func (inv *invocation) runDemoTurn(ctx context.Context, window Window) error {
	fmt.Fprintf(inv.Stderr, "Demo: the real Claude Code CLI with a scripted model, not a real one.\n\n> %s\n\n",
		demo.Question)
	config := conversationConfig{
		flags:   conversationFlags{Mode: string(conversation.ModeAsk)},
		kind:    events.KindAgent,
		options: workspace.Options{Env: window.Env},
	}
	if inv.Vault == "" { // only the temporary copy is edited without approval
		inv.Vault = window.Dir
		config.flags.Mode = string(conversation.ModeEdit)
	}
	return inv.withConversation(config, func(conv *conversation.Conversation) error {
		return inv.runTurn(ctx, conv, conversation.Message{Text: demo.Question})
	})
}
