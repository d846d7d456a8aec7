package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

// Delays that simulate typing. They also keep one variant's cleanup out of the next variant's measurement.
const (
	firstMessageDelay = 1500 * time.Millisecond
	nextMessageDelay  = 200 * time.Millisecond
)

// A streamClient drives a program that reads one JSON line per message and streams lines back: the bare CLI, or
// Sidenote.
type streamClient struct {
	b            *testing.B
	cmd          *exec.Cmd
	stdin        io.WriteCloser
	stdout       *bufio.Reader
	buildMessage func(text string) object
	// A line that contains textMarker carries reply text. One that contains endMarker ends the turn.
	textMarker, endMarker string
}

func startStreamClient(b *testing.B, p *streamClient) *streamClient {
	p.b = b
	p.cmd.Stderr = os.Stderr
	stdin, err := p.cmd.StdinPipe()
	harness.Must(b, err)
	stdout, err := p.cmd.StdoutPipe()
	harness.Must(b, err)
	p.stdin = stdin
	p.stdout = bufio.NewReader(stdout)
	harness.Must(b, p.cmd.Start())
	return p
}

// startBareCLI starts the CLI with only the flags that streaming needs, plus flags.
func startBareCLI(b *testing.B, home harness.Home, dir string, flags ...string) *streamClient {
	cmd := exec.Command(harness.ClaudePath(), slices.Concat([]string{
		"--print", "--input-format=stream-json", "--output-format=stream-json", "--verbose",
		"--include-partial-messages",
	}, flags)...)
	cmd.Env = home.Env
	cmd.Dir = dir
	return startStreamClient(b, &streamClient{
		cmd: cmd, textMarker: `"text_delta"`, endMarker: `"type":"result"`,
		buildMessage: func(text string) object {
			return object{"type": "user", "message": object{"role": "user", "content": text}}
		},
	})
}

func startSidenote(b *testing.B, home harness.Home, dir string, args ...string) *streamClient {
	return startStreamClient(b, &streamClient{
		cmd: home.Command(b, append(args, "--json", "--vault", dir)...), textMarker: `"type":"TextDelta"`,
		endMarker:    `"type":"Done"`,
		buildMessage: func(text string) object { return object{"type": "Send", "text": text} },
	})
}

func (p *streamClient) sendLine(message object) {
	harness.Must(p.b, json.NewEncoder(p.stdin).Encode(message))
}

func (p *streamClient) readUntil(marker string) []byte {
	for {
		line, err := p.stdout.ReadBytes('\n')
		harness.Must(p.b, err)
		if bytes.Contains(line, []byte(marker)) {
			return line
		}
		if bytes.Contains(line, []byte(p.endMarker)) {
			p.b.Fatalf("no %s before %s", marker, line)
		}
	}
}

// timeFirstText runs a turn, and returns the time from sending text to the first text of the reply.
func (p *streamClient) timeFirstText(text string) time.Duration {
	defer p.readUntil(p.endMarker)
	return measureDuration(func() {
		p.sendLine(p.buildMessage(text))
		p.readUntil(p.textMarker)
	})
}

func (p *streamClient) close() {
	p.stdin.Close()
	_, _ = io.Copy(io.Discard, p.stdout) // Wait reports any failure
	harness.Must(p.b, p.cmd.Wait())
}

// timeFreshCLI is the baseline. It returns the times from starting the bare CLI to its first text, and to its exit.
func timeFreshCLI(b *testing.B, home harness.Home, dir string, flags ...string) (first, total time.Duration) {
	start := time.Now()
	p := startBareCLI(b, home, dir, flags...)
	p.sendLine(p.buildMessage("Hello"))
	return p.timeOneShot(start)
}

func (p *streamClient) timeOneShot(start time.Time) (first, total time.Duration) {
	p.stdin.Close()
	p.readUntil(p.textMarker)
	first = time.Since(start)
	p.close()
	return first, time.Since(start)
}

