package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// A directoryID is what the file system keeps of a directory across a rename. A field that it does not report is zero.
// The device number is left out, since it changes between mounts.
type directoryID struct {
	Inode     uint64 `json:"inode"`
	BirthTime int64  `json:"birth_time"` // Unix nanoseconds
}

// provesSame requires a birth time, because a file system gives a deleted directory's inode to the next one.
func (id directoryID) provesSame(other directoryID) bool { return id == other && id.BirthTime != 0 }

// A vaultDirectory is a directory that is being opened as a vault.
type vaultDirectory struct {
	root   string
	info   os.FileInfo
	id     directoryID
	sample []sampledFile // see getSample
}

func inspectDirectory(path string) (*vaultDirectory, error) {
	root, err := filepath.Abs(path)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(root)
	return &vaultDirectory{root: root, info: info, id: readDirectoryID(root)}, err
}

func (d *vaultDirectory) getSample() []sampledFile {
	if d.sample == nil {
		d.sample = sampleFiles(d.root, nil)
	}
	return d.sample
}

// isAt reports whether path leads to d, perhaps in another letter case or through another mount.
func (d *vaultDirectory) isAt(path string) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, d.info)
}

// isRecordedPath is isAt that does not touch a path with a different name, which may be on an unreachable disk.
func (d *vaultDirectory) isRecordedPath(path string) bool {
	return strings.EqualFold(norm.NFC.String(path), norm.NFC.String(d.root)) && d.isAt(path)
}

type matchLevel int

const (
	noMatch       matchLevel = iota
	possibleMatch            // only the user can say
	restoredCopy
	sameDirectory
)

// originalState is where the directory of a record is, if it is not the one being opened.
type originalState int

const (
	originalGone    originalState = iota
	originalPresent               // at its recorded path, with its files
	originalRenamed               // beside its recorded path
	originalUnknown               // its path was never recorded, or its files have left it
)

// matchEvidence is all that is known of one directory and one record.
type matchEvidence struct {
	recordedID, currentID directoryID
	isFormerID            bool // a copy has since adopted the record of this directory
	bornAfterLastUse      bool // the directory was created after the record's data last changed
	samePath              bool
	original              originalState

	recordedCount, currentCount int // sampled files
	sampleComparison
}

// classifyMatch decides how a directory relates to a record.
func (e matchEvidence) classifyMatch() matchLevel {
	if e.original == originalPresent && !e.isFormerID {
		return noMatch
	}
	if e.recordedID.provesSame(e.currentID) {
		return sameDirectory
	}
	if e.isFormerID {
		return possibleMatch
	}
	sampleCount := max(e.recordedCount, e.currentCount)
	sameContents := 2*e.identicalCount >= sampleCount && 2*e.presentCount > sampleCount
	sameNames := e.presentCount > 0 && 2*e.presentCount >= e.recordedCount
	sameInode := e.recordedID == e.currentID && e.currentID.Inode != 0
	predatesRecords := e.recordedID == directoryID{}
	switch {
	case e.samePath && (sameInode || predatesRecords) && (sameContents || e.recordedCount == 0):
		return sameDirectory
	case e.samePath && (sameInode || predatesRecords && !e.bornAfterLastUse) && sameNames:
		return restoredCopy
	case sameContents && e.original == originalGone:
		return restoredCopy
	case sameContents:
		return possibleMatch
	case e.original == originalRenamed:
		return noMatch
	case e.samePath && (sameInode || predatesRecords && e.currentCount == 0):
		return possibleMatch
	case e.samePath && (sameNames || e.identicalCount > 0 || e.recordedCount == 0 && e.currentCount > 0):
		return possibleMatch
	case sameNames && 2*e.presentCount >= sampleCount && (e.identicalCount > 0 || e.presentCount >= 3):
		return possibleMatch
	}
	return noMatch
}

type vaultMatch struct {
	record         *vaultRecord
	level          matchLevel
	identicalCount int
}

// findMatches returns the records that directory matches at the highest level.
func findMatches(directory *vaultDirectory, records []*vaultRecord) (matches []vaultMatch) {
	// A record that the user has confirmed, or that was created for this directory, needs no comparison of files.
	for _, record := range records {
		if record.Root == directory.root && record.ID.provesSame(directory.id) {
			return matchOwnRecord(directory, record, records)
		}
	}
	for _, record := range records {
		if match := matchRecord(directory, record); match.level != noMatch {
			matches = append(matches, match)
		}
	}
	if len(matches) == 0 {
		return nil
	}
	best := slices.MaxFunc(matches, func(a, b vaultMatch) int { return int(a.level - b.level) }).level
	return slices.DeleteFunc(matches, func(match vaultMatch) bool { return match.level < best })
}

// matchOwnRecord returns own, and if the directory was empty when last seen, any vault since restored into it.
func matchOwnRecord(directory *vaultDirectory, own *vaultRecord, records []*vaultRecord) []vaultMatch {
	matches := []vaultMatch{{record: own, level: sameDirectory}}
	if len(own.Sample) > 0 || len(directory.getSample()) == 0 {
		return matches
	}
	for _, record := range records {
		if match := matchRecord(directory, record); record != own && match.level == restoredCopy {
			matches = append(matches, match)
		}
	}
	return matches
}

func matchRecord(directory *vaultDirectory, record *vaultRecord) vaultMatch {
	lastUse := record.findLastUse()
	evidence := matchEvidence{
		bornAfterLastUse: time.Unix(0, directory.id.BirthTime).After(lastUse),
		recordedID:       record.ID, currentID: directory.id,
		isFormerID:    slices.ContainsFunc(record.FormerIDs, directory.id.provesSame),
		samePath:      directory.isRecordedPath(record.Root),
		recordedCount: len(record.Sample), currentCount: len(directory.getSample()),
		sampleComparison: compareSample(directory.root, record.Sample),
	}
	// The original is looked for only where it matters, since its disk may be slow or unreachable.
	if evidence.classifyMatch() != noMatch {
		evidence.original = locateOriginal(directory, record)
	}
	level := evidence.classifyMatch()
	if level != sameDirectory && lastUse.IsZero() {
		level = noMatch // there is nothing to inherit
	}
	return vaultMatch{record: record, level: level, identicalCount: evidence.identicalCount}
}

func locateOriginal(directory *vaultDirectory, record *vaultRecord) originalState {
	if record.Root == "" {
		return originalUnknown
	}
	if _, err := os.Stat(record.Root); err == nil && !directory.isAt(record.Root) {
		isOriginal := record.ID.provesSame(readDirectoryID(record.Root))
		if !isOriginal && record.ID.provesSame(directory.id) {
			return originalGone // directory is the original, whatever has taken its path
		}
		comparison := compareSample(record.Root, record.Sample)
		if comparison.identicalCount > 0 || isOriginal && (comparison.presentCount > 0 || len(record.Sample) == 0) {
			return originalPresent
		}
		if isOriginal || comparison.presentCount > 0 {
			return originalUnknown
		}
	}
	if renamed := record.findRenamedDirectory(); renamed != "" && renamed != directory.root {
		return originalRenamed
	}
	return originalGone
}
