package desktop

import (
	"fmt"
	"mime"
	"os"
	"path/filepath"

	"sidenote/backend/vault/vaultfs"
)

const maxDroppedFileSize = 20 << 20

// DroppedFile is a file that was dragged onto the window.
type DroppedFile struct {
	Name      string `json:"name"`
	MediaType string `json:"type"`
	Data      []byte `json:"data"`
}

// ReadDroppedFiles reads the files of the last drop. Their paths come from the window system, so the page cannot
// request any other file.
func (s *SystemService) ReadDroppedFiles() ([]DroppedFile, error) {
	var files []DroppedFile
	for _, path := range s.app.window.TakeDroppedPaths() {
		file, err := readDroppedFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func readDroppedFile(path string) (DroppedFile, error) {
	name := filepath.Base(path)
	info, err := os.Stat(path)
	if err != nil {
		return DroppedFile{}, err
	}
	if !vaultfs.GetMode(info).IsRegular() || info.Size() > maxDroppedFileSize {
		return DroppedFile{}, fmt.Errorf("only files of up to %d MiB can be dropped, and %s is not one",
			maxDroppedFileSize>>20, name)
	}
	data, err := os.ReadFile(path)
	return DroppedFile{Name: name, MediaType: mime.TypeByExtension(filepath.Ext(path)), Data: data}, err
}
