package desktop

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"sidenote/backend/demo"
	"sidenote/backend/settings"
)

// ChooseDirectory shows the system's directory dialog. It returns "" if the user cancels.
func (s *VaultService) ChooseDirectory() (string, error) {
	return s.app.window.ChooseDirectory()
}

// OpenVault replaces the open vault with the one at directory. On an error the open vault stays. The page reloads
// afterwards, so that no write meant for one vault reaches another.
func (s *VaultService) OpenVault(directory string) error {
	next, err := s.app.openWorkspace(settings.FindRenamedVault(directory))
	if err != nil {
		return err
	}
	s.app.replaceWorkspace(next)
	return nil
}

// FindVaultCandidates returns the known vaults that directory may be, if the user must choose one before it opens.
func (s *VaultService) FindVaultCandidates(directory string) []settings.VaultCandidate {
	_, err := settings.Identify(directory) // OpenVault reports any other error
	if ambiguity, found := errors.AsType[*settings.AmbiguousVaultError](err); found {
		return ambiguity.Candidates
	}
	return nil
}

// ResolveAmbiguity records that directory is the candidate with key, or none of them if key is "new".
func (s *VaultService) ResolveAmbiguity(directory, key string) error {
	return settings.ResolveAmbiguity(directory, key)
}

// PrepareSampleVault returns the directory of a copy of the sample vault, which the first call creates.
func (s *VaultService) PrepareSampleVault() (string, error) {
	dataDir, err := settings.EnsureDataDir()
	if err != nil {
		return "", err
	}
	directory := filepath.Join(dataDir, "Sample vault")
	_, err = os.Stat(directory)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.Join(demo.CopySample(directory), settings.SetInitialNote(directory, demo.FirstNote))
	}
	return directory, err
}
