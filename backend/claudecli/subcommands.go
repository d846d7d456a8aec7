package claudecli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"sidenote/backend/process"
)

// MinVersion is the earliest version of the CLI that is known to honour every guard that this package sets.
const MinVersion = "2.1.361"

// IsVersionUnsupported reports whether version is known, and earlier than MinVersion.
func IsVersionUnsupported(version string) bool {
	return version != "" && compareVersions(version, MinVersion) < 0
}

func compareVersions(a, b string) int { return slices.Compare(parseVersion(a), parseVersion(b)) }

func parseVersion(version string) (components []int) {
	for digits := range strings.FieldsFuncSeq(version, func(r rune) bool { return r < '0' || r > '9' }) {
		component, _ := strconv.Atoi(digits) // an overflow gives the largest int
		components = append(components, component)
	}
	return components
}

// ReadVersion runs the CLI to read its version.
func (in Installation) ReadVersion(ctx context.Context) (string, error) {
	output, err := in.runSubcommand(ctx, "--version")
	if err != nil {
		return "", err
	}
	version, product, _ := strings.Cut(strings.TrimSpace(string(output)), " ")
	if product != "(Claude Code)" {
		return "", fmt.Errorf("%s is not Claude Code: its --version printed %.80q", in.Path, output)
	}
	return version, nil
}

// AuthStatus is the CLI's sign-in state. It shows that a credential exists, not that it is valid.
type AuthStatus struct {
	LoggedIn bool   `json:"loggedIn"`
	Method   string `json:"authMethod"`
}

// ReadAuthStatus runs `claude auth status`.
func (in Installation) ReadAuthStatus(ctx context.Context) (AuthStatus, error) {
	output, err := in.runSubcommand(ctx, "auth", "status")
	if err != nil {
		return AuthStatus{}, err
	}
	var status AuthStatus
	if err := json.Unmarshal(output, &status); err != nil {
		return status, fmt.Errorf("`claude auth status` printed %.80q: %w", output, err)
	}
	return status, nil
}

// NewSignInCommand returns the command that signs the user in, on a terminal. directory must be empty.
func (in Installation) NewSignInCommand(directory string) *exec.Cmd {
	return in.newCommand(directory, "auth", "login")
}

// runSubcommand returns the CLI's standard output. It runs in an empty directory, since the CLI applies the settings
// of its working directory.
func (in Installation) runSubcommand(ctx context.Context, args ...string) ([]byte, error) {
	directory, err := os.MkdirTemp("", "sidenote-")
	if err != nil {
		return nil, err
	}
	defer removeTempDirectory(directory)
	output, _, err := process.RunForOutput(ctx, in.newCommand(directory, args...))
	return output, err
}

func (in Installation) newCommand(directory string, args ...string) *exec.Cmd {
	cmd := exec.Command(in.Path, args...)
	cmd.Env = in.Env
	cmd.Dir = directory
	return cmd
}
