package settings

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// NewVaultKey is the key for ResolveAmbiguity that selects none of the candidates.
const NewVaultKey = "new"

// TrustPath returns the file in dataDir that stores the user's decision on the vault's own configuration.
func TrustPath(dataDir string) string { return filepath.Join(dataDir, "trust.json") }

// An Identity ties the vault at Root to its data directory.
type Identity struct {
	Root         string // absolute, with symbolic links resolved
	DataDir      string
	PreviousRoot string // where the vault was last opened, if Identify has just found it moved
}

// AmbiguousVaultError means that a directory may be a known vault, and only the user can say. The vault does not
// open until ResolveAmbiguity is called, and then has the private paths of every candidate, whatever the answer.
type AmbiguousVaultError struct {
	Root       string           `json:"root"`
	Candidates []VaultCandidate `json:"candidates"`
}

func (e *AmbiguousVaultError) Error() string {
	return fmt.Sprintf("cannot tell whether %s is a vault that Sidenote already has history for", e.Root)
}

// VaultCandidate is a known vault that a directory may be.
type VaultCandidate struct {
	Key            string    `json:"key"`
	DataDir        string    `json:"data_directory"`
	Root           string    `json:"root,omitempty"` // its last path, if that was recorded
	LastUsed       time.Time `json:"last_used"`
	IdenticalCount int       `json:"identical_count"` // sampled files that the directory holds unchanged
	SampleCount    int       `json:"sample_count"`
}

// Identify finds or creates the data directory of the vault at path, wherever that vault was last opened.
// It writes nothing into the vault. If the evidence is inconclusive, the error is an *AmbiguousVaultError.
func Identify(path string) (*Identity, error) { return identifyVault(path, "") }

// ResolveAmbiguity records that the directory at path is the candidate with that key, or for NewVaultKey none of them.
func ResolveAmbiguity(path, key string) error {
	_, err := identifyVault(path, key)
	return err
}

