package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"sidenote/backend/conversation"
)

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (inv *invocation) isInteractive() bool { return isTerminal(inv.Stdin) }

// readPrompt joins args, or reads all of stdin if there are none.
func (inv *invocation) readPrompt(ctx context.Context, args []string) (string, error) {
	text := strings.Join(args, " ")
	if len(args) == 0 {
		if inv.isInteractive() {
			fmt.Fprintln(inv.Stderr, "Type the prompt, then Ctrl+D.")
		}
		data, err := readWithContext(ctx, func() ([]byte, error) {
			return io.ReadAll(io.LimitReader(inv.Stdin, conversation.MaxPromptBytes+1))
		})
		if err != nil {
			return "", err
		}
		text = string(data)
	}
	if strings.TrimSpace(text) == "" {
		return "", usageError{errors.New("the prompt is empty")}
	}
	return text, nil
}

// readWithContext returns the result of read, or the error of ctx if that ends first.
// A read of stdin cannot be cancelled, so read then stays blocked in its goroutine.
func readWithContext[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value, zero T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}
