package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

const privateListFile = "private.json"

// LoadPrivateList returns the private entries of the vault whose data directory is dataDir.
func LoadPrivateList(dataDir string) ([]PrivateEntry, error) {
	path := filepath.Join(dataDir, privateListFile)
	entries, err := LoadState[[]PrivateEntry](path)
	isInvalid := func(entry PrivateEntry) bool { return !fs.ValidPath(entry.Path) || entry.Path == "." }
	if err == nil && slices.ContainsFunc(entries, isInvalid) {
		err = fmt.Errorf("%s has an entry with an invalid path", path)
	}
	if err != nil {
		return nil, fmt.Errorf("no model may use the vault while its list of private paths is unreadable: %w; "+
			"restore that file, or delete it and hide the paths again", err)
	}
	return entries, nil
}

// UpdatePrivateList replaces the entries in dataDir with the result of modify, sorted by path, and returns them.
// Of entries with one path it keeps the first that is not vacated. It is safe across goroutines and processes.
func UpdatePrivateList(dataDir string, modify func([]PrivateEntry) ([]PrivateEntry, error)) ([]PrivateEntry, error) {
	lock := flock.New(filepath.Join(dataDir, "private.lock"))
	if err := errors.Join(createPrivateDirectory(dataDir), lock.Lock()); err != nil {
		return nil, fmt.Errorf("cannot lock the list of private paths: %w", err)
	}
	defer lock.Close()
	stored, err := LoadPrivateList(dataDir)
	if err != nil {
		return nil, err
	}
	entries, err := modify(slices.Clone(stored))
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(entries, func(a, b PrivateEntry) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.VacatedAt, b.VacatedAt))
	})
	entries = slices.CompactFunc(entries, func(a, b PrivateEntry) bool { return a.Path == b.Path })
	if slices.EqualFunc(entries, stored, func(a, b PrivateEntry) bool { return reflect.DeepEqual(a, b) }) {
		return entries, nil
	}
	return entries, SaveState(filepath.Join(dataDir, privateListFile), append([]PrivateEntry{}, entries...))
}

// listOtherDataDirs returns the data directories of the other known vaults that have a list of private paths.
func listOtherDataDirs(dataDir string) (dataDirs []string) {
	vaultsDir := filepath.Dir(dataDir)
	entries, _ := os.ReadDir(vaultsDir) // the vault's own list is then unreadable too, or absent
	for _, entry := range entries {
		other := filepath.Join(vaultsDir, entry.Name())
		if other == dataDir || !keyPattern.MatchString(entry.Name()) {
			continue
		}
		if _, err := os.Lstat(filepath.Join(other, privateListFile)); !errors.Is(err, fs.ErrNotExist) {
			dataDirs = append(dataDirs, other)
		}
	}
	return dataDirs
}

// ListPrivateListFiles returns the files that LoadPrivateList and LoadOtherPrivatePaths read for dataDir.
func ListPrivateListFiles(dataDir string) []string {
	files := []string{filepath.Join(dataDir, privateListFile)}
	for _, other := range listOtherDataDirs(dataDir) {
		files = append(files, filepath.Join(other, privateListFile), filepath.Join(other, recordFile))
	}
	return files
}

// LoadOtherPrivatePaths returns the absolute private paths of every known vault but that of dataDir, as they were
// when it was last open, by the vault's root. A vault whose list is unreadable is private as a whole.
func LoadOtherPrivatePaths(dataDir string) map[string][]string {
	pathsByRoot := map[string][]string{}
	for _, other := range listOtherDataDirs(dataDir) {
		record, err := loadRecord(other)
		if err != nil || record.Root == "" {
			slog.Warn("locate the vault of a list of private paths", "key", record.getKey(), "err", err)
			continue
		}
		entries, err := LoadPrivateList(other)
		if err != nil {
			slog.Warn("load another vault's private paths", "err", err)
			entries = []PrivateEntry{{}}
		}
		for _, entry := range entries {
			if entry.VacatedAt == 0 {
				pathsByRoot[record.Root] = append(pathsByRoot[record.Root], filepath.Join(record.Root, entry.Path))
			}
		}
	}
	return pathsByRoot
}

// collectInheritedEntries returns the private entries of records that must hold in directory, whichever vault it is
// taken to be: all those of a record in matches, those of a record of the same path that still name a file,
// and any whose file has a copy at the same place in directory.
func collectInheritedEntries(
	directory *vaultDirectory, records []*vaultRecord, matches []vaultMatch,
) (inherited []PrivateEntry, err error) {
	for _, record := range records {
		isCandidate := slices.ContainsFunc(matches, func(match vaultMatch) bool { return match.record == record })
		hasSamePath := record.Root == directory.root
		entries, err := LoadPrivateList(record.dataDir)
		if err != nil && (isCandidate || hasSamePath) {
			return nil, err
		}
		for _, entry := range entries {
			path := filepath.Join(directory.root, entry.Path)
			_, statErr := os.Lstat(path)
			if isCandidate || statErr == nil && (hasSamePath || compareSample(path, entry.Sample).identicalCount > 0) {
				inherited = append(inherited, entry)
			}
		}
	}
	return inherited, nil
}

// addPrivateEntries adds entries to the list in dataDir.
func addPrivateEntries(dataDir string, entries []PrivateEntry) error {
	if len(entries) == 0 {
		return nil
	}
	_, err := UpdatePrivateList(dataDir, func(stored []PrivateEntry) ([]PrivateEntry, error) {
		return append(stored, entries...), nil
	})
	return err
}
