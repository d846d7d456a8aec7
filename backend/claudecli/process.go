package claudecli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"time"

	"sidenote/backend/events"
	"sidenote/backend/process"
)

// maxLineSize is the longest output line that is read, in bytes.
const maxLineSize = 256 << 20

var errExited = errors.New("the CLI has exited")

// cliProcess is a running CLI and the framing of its pipes: JSON lines in both directions, with control requests
// matched to their responses.
type cliProcess struct {
	tree       *process.Tree
	stderr     tailBuffer
	writeQueue chan []byte   // a nil element closes stdin
	exited     chan struct{} // closed when the process tree has ended and stdout is drained

	mu               sync.Mutex
	requestCount     int
	pendingRequests  map[string]chan cliResponse
	hasPrintedJSON   bool
	firstInvalidLine string // the first output line that was not JSON
	readErr          error
	writeErr         error
	outlivedStdin    bool // it kept running after a write to stdin failed, and was terminated
}

// startProcess starts cmd. The caller must then call readLines with stdout.
func startProcess(cmd *exec.Cmd) (p *cliProcess, stdout *os.File, err error) {
	p = &cliProcess{
		writeQueue:      make(chan []byte, 64),
		exited:          make(chan struct{}),
		pendingRequests: map[string]chan cliResponse{},
	}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	stdout, childStdout, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer childStdout.Close()
	cmd.Stdout = childStdout
	cmd.Stderr = &p.stderr
	p.tree, err = process.Start(cmd)
	if err != nil {
		stdout.Close()
		return nil, nil, err
	}
	go p.writeLines(stdin)
	return p, stdout, nil
}

func (p *cliProcess) withLock(f func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	f()
}

// writeLines copies writeQueue to stdin. It has its own goroutine, so that a CLI that does not read can be stopped.
func (p *cliProcess) writeLines(stdin io.WriteCloser) {
	defer stdin.Close()
	for {
		select {
		case data := <-p.writeQueue:
			if data == nil {
				return
			}
			if _, err := stdin.Write(data); err != nil {
				p.handleWriteError(err)
				return
			}
		case <-p.exited:
			return
		}
	}
}

func (p *cliProcess) handleWriteError(err error) {
	p.withLock(func() { p.writeErr = err })
	select {
	case <-p.tree.Done():
	case <-time.After(2 * time.Second):
		p.withLock(func() { p.outlivedStdin = true })
		p.tree.Stop(time.Second)
	}
}

// readLines drains stdout, and calls handle for every line that is not the response to a pending request.
func (p *cliProcess) readLines(stdout *os.File, handle func(*outputLine)) {
	defer close(p.exited)
	defer stdout.Close()
	scanner := newLineScanner(stdout)
	for scanner.Scan() {
		data := scanner.Bytes()
		line := parseLine(data)
		if line == nil {
			p.withLock(func() {
				if p.firstInvalidLine == "" {
					p.firstInvalidLine = string(data[:min(len(data), maxRawSize)])
				}
			})
			continue
		}
		var responses chan cliResponse
		p.withLock(func() {
			p.hasPrintedJSON = true
			responses = p.pendingRequests[line.Response.RequestID]
			delete(p.pendingRequests, line.Response.RequestID)
		})
		if responses != nil {
			responses <- line.Response
		} else {
			handle(line)
		}
	}
	p.withLock(func() { p.readErr = scanner.Err() })
	p.waitOrTerminate(200 * time.Millisecond)
}

// newLineScanner returns a scanner that searches each byte once. A pipe delivers 64 KiB at a time,
// so bufio.ScanLines alone is quadratic in the length of a line.
func newLineScanner(reader io.Reader) *bufio.Scanner {
	scanner := bufio.NewScanner(reader)
	scanner.Buffer(make([]byte, 64<<10), maxLineSize+1)
	searchOffset := 0
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searchOffset:], '\n') < 0 {
			searchOffset = len(data)
			return 0, nil, nil
		}
		searchOffset = 0
		return bufio.ScanLines(data, atEOF)
	})
	return scanner
}

