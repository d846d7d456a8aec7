package desktop

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"strings"
	"time"
)

// pagePolicy is the Content-Security-Policy that restricts the page to its own files.
// Its img-src prevents model output from leaking note text through an image URL.
const pagePolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; " +
	"media-src blob:; object-src 'none'; frame-src 'none'; base-uri 'none'; form-action 'none'"

// imagePolicy disables scripts and requests in an SVG that is loaded as a document.
const imagePolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"

// The page can fetch only the files of a vault whose extension is in imageTypes or mediaTypes.
var imageTypes = map[string]string{
	".avif": "image/avif", ".bmp": "image/bmp", ".gif": "image/gif", ".jpeg": "image/jpeg",
	".jpg": "image/jpeg", ".png": "image/png", ".svg": "image/svg+xml", ".webp": "image/webp",
}

var mediaTypes = map[string]string{
	".flac": "audio/flac", ".m4a": "audio/mp4", ".mp3": "audio/mpeg", ".oga": "audio/ogg", ".ogg": "audio/ogg",
	".opus": "audio/ogg", ".wav": "audio/wav", ".m4v": "video/mp4", ".mkv": "video/x-matroska",
	".mov": "video/quicktime", ".mp4": "video/mp4", ".ogv": "video/ogg", ".webm": "video/webm",
}

// maxAttachmentBytes limits a served file, since the page holds all of it in memory.
const maxAttachmentBytes = 256 << 20

// WrapAssetHandler adds security headers to the responses of assets, and serves /vault/image and /vault/media.
func (a *App) WrapAssetHandler(assets http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch r.URL.Path {
		case "/vault/image":
			a.serveAttachment(w, r, imageTypes)
		case "/vault/media":
			a.serveAttachment(w, r, mediaTypes)
		default:
			w.Header().Set("Content-Security-Policy", pagePolicy)
			assets.ServeHTTP(w, r)
		}
	})
}

// serveAttachment answers ?target=…&from=… with the file that target resolves to from that note,
// if its extension is in types.
func (a *App) serveAttachment(w http.ResponseWriter, r *http.Request, types map[string]string) {
	w.Header().Set("Content-Security-Policy", imagePolicy)
	w.Header().Set("Cache-Control", "no-store")
	target := r.URL.Query().Get("target")
	mediaType, ok := types[strings.ToLower(path.Ext(target))]
	// In `cat.png#icon#small`, the fragments only select a style. A # before the extension is part of the path.
	for !ok && strings.Contains(target, "#") {
		target = target[:strings.LastIndexByte(target, '#')]
		mediaType, ok = types[strings.ToLower(path.Ext(target))]
	}
	if !ok {
		http.Error(w, "files of this type are not served", http.StatusForbidden)
		return
	}
	file, err := a.openAttachment(r.URL.Query().Get("from"), target)
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil && info.Size() > maxAttachmentBytes {
		message := fmt.Sprintf("This file is larger than %d MiB.", maxAttachmentBytes>>20)
		http.Error(w, message, http.StatusRequestEntityTooLarge)
		return
	}
	w.Header().Set("Content-Type", mediaType)
	http.ServeContent(w, r, "", time.Time{}, file)
}

// openAttachment opens the file that target resolves to from the note sourcePath, if it has the extension of target.
func (a *App) openAttachment(sourcePath, target string) (*os.File, error) {
	w, err := a.getWorkspace()
	if err != nil {
		return nil, err
	}
	// An exact path needs no index, and may contain characters that a link cannot.
	if fs.ValidPath(target) {
		if file, err := w.Vault.OpenFile(target); err == nil {
			return file, nil
		}
	}
	resolvedPath, err := w.Vault.ResolveLink(w.ctx, sourcePath, target)
	if err != nil {
		return nil, err
	}
	if !strings.EqualFold(path.Ext(resolvedPath), path.Ext(target)) {
		return nil, fs.ErrNotExist
	}
	return w.Vault.OpenFile(resolvedPath)
}
