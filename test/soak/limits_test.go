//go:build soak && linux

package soak

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sidenote/backend/events"
	"sidenote/test/harness"
)

// The resource limits of each command. Memory is Sidenote's own, without the CLI's.
const (
	maxMemoryMiB   = 1536 // MiB
	commandTimeout = 2 * time.Minute
)

// A limitFixture runs one command at an input limit.
type limitFixture struct {
	*summaryRow
	t     *testing.T
	model *harness.Model
	home  harness.Home
	vault string
}

// runCommand returns the command's combined output. It kills the command if it exceeds maxMemoryMiB or commandTimeout.
func (f *limitFixture) runCommand(stdin string, args ...string) string {
	var out bytes.Buffer
	cmd := f.home.Command(f.t, append(args, "--vault", f.vault)...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &out
	cmd.Stderr = &out
	harness.Must(f.t, cmd.Start())
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // a refusal exits 1, and the caller checks the output
		close(exited)
	}()
	for start, peak := time.Now(), 0; ; {
		select {
		case <-exited:
			f.addRemarkf("%d MiB in %.1f s", peak, time.Since(start).Seconds())
			return out.String()
		case <-time.After(2 * time.Millisecond):
		}
		peak = max(peak, readStatusMiB(cmd.Process.Pid, "VmHWM"))
		if peak > maxMemoryMiB || time.Since(start) > commandTimeout {
			harness.Must(f.t, cmd.Process.Kill())
			f.t.Fatalf("stopped at %d MiB after %s", peak, time.Since(start))
		}
	}
}

func (f *limitFixture) sendToServe(command map[string]any) string {
	line, err := json.Marshal(command)
	harness.Must(f.t, err)
	return f.runCommand(string(line)+"\n", "serve")
}

const completedMarker = `"reason":"completed"`

// Each limit is tested at size and at size+1.
var limits = []struct {
	name                               string
	size                               int
	expectedAtLimit, expectedOverLimit string // substrings of the output
	runAtSize                          func(f *limitFixture, size int) string
}{
	{"prompt", 2 << 20, completedMarker, "limit of 2 MiB", func(f *limitFixture, size int) string {
		return f.runCommand(strings.Repeat("a long prompt ", size)[:size], "run", "--json")
	}},
	{"image", 20 << 20, completedMarker, "limit of 20 MiB", func(f *limitFixture, size int) string {
		var file bytes.Buffer
		harness.Must(f.t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 64, 64))))
		data := append(file.Bytes(), make([]byte, size-file.Len())...)
		return f.sendToServe(map[string]any{
			"type": "Send", "text": "Look",
			"context": []events.Context{{Kind: events.ContextImage, Path: "a.png", Data: data}},
		})
	}},
	{"line to serve", 32 << 20, completedMarker, "limit of 32 MiB", func(f *limitFixture, size int) string {
		const line = `{"type":"Send","text":"Hello"}` + "\n"
		return f.runCommand(strings.Repeat(" ", size-len(line))+line, "serve")
	}},
	{"line from the CLI", 256 << 20, completedMarker, "limit of 256 MiB", func(f *limitFixture, size int) string {
		// The real CLI cannot be made to print so long a line, so a script prints one first.
		const format = `printf '{"type":"x","x":"'; head -c %d /dev/zero | tr '\0' x; echo '"}'; exec '%s' "$@"`
		script := fmt.Sprintf(format, size-len(`{"type":"x","x":""}`), harness.ClaudePath())
		f.home = f.home.WithEnv("SIDENOTE_CLAUDE_BIN=" + harness.WriteScript(f.t, script))
		return f.runCommand("Hello", "run", "--json")
	}},
	{"note", 20 << 20, `"status":"ok"`, "limit of 20 MiB", func(f *limitFixture, size int) string {
		harness.WriteFile(f.t, f.vault, "Long.md",
			strings.Repeat("A line with a [[link]] and a #tag.\n", size/30)[:size-len("\n\nend\n")]+"\n")
		f.model.On("Add", harness.CallTool("mcp__vault__append_to_note", "path", "Long.md", "text", "end"))
		return f.runCommand("Add", "run", "--json", "--mode", "edit")
	}},
	{
		"attachment that undo keeps", 16 << 20, `"undoable":true`, `"undoable":false`,
		func(f *limitFixture, size int) string {
			harness.WriteFile(f.t, f.vault, "Film.mp4", strings.Repeat("x", size))
			f.model.On("Tidy", harness.CallTool("Bash", "command", "rm Film.mp4"))
			return f.runCommand("Tidy", "run", "--json", "--allow", "Bash")
		},
	},
	{"query", 2000, `"total":1`, "limit of 2000 bytes", func(f *limitFixture, size int) string {
		harness.WriteFile(f.t, f.vault, "Note.md", strings.Repeat("a", 1<<20))
		return f.runCommand("", "search", "--json", strings.Repeat("a", size))
	}},
	{"files in a vault", 500_000, `"total":500000`, "limit of 500000 files", func(f *limitFixture, size int) string {
		mountTmpfs(f.t, f.vault, "nr_inodes=1m,size=4g")
		for n := range size {
			harness.WriteFile(f.t, f.vault, fmt.Sprintf("%d/%d.md", n/1000, n), "A note.")
		}
		return f.runCommand("", "search", "--json", "note")
	}},
	{"home as a vault", 0, `"total":0`, "cannot be a vault", func(f *limitFixture, size int) string {
		notes := filepath.Join(f.home.Dir, "Notes")
		harness.Must(f.t, os.Mkdir(notes, 0o755))
		f.vault = []string{notes, f.home.Dir}[size]
		return f.runCommand("", "search", "--json", "note")
	}},
}

func TestLimits(t *testing.T) {
	for _, limit := range limits {
		t.Run(limit.name, func(t *testing.T) {
			r := newSummaryRow(t)
			for excess, expected := range []string{limit.expectedAtLimit, limit.expectedOverLimit} {
				model := harness.NewModel(t)
				out := limit.runAtSize(&limitFixture{r, t, model, harness.NewHome(t, model.URL), t.TempDir()},
					limit.size+excess)
				r.remarks[excess] = []string{"at it: ", "over it: "}[excess] + r.remarks[excess]
				if !strings.Contains(out, expected) {
					t.Errorf("at %d, the output lacks %s and ends:\n%s", limit.size+excess, expected,
						out[max(0, len(out)-2000):])
				}
			}
		})
	}
}
