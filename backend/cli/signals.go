package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// handleSignals returns a context that SIGINT, SIGTERM or SIGHUP cancels, so that a running turn ends with its Done.
// A second SIGINT or SIGTERM ends the process at once.
func handleSignals() (context.Context, context.CancelFunc) {
	// While SIGPIPE is handled, a write to a closed stdout returns EPIPE. Children would inherit signal.Ignore.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores it
		signals = append(signals, syscall.SIGHUP)
		// A closing terminal and its shell each send one, so SIGHUP stays handled after the first.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
