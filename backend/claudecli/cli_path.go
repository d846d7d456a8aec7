package claudecli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"sidenote/backend/settings"
)

// ProbeTimeout bounds one check of the CLI, such as reading its version.
const ProbeTimeout = 30 * time.Second

// FindInstall locates the CLI, starting with the path in the user's settings. It caches the result
// for as long as that file exists and the setting is unchanged.
func (p *Provider) FindInstall(ctx context.Context) (Installation, error) {
	userSettings, err := settings.Load()
	if err != nil {
		return Installation{}, err
	}
	p.cacheMu.Lock()
	defer p.cacheMu.Unlock()
	if p.cachedInstall != nil && p.cachedSetting == userSettings.ClaudePath {
		if _, err := os.Stat(p.cachedInstall.Path); err == nil {
			return *p.cachedInstall, nil
		}
	}
	locator := p.locator
	locator.ConfiguredPath = userSettings.ClaudePath
	install, err := locator.FindCLI(ctx)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return install, err
	}
	p.cachedInstall = &install
	p.cachedSetting = userSettings.ClaudePath
	return install, nil
}

// ChooseCLI stores path in the user's settings, once the program there has identified itself as Claude Code.
// An empty path restores the automatic search. It applies to new sessions.
func (p *Provider) ChooseCLI(ctx context.Context, path string) error {
	env, _ := p.LoadEnvironment(ctx) // env holds what could be read, and verifyCLI reports the error
	if override := env.Get(BinVariable); override != "" {
		return fmt.Errorf("%s names %s, and wins over a path given here; unset it and start Sidenote again",
			BinVariable, override)
	}
	path = strings.Trim(strings.TrimSpace(path), `"'`) // file managers copy a path in quotes
	if relativePath, isInHome := strings.CutPrefix(filepath.ToSlash(path), "~/"); isInHome {
		home, _ := os.UserHomeDir() // without one the path is relative, which verifyCLI rejects
		path = filepath.Join(home, relativePath)
	}
	if path != "" {
		if err := p.verifyCLI(ctx, path); err != nil {
			return err
		}
	}
	_, err := settings.Update(func(s *settings.Settings) { s.ClaudePath = path })
	return err
}

func (p *Provider) verifyCLI(ctx context.Context, path string) error {
	if !filepath.IsAbs(path) {
		return fmt.Errorf("%s is not a full path", path)
	}
	ctx, cancel := context.WithTimeout(ctx, ProbeTimeout)
	defer cancel()
	if _, err := exec.LookPath(path); err != nil {
		return fmt.Errorf("there is no program at %s", path)
	}
	locator := p.locator
	locator.ConfiguredPath = path
	install, err := locator.FindCLI(ctx)
	if err != nil {
		return err
	}
	_, err = install.ReadVersion(ctx)
	return err
}
