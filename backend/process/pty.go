package process

import (
	"context"
	"io"
	"os/exec"
	"sync"
)

// Terminal is a process tree on a pseudo-terminal. Its output buffer is bounded, so a program that writes faster than
// the caller reads blocks. It is safe for concurrent use.
type Terminal struct {
	console   *console
	output    chan []byte
	closing   chan struct{}
	closeOnce sync.Once
}

// StartTerminal starts cmd on a new terminal of the given size.
func StartTerminal(cmd *exec.Cmd, columns, rows int) (*Terminal, error) {
	console, err := startConsole(cmd, clampSize(columns), clampSize(rows))
	if err != nil {
		return nil, err
	}
	t := &Terminal{console: console, output: make(chan []byte, 8), closing: make(chan struct{})}
	go t.forwardOutput()
	return t, nil
}

func clampSize(cells int) int { return min(max(cells, 1), 2000) }

// forwardOutput reads until EOF even after Close, because Windows cannot close a console that is not drained.
func (t *Terminal) forwardOutput() {
	defer close(t.output)
	buffer := make([]byte, 4<<10)
	for {
		n, err := t.console.Read(buffer)
		if n > 0 {
			select {
			case t.output <- append([]byte(nil), buffer[:n]...):
			case <-t.closing:
			}
		}
		if err != nil {
			return
		}
	}
}

// ReadOutput blocks until there is output and returns all that is buffered, or io.EOF after the end. A UTF-8 sequence
// may be split between two calls.
func (t *Terminal) ReadOutput(ctx context.Context) ([]byte, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case data, isOpen := <-t.output:
		if !isOpen {
			return nil, io.EOF
		}
		for range len(t.output) {
			data = append(data, <-t.output...)
		}
		return data, nil
	}
}

// Write sends data to the terminal's input.
func (t *Terminal) Write(data []byte) (int, error) { return t.console.Write(data) }

// Resize sets the terminal's size, and notifies its processes.
func (t *Terminal) Resize(columns, rows int) error {
	return t.console.resize(clampSize(columns), clampSize(rows))
}

// ExitCode waits for the tree and returns the root's exit code, or -1 if a signal ended it.
func (t *Terminal) ExitCode() int { return t.console.exitCode() }

// Close kills every process on the terminal, including detached ones, and waits until they have exited.
func (t *Terminal) Close() {
	t.closeOnce.Do(func() {
		close(t.closing)
		t.console.killProcesses()
	})
}
