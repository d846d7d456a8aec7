package harness

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// CreateDir creates a temporary directory that contains files, keyed by slash-separated path.
func CreateDir(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		WriteFile(t, dir, name, text)
	}
	return dir
}

// WriteFile writes text to the file name under dir, creating its parent directories.
func WriteFile(t testing.TB, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// ReadFile returns the content of the file name under dir.
func ReadFile(t testing.TB, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// WriteScript writes a shell script with body, and returns its path. On Windows it skips the test.
func WriteScript(t testing.TB, body string) string {
	t.Helper()
	RequireUnix(t)
	path := filepath.Join(t.TempDir(), "script")
	// A child forked while the file is open for writing would cause ETXTBSY.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

// FileExists reports whether name exists under dir.
func FileExists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}
