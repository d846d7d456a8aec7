// Package terminal manages the sessions of the window's built-in terminal.
package terminal

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"sync"

	"sidenote/backend/process"
)

// Program names what a session runs. The page selects a Program and can never supply a command line.
type Program string

const (
	ProgramShell  Program = "shell"
	ProgramSignIn Program = "sign-in"
)

// ErrClosed is returned by StartSession after Close.
var ErrClosed = errors.New("the vault is closed")

// Manager runs at most one session per Program. Session IDs are never reused, so a late call cannot reach
// a later session. The zero value is ready to use, and is safe for concurrent use.
type Manager struct {
	mu       sync.Mutex
	sessions map[Program]session
	lastID   int
	closed   bool
}

type session struct {
	id       int
	terminal *process.Terminal
}

// TerminalOutput holds either the bytes that a session printed or its exit code.
type TerminalOutput struct {
	Data     []byte `json:"data,omitempty"`
	ExitCode *int   `json:"exit_code,omitempty"` // -1 for a session that is unknown or was replaced
}

// StartSession runs cmd in a pseudo-terminal, closes the previous session of program, and returns the new ID.
func (m *Manager) StartSession(program Program, cmd *exec.Cmd, columns, rows int) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return 0, ErrClosed
	}
	terminal, err := process.StartTerminal(cmd, columns, rows)
	if err != nil {
		return 0, err
	}
	if previous, exists := m.sessions[program]; exists {
		previous.terminal.Close()
	}
	if m.sessions == nil {
		m.sessions = map[Program]session{}
	}
	m.lastID++
	m.sessions[program] = session{m.lastID, terminal}
	return m.lastID, nil
}

// findTerminal returns nil if sessionID is unknown or its session was replaced.
func (m *Manager) findTerminal(sessionID int) *process.Terminal {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, session := range m.sessions {
		if session.id == sessionID {
			return session.terminal
		}
	}
	return nil
}

// ReadOutput blocks until the session prints or exits. Its only error is that of ctx.
func (m *Manager) ReadOutput(ctx context.Context, sessionID int) (TerminalOutput, error) {
	if terminal := m.findTerminal(sessionID); terminal != nil {
		data, err := terminal.ReadOutput(ctx)
		switch {
		case err == nil:
			return TerminalOutput{Data: data}, ctx.Err()
		case errors.Is(err, io.EOF):
			return TerminalOutput{ExitCode: new(terminal.ExitCode())}, ctx.Err()
		}
	}
	return TerminalOutput{ExitCode: new(-1)}, ctx.Err()
}

// WriteInput sends text to the session as keyboard input.
func (m *Manager) WriteInput(sessionID int, text string) {
	if terminal := m.findTerminal(sessionID); terminal != nil {
		_, _ = io.WriteString(terminal, text) // fails only after an exit, which ReadOutput reports
	}
}

// ResizeSession sets the size of the session's pseudo-terminal.
func (m *Manager) ResizeSession(sessionID, columns, rows int) {
	if terminal := m.findTerminal(sessionID); terminal != nil {
		_ = terminal.Resize(columns, rows) // fails only after an exit, which ReadOutput reports
	}
}

// CloseSession terminates the session's process tree.
func (m *Manager) CloseSession(sessionID int) {
	if terminal := m.findTerminal(sessionID); terminal != nil {
		terminal.Close()
	}
}

// Close terminates every session and refuses new ones.
func (m *Manager) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
	for _, session := range m.sessions {
		session.terminal.Close()
	}
}
