// Package window drives the real window: the production binary under its own Xvfb. It reads the page through WebKit's
// inspector, and sends real input events with xdotool.
package window

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"sidenote/test/harness"
)

const timeout = 30 * time.Second

// Window is one running instance of the program. Its methods fail the test instead of returning errors.
type Window struct {
	// StartTime is when the process was launched.
	StartTime time.Time

	t          testing.TB
	cmd        *exec.Cmd
	exited     chan struct{}
	displayEnv []string // the environment for X clients of its Xvfb
	id         string   // the X window id
	page       *inspector
}

// Start runs build/bin/sidenote with args, and waits until its page has rendered. To restart, call Quit or Kill, and
// then Start with the same home.
func Start(t testing.TB, home harness.Home, args ...string) *Window {
	t.Helper()
	return StartProgram(t, harness.RepoPath("build", "bin", "sidenote"), home, args...)
}

// StartProgram is like Start, for another Wails program such as a baseline. Its page must call
// performance.mark("usable") once it has rendered.
func StartProgram(t testing.TB, executable string, home harness.Home, args ...string) *Window {
	t.Helper()
	w := &Window{
		t: t, exited: make(chan struct{}),
		displayEnv: []string{"DISPLAY=" + startDisplay(t), "LANG=C.UTF-8", "NO_AT_BRIDGE=1"},
	}
	address := findFreeAddress(t)
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	harness.Must(w.t, err)
	defer output.Close()

	w.cmd = exec.Command(executable, args...)
	w.cmd.Dir = home.Dir
	w.cmd.Env = slices.Concat(home.Env, w.displayEnv, []string{"WEBKIT_INSPECTOR_HTTP_SERVER=" + address})
	w.cmd.Stdout, w.cmd.Stderr = output, output
	w.cmd.SysProcAttr = newDeathSignalAttr()
	w.StartTime = time.Now()
	if err := w.cmd.Start(); err != nil {
		t.Fatalf("%v; run `make build` first", err)
	}
	go func() {
		w.cmd.Wait() //nolint:errcheck // Quit reads the exit code
		close(w.exited)
	}()
	t.Cleanup(func() { w.cleanUp(output.Name()) })

	w.waitUntil("the page answers", func() (err error) {
		w.page, err = connectInspector(address)
		return err
	})
	w.WaitFor(`performance.getEntriesByName("usable").length`)
	// There is no window manager to give the window the keyboard focus.
	w.id, _, _ = strings.Cut(w.runXdotool("search", "--sync", "--onlyvisible", "--pid", fmt.Sprint(w.PID())), "\n")
	w.runXdotool("windowfocus", "--sync", w.id)
	w.WaitFor(`document.hasFocus()`)
	return w
}

func startDisplay(t testing.TB) string {
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1440x960x24", "-nolisten", "tcp", "-noreset")
	return ":" + startAndReadLine(t, xvfb)
}

// startAndReadLine starts cmd, which is terminated in the test's cleanup, and returns the first line of its stdout.
func startAndReadLine(t testing.TB, cmd *exec.Cmd) string {
	cmd.SysProcAttr = newDeathSignalAttr()
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if cmd.Process.Signal(syscall.SIGTERM) == nil {
			cmd.Wait() //nolint:errcheck // it reports the SIGTERM
		}
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("%s did not start: %v", cmd, err)
	}
	return strings.TrimSpace(line)
}

// findFreeAddress returns a free loopback address below the ephemeral port range, where the system could assign the
// port to another process before the window binds it.
func findFreeAddress(t testing.TB) string {
	for attempt := 1; ; attempt++ {
		listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", 20000+rand.IntN(10000)))
		if err == nil {
			defer listener.Close()
			return listener.Addr().String()
		}
		if attempt == 20 {
			t.Fatal(err)
		}
	}
}

// PID returns the program's process id.
func (w *Window) PID() int { return w.cmd.Process.Pid }

// Quit sends SIGTERM, as logging out does, and waits for a clean exit.
func (w *Window) Quit() {
	w.t.Helper()
	w.stopWithSignal(syscall.SIGTERM)
	if !w.cmd.ProcessState.Success() {
		w.t.Errorf("the program ended with %s", w.cmd.ProcessState)
	}
}

// Kill sends SIGKILL, so that the program cannot save.
func (w *Window) Kill() {
	w.t.Helper()
	w.stopWithSignal(syscall.SIGKILL)
}

func (w *Window) stopWithSignal(signal syscall.Signal) {
	w.t.Helper()
	harness.Must(w.t, w.cmd.Process.Signal(signal))
	select {
	case <-w.exited:
	case <-time.After(timeout):
		w.t.Errorf("the program outlived %s", signal)
		harness.Must(w.t, w.cmd.Process.Kill())
		<-w.exited
	}
}

func (w *Window) isRunning() bool {
	select {
	case <-w.exited:
		return false
	default:
		return true
	}
}

func (w *Window) cleanUp(output string) {
	if w.page != nil {
		defer w.page.conn.Close()
	}
	if w.isRunning() {
		if w.t.Failed() && w.id != "" {
			w.t.Log("the window as the test left it: ", w.SaveScreenshot("failed-"+filepath.Base(w.t.Name())))
		}
		w.Quit()
	}
	if w.t.Failed() {
		w.t.Logf("the program printed:\n%s", harness.ReadFile(w.t, "", output))
	}
}

// SaveScreenshot saves the window as build/bin/screenshots/name.png and returns that path.
func (w *Window) SaveScreenshot(name string) string {
	w.t.Helper()
	path := harness.RepoPath("build", "bin", "screenshots", name+".png")
	harness.Must(w.t, os.MkdirAll(filepath.Dir(path), 0o755))
	if !w.t.Failed() {
		w.WaitForIdle()
	}
	x, y, width, height := w.GetGeometry()
	w.runOnDisplay("import", "-silent", "-window", "root", "-crop", fmt.Sprintf("%dx%d+%d+%d", width, height, x, y),
		"+repage", path)
	return path
}

// waitUntil retries attempt until it succeeds. On a timeout or the program's exit it fails the test with the last
// error.
func (w *Window) waitUntil(description string, attempt func() error) {
	w.t.Helper()
	for deadline := time.Now().Add(timeout); ; time.Sleep(20 * time.Millisecond) {
		err := attempt()
		if err == nil {
			return
		}
		if !w.isRunning() || time.Now().After(deadline) {
			w.t.Fatalf("timed out waiting until %s: %v", description, err)
		}
	}
}

func (w *Window) runOnDisplay(executable string, args ...string) string {
	w.t.Helper()
	cmd := exec.Command(executable, args...)
	cmd.Env = w.displayEnv
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out))
}
