//go:build unix

package terminal

import (
	"errors"
	"os/exec"
	"strings"
	"testing"
)

func readUntilExit(t *testing.T, manager *Manager, sessionID int) (text string, exitCode int) {
	t.Helper()
	for {
		output, err := manager.ReadOutput(t.Context(), sessionID)
		if err != nil {
			t.Fatal(err)
		}
		if output.ExitCode != nil {
			return text, *output.ExitCode
		}
		text += string(output.Data)
	}
}

func TestStaleSessionIDCannotReachTheNextSession(t *testing.T) {
	var manager Manager
	defer manager.Close()
	startSession := func() (int, error) {
		cmd := exec.Command("/bin/sh", "-c", `read line; echo "received $line"; exit 3`)
		return manager.StartSession(ProgramShell, cmd, 80, 24)
	}
	staleID, firstErr := startSession()
	currentID, secondErr := startSession()
	if err := errors.Join(firstErr, secondErr); err != nil {
		t.Fatal(err)
	}
	manager.WriteInput(staleID, "stale\n")
	manager.CloseSession(staleID)
	manager.WriteInput(currentID, "current\n")
	if text, exitCode := readUntilExit(t, &manager, staleID); text != "" || exitCode != -1 {
		t.Errorf("stale session: output %q, exit code %d", text, exitCode)
	}
	text, exitCode := readUntilExit(t, &manager, currentID)
	if !strings.Contains(text, "received current") || exitCode != 3 {
		t.Errorf("current session: output %q, exit code %d", text, exitCode)
	}
	manager.Close()
	if _, err := startSession(); !errors.Is(err, ErrClosed) {
		t.Errorf("StartSession after Close = %v", err)
	}
}
