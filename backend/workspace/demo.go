package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"sidenote/backend/claudecli"
	"sidenote/backend/process"
)

const signInCheckTimeout = 10 * time.Second

// IsCLISignedIn reports whether this process's environment has a CLI that is signed in.
func IsCLISignedIn(ctx context.Context) bool {
	install, err := claudecli.Locator{Env: os.Environ()}.FindCLI(ctx)
	if err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, signInCheckTimeout)
	defer cancel()
	auth, err := install.ReadAuthStatus(ctx)
	return err == nil && auth.LoggedIn
}

// PrepareDemoEnvironment returns an Options.Env in which the CLI at cliPath uses the scripted API at apiURL.
// An empty cliPath selects the user's CLI. Its home is homeDirectory, so it sees no login, key, setting or hook
// of the user's.
func PrepareDemoEnvironment(ctx context.Context, cliPath, homeDirectory, apiURL string) (process.Env, error) {
	install := claudecli.Installation{Path: cliPath, Env: os.Environ()}
	if cliPath == "" {
		var err error
		install, err = claudecli.Locator{Env: os.Environ()}.FindCLI(ctx)
		if err != nil {
			return nil, err
		}
	}
	// Plain chat removes the API's address from the CLI's environment, so the CLI reads it from this file.
	config := fmt.Sprintf(`{"env": {"ANTHROPIC_BASE_URL": %q, "CLAUDE_CODE_OAUTH_TOKEN": "scripted"}}`, apiURL)
	if err := os.WriteFile(filepath.Join(homeDirectory, ".claude.json"), []byte(config), 0o600); err != nil {
		return nil, err
	}
	env := process.Env{
		claudecli.BinVariable + "=" + install.Path,
		"ANTHROPIC_BASE_URL=" + apiURL,
		"ANTHROPIC_API_KEY=scripted",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"DISABLE_AUTOUPDATER=1",
		"PATH=" + install.Env.Get("PATH"),
		"SYSTEMROOT=" + install.Env.Get("SYSTEMROOT"),
	}
	for _, name := range []string{"HOME", "USERPROFILE", "TMPDIR", "TEMP", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"} {
		env = append(env, name+"="+homeDirectory)
	}
	return env, nil
}
