package process_test

import (
	"os/exec"
	"strings"
	"testing"

	"sidenote/backend/process"
	"sidenote/test/harness"
)

func startTerminalScript(t *testing.T, script string) (*process.Terminal, string) {
	harness.RequireUnix(t)
	cmd := exec.Command("/bin/sh", "-c", script)
	cmd.Dir = t.TempDir()
	terminal, err := process.StartTerminal(cmd, 80, 24)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(terminal.Close)
	return terminal, cmd.Dir
}

func TestTerminalDeliversAllOutputAndReportsItsSize(t *testing.T) {
	terminal, _ := startTerminalScript(t, `read line; yes 你好 | head -n 50000; stty size; echo "got $line"; exit 3`)
	if err := terminal.Resize(100, 30); err != nil {
		t.Fatal(err)
	}
	if _, err := terminal.Write([]byte("keys\r")); err != nil {
		t.Fatal(err)
	}
	var output []byte
	for data, err := terminal.ReadOutput(t.Context()); err == nil; data, err = terminal.ReadOutput(t.Context()) {
		output = append(output, data...)
	}
	text := string(output)
	if strings.Count(text, "你好\r\n") != 50000 || !strings.HasSuffix(text, "30 100\r\ngot keys\r\n") ||
		terminal.ExitCode() != 3 {
		t.Errorf("%d bytes that end in %q, and exit code %d", len(text), text[max(0, len(text)-40):],
			terminal.ExitCode())
	}
}

func TestClosingAnUnreadTerminalKillsItsProcesses(t *testing.T) {
	terminal, dir := startTerminalScript(t, `trap '' HUP TERM; sleep 600 & echo $! > pids; echo $$ >> pids; yes`)
	pids := harness.WaitForPIDs(t, dir, "pids", 2)
	terminal.Close()
	if harness.IsAlive(pids[0]) || harness.IsAlive(pids[1]) {
		t.Error("a process outlived its terminal")
	}
}
