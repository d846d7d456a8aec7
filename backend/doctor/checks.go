package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"sidenote/backend/chat"
	"sidenote/backend/claudecli"
	"sidenote/backend/diagnostics"
	"sidenote/backend/events"
	"sidenote/backend/sandbox"
	"sidenote/backend/settings"
)

var (
	errNoCLI   = inconclusiveError{errors.New("not checked; correct the CLI's path first")}
	errNoVault = inconclusiveError{errors.New("not checked; correct the vault first")}
)

func (inputs Inputs) listCLIChecks() []checkSpec {
	withInstall := func(check func(context.Context, claudecli.Installation) (string, error)) checkFunc {
		return func(ctx context.Context) (string, error) {
			install, err := inputs.Dependencies.FindCLI(ctx)
			if err != nil {
				return "", errNoCLI
			}
			return check(ctx, install)
		}
	}
	return []checkSpec{
		{"cli path", claudecli.ProbeTimeout, inputs.checkCLIPath},
		{"cli version", claudecli.ProbeTimeout, withInstall(checkVersion)},
		{"sign-in", claudecli.ProbeTimeout, withInstall(checkSignIn)},
	}
}

func (inputs Inputs) checkCLIPath(ctx context.Context) (string, error) {
	install, err := inputs.Dependencies.FindCLI(ctx)
	return install.Path, err
}

func checkVersion(ctx context.Context, install claudecli.Installation) (string, error) {
	version, err := install.ReadVersion(ctx)
	switch {
	case err != nil:
		return "", fmt.Errorf("%w; install Claude Code again, or give its path in Settings or in %s",
			err, claudecli.BinVariable)
	case claudecli.IsVersionUnsupported(version):
		return "", fmt.Errorf("%s is older than %s, which Sidenote needs; run `claude update`",
			version, claudecli.MinVersion)
	}
	return version, nil
}

func checkSignIn(ctx context.Context, install claudecli.Installation) (string, error) {
	status, err := install.ReadAuthStatus(ctx)
	switch {
	case err != nil:
		return "", fmt.Errorf("%w; run `claude doctor`", err)
	case !status.LoggedIn:
		return "", errors.New("signed out; run `claude auth login`")
	}
	return "signed in by " + status.Method, nil
}

func checkDataDirectory(context.Context) (string, error) {
	directory, err := settings.EnsureDataDir()
	if err == nil {
		err = verifyWritable(directory)
	}
	if err != nil {
		return "", fmt.Errorf("%w; make it writable, free some space, or set SIDENOTE_HOME to another folder", err)
	}
	if _, err := settings.Load(); err != nil {
		return "", err
	}
	logPath, err := diagnostics.LogPath()
	return fmt.Sprintf("%s; the diagnostic log is %s", directory, logPath), err
}

func verifyWritable(directory string) error {
	file, err := os.CreateTemp(directory, "doctor")
	if err != nil {
		return err
	}
	_, err = file.WriteString("test")
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

func (inputs Inputs) checkVault(ctx context.Context) (string, error) {
	if inputs.VaultErr != nil {
		return "", fmt.Errorf("%w; name a folder of notes with --vault", inputs.VaultErr)
	}
	fileErrors, err := inputs.Vault.ListProblems(ctx) // waits for the index
	if err != nil {
		return "", fmt.Errorf("%w; check that %s is there and can be read", err, inputs.Vault.Root())
	}
	detail := fmt.Sprintf("%s, notes: %d", inputs.Vault.Root(), inputs.Vault.Status().Notes)
	if len(fileErrors) > 0 {
		detail += fmt.Sprintf(", not read cleanly: %d, such as %s", len(fileErrors), fileErrors[0].Path)
	}
	return detail, nil
}

func (inputs Inputs) checkWatcher(ctx context.Context) (string, error) {
	if _, err := inputs.checkVault(ctx); err != nil {
		return "", errNoVault
	}
	if inputs.Vault.Status().Polling {
		return "polling, so other programs' changes show a little later; " +
			"on Linux, raise fs.inotify.max_user_watches", nil
	}
	return "the system reports changes", nil
}

func (inputs Inputs) checkSandbox(ctx context.Context) (string, error) {
	const consequence = "each command asks, and a vault with private paths has no shell"
	install, _ := inputs.Dependencies.FindCLI(ctx) // it has the environment even if the CLI is missing
	err := sandbox.Check(ctx, install.Env)
	if errors.Is(err, errors.ErrUnsupported) {
		return "this system has none, so " + consequence, nil
	} else if err != nil {
		return "", fmt.Errorf("%w; until then %s", err, consequence)
	}
	program, err := sandbox.FindProgram(install.Env)
	return program + " passed its self-test", err
}

func (inputs Inputs) newModelCheck(name string) checkSpec {
	model, err := chat.ParseModel(name)
	if err != nil {
		return checkSpec{name, time.Minute, func(context.Context) (string, error) {
			return "", fmt.Errorf("%w; correct it in Settings", err)
		}}
	}
	return checkSpec{model.String(), model.Recipe.ProbeTimeout, func(ctx context.Context) (string, error) {
		return inputs.probeModel(ctx, model)
	}}
}

func (inputs Inputs) probeModel(ctx context.Context, model chat.Model) (string, error) {
	start := time.Now()
	_, init, err := chat.Complete(ctx, inputs.Dependencies, chat.Options{Model: model}, "Reply with the word OK.")
	if turnErr, ok := errors.AsType[*events.Error](err); ok {
		return "", fmt.Errorf("%w%s", err, suggestRemedy(turnErr))
	}
	return fmt.Sprintf("answered in %.1f s, paid by %s", time.Since(start).Seconds(), init.Auth), err
}

// suggestRemedy returns a line to append to the message of err, or "" if that already has a remedy.
func suggestRemedy(err *events.Error) string {
	switch {
	case slices.Contains([]events.Code{events.CLINotFound, events.SpawnFailed, events.SignedOut}, err.Code):
		return ""
	case err.Code == events.RateLimited:
		return "\nWait for the limit to reset, or choose another model."
	case err.Code != events.APIError:
		return "\nRun `claude doctor`, then `claude update`."
	case err.Status == 0:
		return "\nCheck your network and your proxy."
	case err.Status >= 500:
		return "\nThe API is overloaded or down; try again later."
	default:
		return "\nCheck the model's name, and that your account can use it."
	}
}
