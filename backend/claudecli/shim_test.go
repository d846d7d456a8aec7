package claudecli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sidenote/backend/process"
	"sidenote/test/harness"
)

func TestResolveShim(t *testing.T) {
	const program = "node_modules/@anthropic-ai/claude-code/bin/claude.exe"
	formatInvocation := func(base, target string) string {
		return `"` + base + strings.ReplaceAll(target, "/", `\`) + "\"   %*\r\n"
	}
	absoluteProgram := filepath.Join(harness.CreateDir(t, map[string]string{program: ""}), program)
	files := map[string]string{
		"npm/claude.cmd":      "@ECHO off\r\nSETLOCAL\r\nCALL :find_dp0\r\n" + formatInvocation(`%dp0%\`, program),
		"pnpm/claude.cmd":     "@SETLOCAL\r\n@" + formatInvocation(`%~dp0\`, "global/5/"+program),
		"drive/claude.cmd":    `@"` + absoluteProgram + "\" %*\r\n",
		"Yarn/bin/claude.cmd": "@" + formatInvocation(`%~dp0\`, "../Data/node_modules/.bin/claude.cmd"),

		"Yarn/Data/node_modules/.bin/claude.cmd": "@" + formatInvocation(`%~dp0\`, "../../"+program),

		"Volta/bin/claude.cmd":         "@echo off\nvolta run %~n0 %*\n",
		"node/claude.cmd":              `"%_prog%"  ` + formatInvocation(`%dp0%\`, program),
		"removed/claude.cmd":           formatInvocation(`%dp0%\`, program),
		"loop/node_modules/claude.cmd": formatInvocation(`%dp0%\`, "../node_modules/claude.cmd"),
	}
	expectedTargets := map[string]string{
		"npm/claude.CMD":       "npm/" + program,
		"npm/claude.ps1":       "npm/" + program,
		"pnpm/claude.cmd":      "pnpm/global/5/" + program,
		"Yarn/bin/claude.cmd":  "Yarn/Data/" + program,
		"Volta/bin/claude.cmd": "Volta/tools/image/packages/@anthropic-ai/claude-code/" + program,
		"bun/claude.exe":       "bun/claude.exe",
	}
	for _, target := range expectedTargets {
		files[target] = ""
	}
	directory := harness.CreateDir(t, files)
	for shim, target := range expectedTargets {
		if actual := resolveShim(filepath.Join(directory, shim)); actual != filepath.Join(directory, target) {
			t.Errorf("%s resolves to %q", shim, actual)
		}
	}
	if actual := resolveShim(filepath.Join(directory, "drive/claude.cmd")); actual != absoluteProgram {
		t.Errorf("an absolute path resolves to %q", actual)
	}
	for _, script := range []string{"node/claude.cmd", "removed/claude.cmd", "loop/node_modules/claude.cmd"} {
		path := filepath.Join(directory, script)
		if err := os.Chmod(path, 0o755); err != nil {
			t.Fatal(err)
		}
		install, err := Locator{Env: process.Env{BinVariable + "=" + path}}.FindCLI(t.Context())
		if err == nil || !strings.Contains(err.Error(), "claude.exe") {
			t.Errorf("%s gave %+v, %v", script, install, err)
		}
	}
}
