package diagnostics

import (
	"bytes"
	"fmt"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// readLogFiles returns the rotated file followed by the current one, and checks that neither exceeds maxSize.
func readLogFiles(t rapid.TB, path string, maxSize int) string {
	t.Helper()
	var content strings.Builder
	for _, name := range []string{path + ".1", path} {
		data, err := os.ReadFile(name)
		if err != nil && !os.IsNotExist(err) || len(data) > maxSize {
			t.Fatalf("%s has %d bytes, maximum %d; error = %v", name, len(data), maxSize, err)
		}
		content.Write(data)
	}
	return content.String()
}

func TestRotationCapsTheSizeAndKeepsTheNewestRecords(t *testing.T) {
	const maxSize = 2 * maxRecordSize
	rapid.Check(t, func(r *rapid.T) {
		path := filepath.Join(t.TempDir(), logName)
		writer := &rotatingWriter{resolvePath: func() (string, error) { return path, nil }, maxSize: maxSize}
		var written []byte
		for i, size := range rapid.SliceOfN(rapid.IntRange(0, 3*maxRecordSize), 1, 20).Draw(r, "sizes") {
			record := fmt.Appendf(nil, "%d %s\n", i, bytes.Repeat([]byte("x"), size))
			if count, err := writer.Write(record); err != nil || count != len(record) {
				r.Fatalf("Write = %d, %v", count, err)
			}
			written = append(written, truncateRecord(record)...)
		}
		retained := readLogFiles(r, path, maxSize)
		endsWithWholeRecords := strings.HasSuffix("\n"+string(written), "\n"+retained)
		if !endsWithWholeRecords || len(retained) < min(len(written), maxSize) {
			r.Fatalf("retained %d of %d bytes; whole records: %t", len(retained), len(written), endsWithWholeRecords)
		}
	})
}

// The records fill between one and two files, so one rotation occurs and none may be lost.
func TestConcurrentProcessesLoseNoRecord(t *testing.T) {
	const (
		processCount = 4
		recordCount  = 120
	)
	padding := strings.Repeat("x", 3000)
	if os.Getenv("DIAGNOSTICS_TEST_CHILD") != "" {
		SetDefaultLogger()
		for range recordCount {
			slog.Info("record", "padding", padding)
		}
		return
	}
	dataDir := t.TempDir()
	var children []*exec.Cmd
	for range processCount {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = []string{"DIAGNOSTICS_TEST_CHILD=1", "SIDENOTE_HOME=" + dataDir}
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		children = append(children, child)
	}
	for _, child := range children {
		if err := child.Wait(); err != nil {
			t.Fatal(err)
		}
	}
	content := readLogFiles(t, filepath.Join(dataDir, logName), maxFileSize)
	for _, child := range children {
		actual := strings.Count(content, fmt.Sprintf(" msg=record pid=%d padding=%s\n", child.Process.Pid, padding))
		if actual != recordCount {
			t.Errorf("process %d has %d records, expected %d", child.Process.Pid, actual, recordCount)
		}
	}
}

func TestLoggerCreatesNothingUntilARecordAndNeverTheDirectory(t *testing.T) {
	previous := slog.Default()
	t.Cleanup(func() { slog.SetDefault(previous) })
	dataDir := t.TempDir()
	t.Setenv("SIDENOTE_HOME", dataDir)
	SetDefaultLogger()
	slog.Debug("below the level")
	log.Print("package log is not captured")
	t.Setenv("SIDENOTE_HOME", filepath.Join(dataDir, "missing"))
	slog.Error("dropped")
	if entries, err := os.ReadDir(dataDir); err != nil || len(entries) > 0 {
		t.Errorf("ReadDir = %v, %v; expected no entries", entries, err)
	}
}

func TestRedactErrorKeepsOnlyTheCodeAndTheSystemError(t *testing.T) {
	_, err := os.Open(filepath.Join(t.TempDir(), "secret"))
	actual := RedactError(fmt.Errorf("secret: %w", err)).String()
	if !strings.HasPrefix(actual, "err=[code=not_found op=open errno=") || strings.Contains(actual, "secret") {
		t.Errorf("RedactError = %s", actual)
	}
}