func BenchmarkAgent(b *testing.B) {
	harness.BuildCLI(b)
	for _, source := range LoadSourceCorpora(b) {
		b.Run(source.Name, func(b *testing.B) {
			model := harness.NewModel(b)
			home := harness.NewHome(b, model.URL)
			timeFreshCLI(b, home, source.Dir) // the CLI's first run initializes the home
			baseline := source.benchmarkFirstMessages(b, home)
			source.benchmarkLaterMessages(b, home, baseline)
			source.benchmarkStop(b, home, model, baseline)
		})
	}
}

func (c Corpus) benchmarkFirstMessages(b *testing.B, home harness.Home) (baseline time.Duration) {
	var bareTotal, runTotal time.Duration
	medians := measureInterleaved(9, func() (first time.Duration) {
		first, bareTotal = timeFreshCLI(b, home, c.Dir)
		return first
	}, func() (first time.Duration) {
		start := time.Now()
		first, runTotal = startSidenote(b, home, c.Dir, "run", "Hello").timeOneShot(start)
		return first
	}, func() time.Duration {
		p := startSidenote(b, home, c.Dir, "serve")
		defer p.close()
		time.Sleep(firstMessageDelay)
		return p.timeFirstText("Hello")
	}, func() time.Duration { return bareTotal }, func() time.Duration { return runTotal })
	reportSpeedup(c.Name+": first message to first text, vs a fresh CLI", medians[2], medians[0], 5)
	reportRatio(c.Name+": one-shot run to first text, vs a fresh CLI", medians[1], medians[0], 1.15)
	reportRatio(c.Name+": one-shot run to its exit, vs a fresh CLI", medians[4], medians[3], 1.15)
	return medians[0]
}

func (c Corpus) benchmarkLaterMessages(b *testing.B, home harness.Home, baseline time.Duration) {
	newLaterMessageVariant := func(p *streamClient) func() time.Duration {
		b.Cleanup(p.close)
		p.timeFirstText("Hello")
		return func() time.Duration {
			time.Sleep(nextMessageDelay)
			return p.timeFirstText("And then?")
		}
	}
	medians := measureInterleaved(21, newLaterMessageVariant(startSidenote(b, home, c.Dir, "serve")),
		newLaterMessageVariant(startBareCLI(b, home, c.Dir)))
	reportSpeedup(c.Name+": later message, vs a fresh CLI", medians[0], baseline, 10)
	reportRatio(c.Name+": later message, vs a warm bare CLI", medians[0], medians[1], 1.15)
}

func (c Corpus) benchmarkStop(b *testing.B, home harness.Home, model *harness.Model, baseline time.Duration) {
	model.On("Speak", demo.Reply{Blocks: []demo.Block{demo.NewTextBlock("So far")}, Fault: demo.Stall})
	model.On("Run", harness.CallTool("Bash", "command", "sleep 300 & echo $! > ~/pid; wait"))
	s := home.Serve(b, c.Dir, "--no-sandbox", "--allow", "Bash")
	newStopVariant := func(prompt string, waitUntilRunning func()) func() time.Duration {
		return func() time.Duration {
			s.Send(prompt)
			waitUntilRunning()
			time.Sleep(nextMessageDelay)
			return measureDuration(func() {
				s.Cancel()
				harness.WaitForEvent[events.Done](s)
			})
		}
	}
	medians := measureInterleaved(7, newStopVariant("Speak", func() {
		harness.WaitForEvent[events.TextDelta](s)
	}), newStopVariant("Run", func() {
		harness.WaitForPIDs(b, home.Dir, "pid", 1)
		harness.Must(b, os.Remove(home.Dir+"/pid"))
	}))
	reportRatio(c.Name+": Stop to Done while streaming, vs a fresh CLI", medians[0], baseline, 0.25)
	reportRatio(c.Name+": Stop to Done in a command, vs a fresh CLI", medians[1], baseline, 0.25)
}
