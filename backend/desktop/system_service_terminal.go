package desktop

import (
	"sidenote/backend/terminal"
)

// StartTerminal starts a session of program, replacing the previous one, and returns its ID.
func (s *SystemService) StartTerminal(program terminal.Program, columns, rows int) (int, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return 0, err
	}
	return w.StartTerminal(w.ctx, program, columns, rows)
}

// ReadTerminal blocks until the session prints or exits.
func (s *SystemService) ReadTerminal(sessionID int) (terminal.TerminalOutput, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return terminal.TerminalOutput{}, err
	}
	return w.Terminals.ReadOutput(w.ctx, sessionID)
}

// WriteTerminal sends text to the session as keyboard input.
func (s *SystemService) WriteTerminal(sessionID int, text string) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	w.Terminals.WriteInput(sessionID, text)
	return nil
}

// ResizeTerminal sets the size of the session's pseudo-terminal.
func (s *SystemService) ResizeTerminal(sessionID, columns, rows int) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	w.Terminals.ResizeSession(sessionID, columns, rows)
	return nil
}

// CloseTerminal terminates the session's process tree.
func (s *SystemService) CloseTerminal(sessionID int) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	w.Terminals.CloseSession(sessionID)
	return nil
}
