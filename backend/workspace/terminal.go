package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"sidenote/backend/process"
	"sidenote/backend/terminal"
)

// StartTerminal starts a session of program in Terminals, replacing the previous one, and returns its ID.
func (w *Workspace) StartTerminal(ctx context.Context, program terminal.Program, columns, rows int) (int, error) {
	cmd, err := w.buildTerminalCommand(ctx, program)
	if err != nil {
		return 0, err
	}
	return w.Terminals.StartSession(program, cmd, columns, rows)
}

func (w *Workspace) buildTerminalCommand(ctx context.Context, program terminal.Program) (*exec.Cmd, error) {
	switch program {
	case terminal.ProgramShell:
		env, _ := w.loadEnvironment(ctx) // a broken shell startup file is repaired in this terminal
		cmd := process.NewShellCommand(env)
		cmd.Dir = w.Vault.Root()
		return cmd, nil
	case terminal.ProgramSignIn:
		install, err := w.findCLI(ctx)
		emptyDirectory := filepath.Join(w.Vault.DataDir(), "sign-in")
		return install.NewSignInCommand(emptyDirectory), errors.Join(err, os.MkdirAll(emptyDirectory, 0o700))
	default:
		return nil, fmt.Errorf("the terminal has no program %q", program)
	}
}
