package process

import (
	"bytes"
	"context"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Env is an environment in KEY=value form. If a key repeats, its last entry wins.
type Env []string

// canonicalizeKey returns key in the form in which goos compares variable names.
func canonicalizeKey(key, goos string) string {
	if goos == "windows" {
		return strings.ToUpper(key)
	}
	return key
}

// Get returns the value of key, or "".
func (e Env) Get(key string) string {
	for _, entry := range slices.Backward(e) {
		name, value, _ := strings.Cut(entry, "=")
		if canonicalizeKey(name, runtime.GOOS) == canonicalizeKey(key, runtime.GOOS) {
			return value
		}
	}
	return ""
}

// Without returns a copy of e that lacks the given keys. A key that ends in * is a prefix.
func (e Env) Without(keys ...string) Env { return e.removeKeys(runtime.GOOS, keys) }

func (e Env) removeKeys(goos string, keys []string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		name = canonicalizeKey(name, goos)
		return slices.ContainsFunc(keys, func(key string) bool {
			prefix, isPrefix := strings.CutSuffix(key, "*")
			return name == key || isPrefix && strings.HasPrefix(name, prefix)
		})
	})
}

// sortForWindows returns a copy of e in the order that Windows requires of a new process's environment.
func (e Env) sortForWindows() Env {
	getSortKey := func(entry string) string {
		name, _, _ := strings.Cut(entry, "=")
		return canonicalizeKey(name, "windows")
	}
	return slices.SortedStableFunc(slices.Values(e), func(a, b string) int {
		return strings.Compare(getSortKey(a), getSortKey(b))
	})
}

// RunForOutput runs cmd until it exits or ctx is cancelled, and returns its stdout and exit code.
func RunForOutput(ctx context.Context, cmd *exec.Cmd) (stdout []byte, exitCode int, err error) {
	var out bytes.Buffer
	cmd.Stdout = &out
	tree, err := Start(cmd)
	if err != nil {
		return nil, 0, err
	}
	select {
	case <-tree.Done():
		return out.Bytes(), tree.ExitCode(), nil
	case <-ctx.Done():
		tree.Stop(100 * time.Millisecond)
		return nil, 0, ctx.Err()
	}
}
