package settings

import (
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	_ "modernc.org/sqlite" // for readLegacySample
)

const recordFile = "identity.json"

// keyPattern matches the names that createRecord gives to data directories.
var keyPattern = regexp.MustCompile(`^[0-9a-f]{16}(-\d+)?$`)

// A vaultRecord is what a data directory knows of its vault. It is the content of recordFile.
type vaultRecord struct {
	Root      string        `json:"root"` // empty if the data directory predates records and the path is unknown
	ID        directoryID   `json:"id"`   // zero if the data directory predates records
	FormerIDs []directoryID `json:"former_ids,omitempty"`
	Sample    []sampledFile `json:"sample,omitempty"`

	dataDir string
}

func (r *vaultRecord) getKey() string { return filepath.Base(r.dataDir) }

func (r *vaultRecord) save() error { return SaveState(filepath.Join(r.dataDir, recordFile), r) }

// loadRecord returns a record with only dataDir set if the directory has none.
func loadRecord(dataDir string) (*vaultRecord, error) {
	record, err := LoadState[vaultRecord](filepath.Join(dataDir, recordFile))
	record.dataDir = dataDir
	return &record, err
}

// loadRecords returns a record for each data directory in vaults. One that is missing or damaged is rebuilt from the
// directory's name and history. root is the path of the vault being opened.
func loadRecords(vaultsDir, root string) (records []*vaultRecord, err error) {
	entries, err := os.ReadDir(vaultsDir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if !keyPattern.MatchString(entry.Name()) {
			continue
		}
		record, err := loadRecord(filepath.Join(vaultsDir, entry.Name()))
		if errors.Is(err, errNewerState) {
			return nil, err
		}
		if record.Root == "" {
			saved, _ := Load() // with damaged settings, only root can be matched
			for _, path := range append(saved.Recent, root) {
				if hashPath(path) == record.getKey() {
					record.Root = path
				}
			}
		}
		if record.ID == (directoryID{}) && record.Sample == nil {
			record.Sample = readLegacySample(record.dataDir)
			if record.Root != "" {
				_ = record.save() // keeps Root after it leaves the recent vaults; a failure repeats the work
			}
		}
		records = append(records, record)
	}
	return records, nil
}

// readLegacySample samples the files that the history in dataDir saw last. It is nil if there is no readable history.
func readLegacySample(dataDir string) (sample []sampledFile) {
	address := url.URL{Path: filepath.ToSlash(filepath.Join(dataDir, "history.db"))}
	db, err := sql.Open("sqlite", "file:"+address.EscapedPath()+"?mode=ro&_pragma=busy_timeout(5000)")
	if err != nil {
		return nil
	}
	defer db.Close()
	rows, err := db.Query(`SELECT path, size, hash FROM files
		WHERE gone = 0 AND hash != '' AND mode <= 0x1ff AND size BETWEEN 1 AND ? AND '/' || path NOT LIKE '%/.%'
		ORDER BY hash LIMIT ?`, maxSampledSize, maxSampleCount)
	if err != nil {
		return nil
	}
	defer rows.Close()
	for rows.Next() {
		var file sampledFile
		if rows.Scan(&file.Path, &file.Size, &file.Hash) == nil {
			sample = append(sample, file)
		}
	}
	return sample
}

// findLastUse returns when the user's data in the record's directory last changed, or the zero time if there is none.
func (r *vaultRecord) findLastUse() (last time.Time) {
	entries, _ := os.ReadDir(r.dataDir) // an unreadable directory has nothing to offer
	for _, entry := range entries {
		name := entry.Name()
		if slices.Contains([]string{recordFile, "watch", "writes"}, name) || strings.HasSuffix(name, ".lock") ||
			strings.HasPrefix(name, "history.db-") {
			continue
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}

// findRenamedDirectory returns the path of the record's directory if it is now a sibling of Root, or else "".
func (r *vaultRecord) findRenamedDirectory() string {
	parent := filepath.Dir(r.Root)
	entries, _ := os.ReadDir(parent) // the parent may be gone too
	for _, entry := range entries {
		path := filepath.Join(parent, entry.Name())
		if entry.IsDir() && path != r.Root && r.ID.provesSame(readDirectoryID(path)) {
			return path
		}
	}
	return ""
}
