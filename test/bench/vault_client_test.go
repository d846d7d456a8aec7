package bench

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"sidenote/test/harness"
)

// An mcpClient is a minimal client of `sidenote mcp`, so that the measured time is the server's.
type mcpClient struct {
	b   *testing.B
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
	id  int
}

type object = map[string]any

func startMCP(b *testing.B, home harness.Home, dir string) *mcpClient {
	c := &mcpClient{b: b, cmd: home.Command(b, "mcp", "--vault", dir)}
	in, err := c.cmd.StdinPipe()
	harness.Must(b, err)
	out, err := c.cmd.StdoutPipe()
	harness.Must(b, err)
	c.in = in
	c.out = bufio.NewReaderSize(out, 1<<20)
	c.cmd.Stderr = os.Stderr
	harness.Must(b, c.cmd.Start())
	c.sendRequest("initialize", object{
		"protocolVersion": "2025-06-18", "capabilities": object{},
		"clientInfo": object{"name": "bench", "version": "1"},
	})
	c.sendMessage(object{"jsonrpc": "2.0", "method": "notifications/initialized"})
	return c
}

func (c *mcpClient) sendMessage(message object) {
	if err := json.NewEncoder(c.in).Encode(message); err != nil {
		c.b.Fatal(err)
	}
}

func (c *mcpClient) sendRequest(method string, params object) []byte {
	c.id++
	c.sendMessage(object{"jsonrpc": "2.0", "id": c.id, "method": method, "params": params})
	line, err := c.out.ReadBytes('\n')
	if err != nil {
		c.b.Fatal(err)
	}
	return line
}

type toolResult struct {
	Updated []string
	Notes   int
	elapsed time.Duration
}

func (c *mcpClient) callTool(tool string, arguments object) toolResult {
	var line []byte
	elapsed := measureDuration(func() {
		line = c.sendRequest("tools/call", object{"name": tool, "arguments": arguments})
	})
	var reply struct {
		Result struct{ StructuredContent *toolResult }
	}
	if err := json.Unmarshal(line, &reply); err != nil || reply.Result.StructuredContent == nil {
		c.b.Fatalf("%s %v: %v: %s", tool, arguments, err, line)
	}
	reply.Result.StructuredContent.elapsed = elapsed
	return *reply.Result.StructuredContent
}

// readResidentMB returns the server's resident set size. It uses ps, which both Linux and macOS have.
func (c *mcpClient) readResidentMB() float64 {
	out, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(c.cmd.Process.Pid)).Output()
	kib, parseErr := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	if err != nil || parseErr != nil {
		c.b.Fatal(err, parseErr)
	}
	return kib * 1024 / 1e6
}

func (c *mcpClient) close() {
	c.in.Close()
	if err := c.cmd.Wait(); err != nil {
		c.b.Error(err)
	}
}

// runRipgrep returns the notes under dir that contain text, and the duration of the search.
func runRipgrep(b *testing.B, dir, text string) (paths []string, elapsed time.Duration) {
	cmd := exec.Command("rg", "-il", "-F", "--no-ignore", "--", text, ".")
	cmd.Dir = dir
	var out []byte
	var err error
	elapsed = measureDuration(func() { out, err = cmd.Output() })
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		b.Fatal("rg: ", err)
	}
	for line := range strings.Lines(string(out)) {
		if name := strings.TrimSuffix(line[len("./"):], "\n"); strings.HasSuffix(strings.ToLower(name), ".md") {
			paths = append(paths, name)
		}
	}
	return paths, elapsed
}