func identifyVault(path, chosenKey string) (*Identity, error) {
	directory, err := inspectDirectory(path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the vault: %w", err)
	}
	dataDir, err := ResolveDataDir()
	if err != nil {
		return nil, err
	}
	vaultsDir := filepath.Join(dataDir, "vaults")
	if isWithin(vaultsDir, directory.root) {
		return nil, fmt.Errorf("%s cannot be a vault, since it holds Sidenote's data folder (%s); "+
			"choose the folder of your notes, or set SIDENOTE_HOME to a place outside it", directory.root, dataDir)
	}
	// A vault that has never moved costs one small read.
	record, err := loadRecord(filepath.Join(vaultsDir, hashPath(directory.root)))
	if err == nil && chosenKey == "" && record.Root == directory.root && record.ID.provesSame(directory.id) &&
		len(record.Sample) > 0 {
		return &Identity{Root: directory.root, DataDir: record.dataDir}, nil
	}

	unlock, err := lockRecords(vaultsDir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	records, err := loadRecords(vaultsDir, directory.root)
	if err != nil {
		return nil, err
	}
	matches := findMatches(directory, records)
	match, err := chooseMatch(directory, matches, chosenKey)
	if err != nil {
		return nil, err
	}
	var inherited []PrivateEntry
	if match == nil || chosenKey != "" && len(matches) > 1 {
		inherited, err = collectInheritedEntries(directory, records, matches)
		if err != nil {
			return nil, err
		}
	}
	for _, rejected := range matches {
		if rejected.level == sameDirectory && (match == nil || rejected.record != match.record) {
			rejected.record.ID.BirthTime = 0 // so that it no longer proves to be this directory
			if err := rejected.record.save(); err != nil {
				return nil, err
			}
		}
	}
	if match == nil {
		return createRecord(vaultsDir, directory, inherited)
	}
	if err := addPrivateEntries(match.record.dataDir, inherited); err != nil {
		return nil, err
	}
	identity := &Identity{Root: directory.root, DataDir: match.record.dataDir}
	if match.record.Root != directory.root {
		identity.PreviousRoot = match.record.Root
	}
	return identity, match.adoptDirectory(directory)
}

// chooseMatch returns the match that directory is, or nil if it is a new vault. chosenKey is the user's answer, or "".
func chooseMatch(directory *vaultDirectory, matches []vaultMatch, chosenKey string) (*vaultMatch, error) {
	if len(matches) == 1 && matches[0].level > possibleMatch {
		if chosenKey != "" && chosenKey != matches[0].record.getKey() {
			return nil, fmt.Errorf("%s is already identified as vault %s", directory.root, matches[0].record.getKey())
		}
		return &matches[0], nil
	}
	if chosenKey == NewVaultKey || chosenKey == "" && len(matches) == 0 {
		return nil, nil
	}
	ambiguity := &AmbiguousVaultError{Root: directory.root}
	for _, match := range matches {
		if match.record.getKey() == chosenKey {
			return &match, nil
		}
		ambiguity.Candidates = append(ambiguity.Candidates, VaultCandidate{
			Key: match.record.getKey(), DataDir: match.record.dataDir, Root: match.record.Root,
			LastUsed: match.record.findLastUse(), SampleCount: len(match.record.Sample),
			IdenticalCount: match.identicalCount,
		})
	}
	if chosenKey != "" {
		return nil, fmt.Errorf("%q is not a candidate for %s", chosenKey, directory.root)
	}
	return nil, ambiguity
}

// adoptDirectory points the matched record at directory. Trust is kept only for the very directory that was trusted:
// it covers the scripts that the vault's hooks run, which a similar directory need not share.
func (m *vaultMatch) adoptDirectory(directory *vaultDirectory) error {
	record := m.record
	isCurrent := record.Root == directory.root && record.ID == directory.id
	if isCurrent && m.level == sameDirectory && (len(record.Sample) > 0 || len(directory.getSample()) == 0) {
		return nil
	}
	if m.level != sameDirectory {
		if err := os.Remove(TrustPath(record.dataDir)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if record.ID != directory.id && record.ID.BirthTime != 0 && !slices.Contains(record.FormerIDs, record.ID) {
		record.FormerIDs = append(record.FormerIDs, record.ID)
	}
	record.Root = directory.root
	record.ID = directory.id
	record.Sample = directory.getSample()
	return record.save()
}

func createRecord(vaultsDir string, directory *vaultDirectory, inherited []PrivateEntry) (*Identity, error) {
	record := &vaultRecord{Root: directory.root, ID: directory.id, Sample: directory.getSample()}
	for attempt := 1; ; attempt++ {
		record.dataDir = filepath.Join(vaultsDir, hashPath(directory.root))
		if attempt > 1 {
			record.dataDir += fmt.Sprint("-", attempt)
		}
		err := os.Mkdir(record.dataDir, 0o700)
		if err == nil {
			if err := addPrivateEntries(record.dataDir, inherited); err != nil { // before the record makes it final
				return nil, errors.Join(err, os.RemoveAll(record.dataDir))
			}
			return &Identity{Root: directory.root, DataDir: record.dataDir}, record.save()
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("cannot create the vault's data directory: %w", err)
		}
	}
}

// Verify fails unless the directory that is now at Root is this vault, or a restored copy of it.
func (i *Identity) Verify() error {
	directory, err := inspectDirectory(i.Root)
	if err != nil {
		return err
	}
	vaultsDir := filepath.Dir(i.DataDir)
	unlock, err := lockRecords(vaultsDir)
	if err != nil {
		return err
	}
	defer unlock()
	records, err := loadRecords(vaultsDir, i.Root)
	if err != nil {
		return err
	}
	match, err := chooseMatch(directory, findMatches(directory, records), "")
	if err != nil || match == nil || match.record.dataDir != i.DataDir {
		return errors.New("a different directory is at its path")
	}
	return match.adoptDirectory(directory)
}

// Refresh samples the vault's files again, unless it has left Root. It writes only if the sample has changed.
func (i *Identity) Refresh() error {
	unlock, err := lockRecords(filepath.Dir(i.DataDir))
	if err != nil {
		return err
	}
	defer unlock()
	record, err := loadRecord(i.DataDir)
	if err != nil || record.Root != i.Root || readDirectoryID(i.Root) != record.ID {
		return err
	}
	sample := sampleFiles(i.Root, record.Sample)
	// The last sample of an emptied directory is what recognises its files elsewhere.
	if len(sample) == 0 || slices.Equal(sample, record.Sample) {
		return nil
	}
	record.Sample = sample
	return record.save()
}

// FindRenamedVault returns the present path of the vault last opened at root, if it has been renamed within
// its parent directory. Otherwise it returns root.
func FindRenamedVault(root string) string {
	dataDir, err := ResolveDataDir()
	if _, statErr := os.Stat(root); err != nil || !errors.Is(statErr, fs.ErrNotExist) {
		return root
	}
	entries, _ := os.ReadDir(filepath.Join(dataDir, "vaults")) // opening root reports what is wrong
	for _, entry := range entries {
		record, err := loadRecord(filepath.Join(dataDir, "vaults", entry.Name()))
		if err != nil || record.Root != root {
			continue
		}
		if renamed := record.findRenamedDirectory(); renamed != "" {
			return renamed
		}
	}
	return root
}

// hashPath returns the name of the data directory of the first vault opened at root.
func hashPath(root string) string {
	sum := sha256.Sum256([]byte(root))
	return hex.EncodeToString(sum[:8])
}

func lockRecords(vaultsDir string) (unlock func(), err error) {
	if err := createPrivateDirectory(vaultsDir); err != nil {
		return nil, err
	}
	lock := flock.New(vaultsDir + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("cannot lock the list of vaults: %w", err)
	}
	return func() { lock.Close() }, nil
}
