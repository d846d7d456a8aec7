package scanner

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"

	"sidenote/backend/index"
	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

// Why the text of a note is not indexed.
var (
	ErrSymlink = errors.New("it is a symbolic link, so its text is found under the path that it leads to, " +
		"if that is in the vault")
	errPlaceholder = errors.New("it is only in the cloud; open it to download it")
)

// A batch ends at either limit.
const (
	maxBatchFiles = 128
	maxBatchBytes = 1 << 20
)

// A Reader reads many notes of one directory, through one handle and one buffer.
type Reader struct {
	index.Parser
	files     *vaultfs.FS
	directory vaultfs.Directory
	openErr   error
	buffer    []byte
}

// ReadBatches calls process, on all cores, for batches of changed files that share a directory.
func (s *Scan) ReadBatches(process func(*Reader, []ScannedFile)) error {
	batches := splitIntoBatches(s.changed)
	var takenCount atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(batches)) {
		workers.Go(func() {
			reader := Reader{files: s.files}
			for s.ctx.Err() == nil {
				i := int(takenCount.Add(1)) - 1
				if i >= len(batches) {
					return
				}
				reader.directory, reader.openErr = s.files.OpenDirectory(vaultfs.Parent(batches[i][0].Path))
				process(&reader, batches[i])
				if reader.openErr == nil {
					reader.directory.Close()
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(s.ctx)
}

func splitIntoBatches(byDirectory [][]ScannedFile) (batches [][]ScannedFile) {
	for _, siblings := range byDirectory {
		start := 0
		var byteCount int64
		for i, file := range siblings {
			if note.CanContainLinks(file.Path) {
				byteCount += file.Size
			}
			end := i + 1
			if end == len(siblings) || end-start == maxBatchFiles || byteCount > maxBatchBytes {
				batches = append(batches, siblings[start:end])
				start = end
				byteCount = 0
			}
		}
	}
	return batches
}

// readText returns the readable text of file, with an error if that is not all of it. It sets file.hash.
func (r *Reader) readText(file *ScannedFile) (string, error) {
	switch {
	case !note.CanContainLinks(file.Path):
		return "", nil
	case file.Mode&fs.ModeSymlink != 0:
		return "", ErrSymlink
	case file.IsPlaceholder:
		return "", errPlaceholder
	case file.Size > vaultfs.MaxNoteSize:
		return "", vaultfs.ErrTooLarge
	}
	err := r.openErr
	if err == nil {
		r.buffer, err = r.directory.ReadFile(r.buffer[:0], path.Base(file.Path), file.Size)
	}
	if err != nil {
		file.needsReread = true
		return "", vaultfs.StripPath(err)
	}
	file.hash = xxhash.Sum64(r.buffer)
	text, _, err := note.Decode(r.buffer)
	return text, err
}

// ReadSource returns the index's input for file. An unreadable note has a source too, which carries the error.
func (r *Reader) ReadSource(file *ScannedFile) index.Source {
	text, err := r.readText(file)
	if file.birthTime == 0 && r.openErr == nil {
		file.birthTime = r.directory.ReadBirthTime(path.Base(file.Path))
	}
	source := index.Source{
		Path: file.Path, Text: text, Size: file.Size,
		Modified: time.Unix(0, file.ModTime), Created: time.Unix(0, cmp.Or(file.birthTime, file.ModTime)),
	}
	if note.IsNote(file.Path) { // the text of other files is never searched
		source.Err = err
	}
	if file.Mode&fs.ModeSymlink != 0 {
		source.SymlinkTarget = r.files.ReadSymlinkTarget(file.Path)
	}
	return source
}

func (r *Reader) readIndexEntry(file *ScannedFile) *index.File { return r.Parse(r.ReadSource(file)) }
