package tools

import (
	"context"

	"sidenote/backend/index"
	"sidenote/backend/vault"
)

type vaultContext struct {
	Notes       int               `json:"notes"`
	Attachments int               `json:"attachments"`
	Directories []directoryCount  `json:"folders" jsonschema:"the folders nearest the top"`
	Types       []index.Type      `json:"types"`
	Tags        []index.Tag       `json:"tags" jsonschema:"the most used"`
	Recent      []index.NameMatch `json:"recent" jsonschema:"the notes changed last"`
	Problems    []vault.Problem   `json:"problems,omitempty"`
	Truncated   bool              `json:"truncated,omitempty" jsonschema:"a list was cut"`
}

type directoryCount struct {
	Path  string `json:"path"`
	Notes int    `json:"notes"`
}

func getVaultContext(ctx context.Context, s callScope, _ struct{}) (result vaultContext, err error) {
	err = s.view.ReadIndex(ctx, func(snapshot vault.Snapshot) error {
		result.Notes, result.Attachments = snapshot.CountFiles()
		result.Directories = listTopDirectories(snapshot)
		result.Types = snapshot.ListTypes()
		result.Tags = snapshot.ListTags()
		result.Recent = snapshot.SearchNames("", maxRecentNotes)
		result.Problems = snapshot.ListProblems()
		return nil
	})
	if err != nil {
		return result, err
	}
	result.Directories = truncateList(result.Directories, maxListLength, &result.Truncated)
	result.Types = truncateList(result.Types, maxListLength, &result.Truncated)
	for i := range result.Types {
		result.Types[i].Template = "" // the model can read it from the note at Path
	}
	result.Tags = truncateList(result.Tags, maxListLength, &result.Truncated)
	result.Problems = truncateList(result.Problems, maxProblems, &result.Truncated)
	return result, nil
}

// listTopDirectories lists directories breadth first. It stops once it has more than maxListLength.
func listTopDirectories(snapshot vault.Snapshot) []directoryCount {
	directories := []directoryCount{{}} // the root
	for i := 0; i < len(directories) && len(directories) <= maxListLength+1; i++ {
		entries, _ := snapshot.ListDirectory(directories[i].Path) // ListProblems reports an unreadable directory
		for _, e := range entries {
			if e.Kind == vault.KindDirectory {
				directories = append(directories, directoryCount{e.Path, e.Notes})
			}
		}
	}
	return directories[1:]
}
