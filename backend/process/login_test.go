package process_test

import (
	"regexp"
	"strings"
	"testing"

	"sidenote/backend/process"
	"sidenote/test/harness"
)

var providerVariable = regexp.MustCompile(`^PROVIDER$`)

func newBashEnv(t *testing.T, files map[string]string) process.Env {
	harness.RequireUnix(t)
	return process.Env{"SHELL=/bin/bash", "HOME=" + harness.CreateDir(t, files), "PATH=/usr/bin:/bin", "OWN=process"}
}

func TestMergeLoginEnvAddsTheShellsVariables(t *testing.T) {
	env := newBashEnv(t, map[string]string{
		".bash_profile": "echo Welcome; export PROVIDER='a=b\nc' OWN=shell PATH=/from/login:$PATH; echo run >> ~/runs",
	})
	for range 2 {
		merged, err := process.MergeLoginEnv(t.Context(), env, providerVariable)
		if err != nil || merged.Get("PROVIDER") != "a=b\nc" || merged.Get("OWN") != "process" {
			t.Fatalf("MergeLoginEnv = %q, %v", merged, err)
		}
		if !strings.HasPrefix(merged.Get("PATH"), "/from/login:") ||
			len(merged.Without("SIDENOTE_*", "PWD")) != len(merged) {
			t.Errorf("MergeLoginEnv = %q", merged)
		}
	}
	if runs := harness.ReadFile(t, env.Get("HOME"), "runs"); runs != "run\n" {
		t.Errorf("the login shell's runs: %q, expected one", runs)
	}
}

func TestMergeLoginEnvFailsOnlyIfARequiredVariableIsLost(t *testing.T) {
	const exitIfInteractive = "case $- in *i*) exit;; *) return;; esac\n"
	for statement, expected := range map[string]bool{
		"export PROVIDER=1": true, "# export PROVIDER=1": false, "export OTHER=1": false,
	} {
		env := newBashEnv(t, map[string]string{".bash_profile": exitIfInteractive + statement})
		if _, err := process.MergeLoginEnv(t.Context(), env, providerVariable); (err != nil) != expected {
			t.Errorf("with %q, the error is %v", statement, err)
		}
	}
}
