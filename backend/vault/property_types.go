package vault

import (
	"log/slog"

	"sidenote/backend/index"
	"sidenote/backend/vault/vaultfs"
)

// ReadPropertyTypes returns the types that the vault declares. It reads the disk, since the file is not watched.
func (s Snapshot) ReadPropertyTypes() index.PropertyTypes {
	return readPropertyTypes(s.view.vault.files)
}

func readPropertyTypes(files *vaultfs.FS) index.PropertyTypes {
	text := files.ReadTextOrEmpty(".obsidian/types.json")
	if text == "" {
		return nil
	}
	types, err := index.ParsePropertyTypes(text)
	if err != nil {
		slog.Debug("types.json is not valid JSON, so property types are inferred")
	}
	return types
}