func (p *cliProcess) sendLine(line inputLine) { p.enqueueWrite(append(mustMarshal(line), '\n')) }

func (p *cliProcess) closeStdin() { p.enqueueWrite(nil) }

func (p *cliProcess) enqueueWrite(data []byte) {
	select {
	case p.writeQueue <- data:
	case <-p.tree.Done():
	}
}

// sendRequest sends a control request. The returned channel receives its response, if one comes.
func (p *cliProcess) sendRequest(request hostRequest) <-chan cliResponse {
	responses := make(chan cliResponse, 1)
	var requestID string
	p.withLock(func() {
		p.requestCount++
		requestID = "sidenote-" + strconv.Itoa(p.requestCount)
		p.pendingRequests[requestID] = responses
	})
	p.sendLine(requestLine{Type: "control_request", RequestID: requestID, Request: request})
	return responses
}

// roundTrip sends a control request, waits for its response, and decodes that into result unless result is nil.
func (p *cliProcess) roundTrip(ctx context.Context, request hostRequest, result any) error {
	select {
	case response := <-p.sendRequest(request):
		if response.Subtype != "success" {
			return fmt.Errorf("%s: %s", request.Subtype, response.Error)
		}
		if result == nil || response.Result == nil {
			return nil
		}
		return unmarshalLenient(response.Result, result)
	case <-p.exited:
		return errExited
	case <-ctx.Done():
		return ctx.Err()
	}
}

// sendResult answers the CLI's control request requestID.
func (p *cliProcess) sendResult(requestID string, result hostResult) {
	response := hostResponse{Subtype: "success", RequestID: requestID, Result: result}
	p.sendLine(responseLine{Type: "control_response", Response: response})
}

// sendError fails the CLI's control request requestID. If that is a hook callback, the CLI blocks the tool.
func (p *cliProcess) sendError(requestID, message string) {
	response := hostResponse{Subtype: "error", RequestID: requestID, Error: message}
	p.sendLine(responseLine{Type: "control_response", Response: response})
}

// waitOrTerminate waits up to timeout for the CLI to exit, and then terminates it.
func (p *cliProcess) waitOrTerminate(timeout time.Duration) {
	select {
	case <-p.tree.Done():
	case <-time.After(timeout):
		p.tree.Stop(time.Second)
	}
}

// classifyExit returns the failure of a process that exited without a result line.
func (p *cliProcess) classifyExit() failure {
	p.mu.Lock()
	defer p.mu.Unlock()
	f := failure{code: events.NoResult, exitCode: p.tree.ExitCode(), raw: cmp.Or(string(p.stderr), p.firstInvalidLine)}
	switch {
	case p.readErr != nil:
		f.code = events.BadOutput
		f.reason = fmt.Sprintf("a line is over the limit of %d MiB", maxLineSize>>20)
	case p.outlivedStdin:
		f.code = events.SpawnFailed
		f.reason = p.writeErr.Error()
		f.exitCode = 0
	case f.exitCode > 0, f.exitCode < 0 && (p.hasPrintedJSON || p.writeErr == nil):
		f.code = events.Exited
	case !p.hasPrintedJSON && p.firstInvalidLine != "":
		f.code = events.BadOutput
		f.reason = fmt.Sprintf("%.200s", p.firstInvalidLine)
	case !p.hasPrintedJSON && p.writeErr != nil:
		f.code = events.SpawnFailed
		f.reason = p.writeErr.Error()
	}
	return f
}

// tailBuffer retains the last maxRawSize bytes that are written to it.
type tailBuffer []byte

func (t *tailBuffer) Write(data []byte) (int, error) {
	*t = append(*t, data...)
	*t = (*t)[max(0, len(*t)-maxRawSize):]
	return len(data), nil
}
