package harness

import (
	"fmt"
	"path/filepath"
	"testing"
)

// NewChatHome is like NewHome, for plain chat, whose claude-cli recipe removes the API URL from the environment. Its
// CLI is a wrapper script that runs preamble, and then the pinned CLI signed in to apiURL. The home has no keychain.
func NewChatHome(t testing.TB, apiURL, preamble string) Home {
	home := NewHome(t, apiURL)
	wrapper := WriteScript(t, fmt.Sprintf("%s\nANTHROPIC_BASE_URL=%q CLAUDE_CODE_OAUTH_TOKEN=scripted exec %q \"$@\"",
		preamble, apiURL, ClaudePath()))
	return home.WithEnv("SIDENOTE_CLAUDE_BIN="+wrapper,
		"DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(home.Dir, "no-bus"))
}
