package demo

import (
	"embed"
	"io/fs"
	"os"
)

//go:embed sample
var sample embed.FS

// FirstNote is the sample vault's guide.
const FirstNote = "Start here.md"

// CopySample writes the sample vault into dir.
func CopySample(dir string) error {
	notes, err := fs.Sub(sample, "sample")
	if err != nil {
		return err
	}
	return os.CopyFS(dir, notes)
}
