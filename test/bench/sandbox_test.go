package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"sidenote/backend/events"
	"sidenote/test/harness"
)

// BenchmarkSandbox times `true` from the tool's input to its result, through `serve`.
func BenchmarkSandbox(b *testing.B) {
	model := harness.NewModel(b)
	model.On("Run", harness.CallTool("Bash", "command", "true"))
	for _, count := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			c := CreateCorpus(b, count)
			home := harness.NewHome(b, model.URL)
			medians := measureInterleaved(21, newCommandVariant(b, home, c.Dir, "--mode", "auto"),
				newCommandVariant(b, home, c.Dir, "--no-sandbox", "--allow", "Bash"))
			reportRatio(c.Name+": a sandboxed true, vs an unsandboxed one", medians[0], medians[1], 2)
		})
	}
	b.Run("private", func(b *testing.B) { benchmarkPrivateMounts(b, model) })
}

// newCommandVariant starts `serve` with flags, and runs its first command, which waits for the history.
func newCommandVariant(b *testing.B, home harness.Home, dir string, flags ...string) func() time.Duration {
	server := home.Serve(b, dir, flags...)
	timeCommand := func() time.Duration {
		time.Sleep(nextMessageDelay)
		server.Send("Run")
		harness.WaitForEvent[events.ToolInput](server)
		defer server.FinishTurn(events.Deny)
		return measureDuration(func() {
			if done := harness.WaitForEvent[events.ToolDone](server); done.Status != events.ToolOK {
				b.Fatal(done.Output)
			}
		})
	}
	timeCommand()
	return timeCommand
}

// benchmarkPrivateMounts compares the time that the sandbox adds to a command with the time that bubblewrap adds.
// Half of the private paths are directories.
func benchmarkPrivateMounts(b *testing.B, model *harness.Model) {
	notes := generateNotes(1000)
	var privatePaths []string
	for i := range 50 {
		notes[fmt.Sprintf("Journal %d/Day.md", i)] = "text"
		notes[fmt.Sprintf("Work/Secret %d.md", i)] = "text"
		privatePaths = append(privatePaths, fmt.Sprint("Journal ", i), fmt.Sprintf("Work/Secret %d.md", i))
	}
	dir := CreateCachedDir(b, "sandbox", notes)
	home := harness.NewHome(b, model.URL)
	home.MustRun(b, dir, append([]string{"private", "add"}, privatePaths...)...)
	args := []string{
		"--unshare-all", "--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev",
		"--ro-bind", "/usr", "/usr", "--ro-bind", "/etc", "/etc", "--symlink", "usr/lib", "/lib",
		"--symlink", "usr/lib64", "/lib64", "--bind", dir, dir, "--bind", dir + "/Work", dir + "/Work",
	}
	for pair := range slices.Chunk(privatePaths, 2) {
		directory := filepath.Join(dir, pair[0])
		args = append(args, "--tmpfs", directory, "--remount-ro", directory,
			"--ro-bind", os.DevNull, filepath.Join(dir, pair[1]))
	}
	newProgramVariant := func(name string, args ...string) func() time.Duration {
		return func() time.Duration {
			time.Sleep(nextMessageDelay)
			return measureDuration(func() { harness.Must(b, exec.Command(name, args...).Run()) })
		}
	}
	medians := measureInterleaved(31, newCommandVariant(b, home, dir, "--mode", "auto"),
		newCommandVariant(b, harness.NewHome(b, model.URL), dir, "--no-sandbox", "--allow", "Bash"),
		newProgramVariant("bwrap", append(args, "/usr/bin/true")...), newProgramVariant("/usr/bin/true"))
	reportRatio("100 private paths: the sandbox's cost, vs bare bubblewrap's",
		medians[0]-medians[1], medians[2]-medians[3], 1.3)
}
