package desktop

import (
	"path/filepath"
	"strings"
	"unicode/utf16"

	"sidenote/backend/note"
	"sidenote/backend/remoteimage"
	"sidenote/backend/settings"
)

// RemoteImage is an image as a data URL or, without one, the reason why it was not requested.
type RemoteImage struct {
	DataURL string `json:"data_url,omitempty"`
	Status  string `json:"status,omitempty"`
}

// The values of RemoteImage.Status.
const (
	imageNotAllowed  = "not_allowed" // the vault does not load images without a click
	imageInAgentText = "agent_text"  // an agent wrote some of a line that contains the address
	imageNotInNote   = "not_in_note" // the saved note does not contain the address, so its author is unknown
)

// remoteImageSettings is stored in the vault's data directory, so that no file of the vault can change it.
type remoteImageSettings struct {
	IsAllowed bool `json:"allowed"`
}

func (w *activeWorkspace) getRemoteImagesPath() string {
	return filepath.Join(w.Vault.DataDir(), "images.json")
}

// AreRemoteImagesAllowed reports whether this vault loads remote images without a click.
func (s *EditorService) AreRemoteImagesAllowed() (bool, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return false, err
	}
	stored, err := settings.LoadState[remoteImageSettings](w.getRemoteImagesPath())
	return stored.IsAllowed, err
}

// SetRemoteImagesAllowed stores whether this vault loads remote images without a click.
func (s *EditorService) SetRemoteImagesAllowed(isAllowed bool) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	return settings.SaveState(w.getRemoteImagesPath(), remoteImageSettings{isAllowed})
}

// LoadRemoteImage fetches the image at address, which the note notePath embeds, if consent is enough for it.
// consent is "none", "click", or "confirmed" once the user has seen the whole address and agreed.
// An address can carry notes to its server, so it must be confirmed unless the note has it in text of no agent.
func (s *EditorService) LoadRemoteImage(notePath, address, consent string) (RemoteImage, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return RemoteImage{}, err
	}
	if consent != "click" && consent != "confirmed" {
		isAllowed, err := s.AreRemoteImagesAllowed()
		if !isAllowed {
			return RemoteImage{Status: imageNotAllowed}, err
		}
	}
	if consent != "confirmed" {
		status, err := w.checkAddressAuthor(notePath, address)
		if status != "" || err != nil {
			return RemoteImage{Status: status}, err
		}
	}
	dataURL, err := remoteimage.FetchDataURL(w.ctx, address)
	return RemoteImage{DataURL: dataURL}, err
}

// checkAddressAuthor returns "" if the saved note contains address, and only on lines of which no agent wrote any.
// It looks at whole lines because an agent can make an image of the user's link by adding one character.
func (w *activeWorkspace) checkAddressAuthor(notePath, address string) (status string, err error) {
	if !note.IsNote(notePath) {
		return imageNotInNote, nil
	}
	content, err := w.Vault.ReadNote(notePath)
	if err != nil {
		return "", err
	}
	text := note.NormalizeLineEndings(content.Text)
	authorship, err := w.Vault.FindAuthorship(w.ctx, notePath, text)
	if err != nil {
		return "", err
	}
	status = imageNotInNote
	htmlAddress := strings.ReplaceAll(address, "&", "&amp;")
	spans := authorship.Spans // sorted, in UTF-16 code units
	lineStart := 0
	for line := range strings.SplitSeq(text, "\n") {
		for len(spans) > 0 && spans[0].To <= lineStart {
			spans = spans[1:]
		}
		lineEnd := lineStart + len(utf16.Encode([]rune(line)))
		if strings.Contains(line, address) || strings.Contains(line, htmlAddress) {
			if len(spans) > 0 && spans[0].From < lineEnd {
				return imageInAgentText, nil
			}
			status = ""
		}
		lineStart = lineEnd + 1
	}
	return status, nil
}
