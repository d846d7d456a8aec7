package harness

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// unprivilegedID is the user ID and the group ID of nobody on Linux.
const unprivilegedID = 65534

// ListTestUsers returns, by name, the IDs of the users that a test can run the program as.
// Only root can switch to another.
func ListTestUsers() map[string]int {
	if os.Getuid() != 0 {
		return map[string]int{"unprivileged": os.Getuid()}
	}
	return map[string]int{"root": 0, "unprivileged": unprivilegedID}
}

// SwitchUser returns a copy of h whose commands run as userID, one of ListTestUsers. It gives that user
// the directories of h and directories, which must be from t.TempDir, with the files that they have now.
func (h Home) SwitchUser(t testing.TB, userID int, directories ...string) Home {
	t.Helper()
	if userID == os.Getuid() {
		return h
	}
	h.userID = userID
	testDirectory := filepath.Dir(h.Dir)
	for _, variable := range h.Env {
		if _, value, _ := strings.Cut(variable, "="); filepath.Dir(value) == testDirectory {
			directories = append(directories, value)
		}
	}
	Must(t, os.Chmod(testDirectory, 0o755))
	for _, directory := range directories {
		Must(t, filepath.WalkDir(directory, func(path string, _ fs.DirEntry, err error) error {
			return errors.Join(err, os.Lchown(path, userID, userID))
		}))
	}
	if err := h.Command(t, "--version").Run(); err != nil {
		t.Skipf("user %d cannot run programs from this checkout: %v", userID, err)
	}
	return h
}
