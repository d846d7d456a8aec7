// Package cli is the command line: subcommands, terminal output and exit codes.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"syscall"

	"github.com/alecthomas/kong"

	"sidenote/backend/diagnostics"
	"sidenote/backend/events"
)

const (
	exitFailed     = 1
	exitUsage      = 2
	exitCancelled  = 130
	exitBrokenPipe = 141 // as a shell reports SIGPIPE
)

// invocation holds the global flags and the standard streams of one run of the program.
type invocation struct {
	Vault string `placeholder:"DIR" help:"The folder of notes. Default: the current folder."`
	JSON  bool   `help:"Print JSON, one object a line."`

	Stdin  *os.File  `kong:"-"`
	Stdout io.Writer `kong:"-"`
	Stderr io.Writer `kong:"-"`

	version    string
	openWindow func(Window) error
}

// usageError is an invalid command line. It exits with exitUsage.
type usageError struct{ error }

// Main runs the command in os.Args and returns the exit code.
func Main(version string, openWindow func(Window) error) int {
	diagnostics.SetDefaultLogger()
	root := rootCommand{Invocation: invocation{
		Stdin:      os.Stdin,
		Stdout:     os.Stdout,
		Stderr:     os.Stderr,
		version:    version,
		openWindow: openWindow,
	}}
	parser := kong.Must(&root,
		kong.Name("sidenote"),
		kong.Description("Your Markdown notes, with Claude Code beside them."),
		kong.Vars{"version": "sidenote " + version},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	parsed, err := parser.Parse(os.Args[1:])
	if err != nil {
		return reportError(usageError{err})
	}
	ctx, stop := handleSignals()
	defer stop()
	parsed.BindTo(ctx, (*context.Context)(nil))
	err = parsed.Run(&root.Invocation)
	exitCode := reportError(err)
	if exitCode == exitFailed {
		logFailure(parsed.Selected().Name, version, err)
	}
	return exitCode
}

// reportError prints err, unless it is nil or self-evident, and returns its exit code.
func reportError(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return exitCancelled
	case isClosedStdout(err):
		return exitBrokenPipe
	case errors.As(err, &usageError{}):
		fmt.Fprintf(os.Stderr, "sidenote: %v\nSee sidenote --help.\n", err)
		return exitUsage
	default:
		fmt.Fprintf(os.Stderr, "sidenote: %s\n", sanitizeText(err.Error()))
		return exitFailed
	}
}

// logFailure omits the arguments of command and the message of err, which may quote a prompt or model output.
func logFailure(command, version string, err error) {
	attributes := []any{"command", command, "version", version, diagnostics.RedactError(err)}
	if turnErr, ok := errors.AsType[*events.Error](err); ok {
		attributes = append(attributes,
			slog.Group("turn", "code", turnErr.Code, "status", turnErr.Status, "exit_code", turnErr.ExitCode))
	}
	slog.Error("command failed", attributes...)
}

// isClosedStdout reports whether err is from a write to stdout after its reader exited, as in `sidenote run | head`.
func isClosedStdout(err error) bool {
	pathErr, ok := errors.AsType[*os.PathError](err)
	return ok && pathErr.Path == os.Stdout.Name() && errors.Is(pathErr, syscall.EPIPE)
}

// printJSON writes value to stdout as one line.
func (inv *invocation) printJSON(value any) error {
	encoder := json.NewEncoder(inv.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
