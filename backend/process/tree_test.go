package process_test

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/process"
	"sidenote/test/harness"
)

// startProcessTree starts a shell that ends with lastCommand. Its children ignore signals, leave its process group, and
// clear their environment.
func startProcessTree(t *testing.T, lastCommand string) (*process.Tree, []int) {
	dir := t.TempDir()
	child := harness.WriteScript(t, "trap '' TERM HUP; echo $$ >> "+dir+"/pids; exec sleep 300")
	cmd := exec.Command("bash", "-c",
		"trap '' TERM; "+child+" & (set -m; "+child+" &); env -i "+child+" & "+lastCommand)
	cmd.Dir = dir
	tree, err := process.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tree.Stop(0) })
	return tree, harness.WaitForPIDs(t, dir, "pids", 3)
}

func TestStopKillsOnlyItsOwnTree(t *testing.T) {
	tree, pids := startProcessTree(t, "wait")
	_, others := startProcessTree(t, "wait")
	tree.Stop(10 * time.Millisecond)
	if slices.ContainsFunc(pids, harness.IsAlive) || len(slices.DeleteFunc(others, harness.IsAlive)) > 0 {
		t.Error("a member survived, or a process of another tree was killed")
	}
}

func TestRootExitKillsTheTree(t *testing.T) {
	tree, pids := startProcessTree(t, `until [ "$(wc -l < pids)" -eq 3 ]; do sleep 0.01; done; exit 7`)
	if code := tree.ExitCode(); code != 7 || slices.ContainsFunc(pids, harness.IsAlive) {
		t.Errorf("exit code %d, or a member survived", code)
	}
}

func TestLoginPath(t *testing.T) {
	for body, expected := range map[string]string{
		`echo Welcome; printf 'no line end'; PATH=/from/login /bin/sh -c "$4"; echo Bye`: "/from/login",
		`[ $1 = -i ] && exec /bin/sh; PATH=/from/profile /bin/sh -c "$3"`:                "/from/profile",
		"exit 1": "",
	} {
		actual := process.ReadLoginPath(t.Context(), process.Env{"SHELL=" + harness.WriteScript(t, body)})
		if actual != expected {
			t.Errorf("%s returned %q", body, actual)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	actual := process.ReadLoginPath(ctx, process.Env{"SHELL=" + harness.WriteScript(t, "exec /bin/sleep 300")})
	if actual != "" {
		t.Errorf("a shell that hangs returned %q", actual)
	}
}

func TestLoginPathInEachInstalledShell(t *testing.T) {
	harness.RequireUnix(t)
	const posix = "echo Welcome; export PATH=/from/login:$PATH\n"
	home := harness.CreateDir(t, map[string]string{
		".bash_profile": posix, ".zshrc": posix, ".tcshrc": "echo Welcome; setenv PATH /from/login:$PATH\n",
		".config/fish/config.fish":  "echo Welcome; set -gx PATH /from/login $PATH\n",
		".config/nushell/config.nu": "print Welcome; $env.PATH = ($env.PATH | prepend /from/login)\n",
	})
	for _, name := range []string{"bash", "zsh", "fish", "nu", "tcsh"} {
		t.Run(name, func(t *testing.T) {
			shell, err := exec.LookPath(name)
			if err != nil {
				t.Skip(err)
			}
			env := process.Env{
				"SHELL=" + shell, "HOME=" + home, "XDG_CONFIG_HOME=" + home + "/.config", "PATH=/usr/bin:/bin",
			}
			if actual := process.ReadLoginPath(t.Context(), env); !strings.HasPrefix(actual, "/from/login:") {
				t.Errorf("actual = %q", actual)
			}
		})
	}
}

func TestEnv(t *testing.T) {
	env := process.Env{"A=1", "USE_X=1", "AB=3", "A=2"}
	if rest := env.Without("A", "USE_*"); env.Get("A") != "2" || !slices.Equal(rest, process.Env{"AB=3"}) {
		t.Errorf("A is %q, and %q is left", env.Get("A"), rest)
	}
}
