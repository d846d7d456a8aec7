package journal

import (
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

const (
	maxAttachmentSize = 16 << 20
	// attachmentQuota is the total size of the attachments whose current version is stored.
	attachmentQuota = 1 << 30
	// maxBufferedBytes is the size of new versions at which they are written to the store.
	maxBufferedBytes = 32 << 20
)

// A capture reads the current state and the new versions of some files.
type capture struct {
	journal      *Journal
	previous     map[string]history.File
	startTime    time.Time
	getUsedQuota func() (int64, error)

	mu            sync.Mutex
	current       map[string]history.File
	packs         []*history.Pack
	bufferedBytes int
	addedQuota    int64
}

// captureFiles returns those of paths that exist, and their new versions that are not
// stored yet. A path that cannot be examined keeps its state in previous.
func (j *Journal) captureFiles(
	paths []string, previous map[string]history.File,
) (map[string]history.File, []*history.Pack, error) {
	c := &capture{
		journal: j, previous: previous, startTime: time.Now(),
		getUsedQuota: sync.OnceValues(j.store.SumAttachmentBytes),
		current:      make(map[string]history.File, len(paths)),
	}
	spellings := j.files.NewSpellingCache()
	paths = slices.DeleteFunc(slices.Clone(paths), func(rel string) bool { return !spellings.MayExist(rel) })
	var workers errgroup.Group
	for chunk := range slices.Chunk(paths, max(len(paths)/runtime.GOMAXPROCS(0)+1, 16)) {
		workers.Go(func() error { return c.readFiles(chunk) })
	}
	err := workers.Wait()
	return c.current, c.packs, err
}

func (c *capture) readFiles(paths []string) error {
	byDirectory := map[string][]string{}
	for _, rel := range paths {
		dir := vaultfs.Parent(rel)
		byDirectory[dir] = append(byDirectory[dir], rel)
	}
	pack := &history.Pack{}
	var buffer []byte
	for _, dir := range slices.Sorted(maps.Keys(byDirectory)) {
		directory, openErr := c.journal.files.OpenDirectory(dir)
		var sealErr error
		for _, rel := range byDirectory[dir] {
			var file history.File
			readErr := openErr
			if openErr == nil {
				file, buffer, readErr = c.readFile(directory, rel, buffer[:0], pack)
			}
			if readErr != nil && !vaultfs.IsNotExist(readErr) {
				file = c.previous[rel]
			}
			c.putFile(file)
			if pack.Size() >= history.PackSize && sealErr == nil {
				sealErr = c.sealPack(pack)
				pack = &history.Pack{}
			}
		}
		if openErr == nil {
			directory.Close()
		}
		if sealErr != nil {
			return sealErr
		}
	}
	return c.sealPack(pack)
}

func (c *capture) putFile(file history.File) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if file.Exists() {
		c.current[file.Path] = file
	}
}

func (c *capture) sealPack(pack *history.Pack) error {
	size := pack.Size()
	if err := pack.Seal(); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.packs = append(c.packs, pack)
	c.bufferedBytes += size
	if c.bufferedBytes < maxBufferedBytes {
		return nil
	}
	packs := c.packs
	c.packs = nil
	c.bufferedBytes = 0
	return c.journal.store.PutPacks(packs)
}

// readFile returns the state of rel, and data for reuse as a buffer. It adds a new version to pack.
func (c *capture) readFile(
	directory vaultfs.Directory, rel string, data []byte, pack *history.Pack,
) (history.File, []byte, error) {
	stamp, err := directory.ReadStamp(path.Base(rel))
	if stamp == (vaultfs.Stamp{}) || vaultfs.IsHidden(rel) {
		return history.File{}, data, err
	}
	previous := c.previous[rel]
	file := history.File{Path: rel, Mode: stamp.Mode, Fingerprint: stamp.Digest()}
	if file.Fingerprint == previous.Fingerprint {
		return previous, data, nil
	} else if stamp.Mode.IsDir() {
		return file, data, nil
	}
	file.Size = stamp.Size
	file.Modified = stamp.ModTime
	if stamp.IsRacy(c.startTime) {
		file.Fingerprint = 0
	}
	switch {
	case stamp.Mode&fs.ModeSymlink != 0:
		var target string
		target, err = c.journal.files.Root().Readlink(rel)
		data = append(data, target...)
	case stamp.IsPlaceholder || !c.reserveSpace(&file, previous):
		err = vaultfs.ErrTooLarge
	default:
		data, err = directory.ReadFile(data, path.Base(rel), stamp.Size)
		if err != nil {
			file.Fingerprint = 0 // the next capture tries again
			file.AttachmentBytes = 0
		}
	}
	switch {
	case vaultfs.IsNotExist(err):
		return history.File{}, data, err
	case err == nil:
		file.Hash = vaultfs.Hash(data)
		if file.Hash != previous.Hash {
			c.journal.store.AddSuccessor(pack, file.Hash, data, previous.Hash)
		}
	case file.HasSameContent(previous.State):
		file.Hash = previous.Hash
		file.AttachmentBytes = previous.AttachmentBytes
	}
	return file, data, nil
}

// reserveSpace reports whether file is within the size limits, and charges an attachment to attachmentQuota.
func (c *capture) reserveSpace(file *history.File, previous history.File) bool {
	if note.IsNote(file.Path) {
		return file.Size <= vaultfs.MaxNoteSize
	}
	usedQuota, err := c.getUsedQuota()
	c.mu.Lock()
	defer c.mu.Unlock()
	growth := file.Size - previous.AttachmentBytes
	if err != nil || file.Size > maxAttachmentSize || usedQuota+c.addedQuota+growth > attachmentQuota {
		return false
	}
	c.addedQuota += growth
	file.AttachmentBytes = file.Size
	return true
}

// CanStoreFile reports whether the history can store the current version of rel, so that a change can be undone.
func (j *Journal) CanStoreFile(rel string) bool {
	info, err := j.files.Root().Lstat(vaultfs.ToRootPath(rel))
	if err != nil {
		return true
	}
	previous, _ := j.store.GetFiles([]string{rel}) // if the history fails, the change is refused anyway
	c := &capture{getUsedQuota: j.store.SumAttachmentBytes}
	return !vaultfs.IsPlaceholder(info) && c.reserveSpace(&history.File{Path: rel, Size: info.Size()}, previous[rel])
}
