package vault

import (
	"context"
	"encoding/json"
	"path"
	"strings"
)

// GetAttachmentDirectory returns the directory for a file pasted into the note from:
// the one in the vault's Obsidian settings, or else Attachments.
func (v *Vault) GetAttachmentDirectory(ctx context.Context, from string) (string, error) {
	var obsidian struct {
		Directory string `json:"attachmentFolderPath"`
	}
	data, err := v.files.ReadFile(".obsidian/app.json")
	if err == nil {
		err = json.Unmarshal(data, &obsidian)
	}
	if err == nil && obsidian.Directory != "" { // absent or invalid settings give the default
		if strings.HasPrefix(obsidian.Directory, "./") {
			return path.Join(path.Dir(from), obsidian.Directory), nil
		}
		return strings.Trim(obsidian.Directory, "/"), nil
	}
	entries, err := v.ListDirectory(ctx, "")
	for _, entry := range entries {
		if strings.EqualFold(entry.Name, "attachments") {
			return entry.Path, nil
		}
	}
	return "Attachments", err
}
