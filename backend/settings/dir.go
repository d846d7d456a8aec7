// Package settings locates Sidenote's data directory, and stores the user's preferences and each vault's identity
// there. Sidenote's data is never stored inside a vault.
package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"sidenote/backend/fsretry"
)

// EnsureDataDir creates the data directory if it is missing, and returns its path.
func EnsureDataDir() (string, error) {
	dir, err := ResolveDataDir()
	if err != nil {
		return "", err
	}
	return dir, createPrivateDirectory(dir)
}

// EnsureVaultDataDir returns the data directory of the vault at path vault. See Identify.
func EnsureVaultDataDir(vault string) (string, error) {
	identity, err := Identify(vault)
	if err != nil {
		return "", err
	}
	return identity.DataDir, nil
}

// ResolveDataDir returns the path of the data directory without creating it. SIDENOTE_HOME overrides it.
func ResolveDataDir() (string, error) {
	if dir := os.Getenv("SIDENOTE_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	base, err := getPlatformDataDir()
	if err != nil {
		return "", fmt.Errorf("cannot locate Sidenote's data directory (%w); set SIDENOTE_HOME", err)
	}
	return filepath.Join(base, "sidenote"), nil
}

func getPlatformDataDir() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%: a database must not roam
	case "darwin":
		return os.UserConfigDir()
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

func createPrivateDirectory(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("cannot create Sidenote's data directory: %w", err)
	}
	return nil
}

// isWithin reports whether path, which need not exist, is root or a descendant of it.
// It compares file identities, not names, so symlinks and letter case do not affect the result.
func isWithin(path, root string) bool {
	rootInfo, err := os.Stat(root)
	if err != nil {
		return false
	}
	for ; ; path = filepath.Dir(path) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
		}
		if info, err := os.Stat(path); err == nil && os.SameFile(info, rootInfo) {
			return true
		}
		if path == filepath.Dir(path) {
			return false
		}
	}
}

// WriteFile atomically replaces a small file in the data directory. Only its owner can read it.
func WriteFile(path string, data []byte) error {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer root.Close()
	temp, err := os.CreateTemp(root.Name(), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	err = errors.Join(err, temp.Sync(), temp.Close())
	if err == nil {
		err = fsretry.RetryOnSharingViolation(func() error {
			return root.Rename(filepath.Base(temp.Name()), filepath.Base(path))
		})
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	return nil
}

// readFile reads a file that WriteFile may be replacing. On Windows that works only when both go through an os.Root.
func readFile(path string) ([]byte, error) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil { // settings.json may be a symlink
		path = resolved
	}
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(filepath.Base(path))
}
