package desktop

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"sidenote/backend/vault/vaultfs"
)

// documentExtensions are the attachments that a system displays and never executes.
// It is an allowlist because no list of executable types is complete.
var documentExtensions = strings.Fields(`
	.pdf .epub .txt .csv .tsv .json .rtf .ics .zip
	.docx .xlsx .pptx .odt .ods .odp .pages .numbers .key
	.heic .tif .tiff .psd
	.mp3 .m4a .wav .flac .ogg .opus .aac .mp4 .m4v .mov .mkv .webm .ogv .avi`)

// OpenURL opens an http, https or mailto address in the system's default application.
func (s *SystemService) OpenURL(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"http", "https", "mailto"}, parsed.Scheme) {
		return fmt.Errorf("only web and mail links are opened, and %s is neither", address)
	}
	return runOpenCommand(buildOpenCommand(runtime.GOOS, parsed.String()))
}

// OpenAttachment opens a document in the system's default application.
func (s *SystemService) OpenAttachment(path string) error {
	realPath, err := s.resolveRealPath(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(realPath)
	if err != nil {
		return err
	}
	isDocument := slices.Contains(documentExtensions, strings.ToLower(filepath.Ext(realPath)))
	if !vaultfs.GetMode(info).IsRegular() || !isDocument {
		return fmt.Errorf("%s was not opened: Sidenote opens only documents, sound and video, since another file "+
			"might run as a program. Right-click it to show it in the file manager", filepath.Base(realPath))
	}
	return runOpenCommand(buildOpenCommand(runtime.GOOS, realPath))
}

// RevealFile shows a file or a directory in the system's file manager.
func (s *SystemService) RevealFile(path string) error {
	realPath, err := s.resolveRealPath(path)
	if err != nil {
		return err
	}
	return runOpenCommand(buildRevealCommand(runtime.GOOS, realPath))
}

// resolveRealPath returns the absolute path of a vault file with symlinks resolved,
// so that a symlink cannot give an executable a document's extension.
func (s *SystemService) resolveRealPath(path string) (string, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return "", err
	}
	relativePath, err := w.Vault.Locate(path)
	return filepath.Join(w.Vault.Root(), relativePath), err
}

func buildOpenCommand(goos, target string) []string {
	switch goos {
	case "darwin":
		return []string{"open", target}
	case "windows":
		return []string{"rundll32", "url.dll,FileProtocolHandler", target}
	default:
		return []string{"xdg-open", target}
	}
}

func buildRevealCommand(goos, path string) []string {
	if goos == "darwin" {
		return []string{"open", "-R", path} // opening a parent directory named X.app would execute it
	}
	return buildOpenCommand(goos, filepath.Dir(path))
}

// runOpenCommand may block for as long as the application that argv starts is running.
func runOpenCommand(argv []string) error {
	if err := exec.Command(argv[0], argv[1:]...).Run(); err != nil {
		return fmt.Errorf("the system has no app that opens %s (%s: %w)", argv[len(argv)-1], argv[0], err)
	}
	return nil
}
