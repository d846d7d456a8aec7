package review

import (
	"sidenote/backend/hunk"
	"sidenote/backend/note"
	"sidenote/backend/vault/journal"
)

// OutlineProposal returns the Outline of edits that await approval: of the first maxFiles, or of all for -1.
func OutlineProposal(edits []journal.Edit, maxFiles int) Outline {
	isPartial := maxFiles >= 0 && len(edits) > maxFiles
	if isPartial {
		edits = edits[:maxFiles]
	}
	files := make([]OutlineFile, len(edits))
	for i, edit := range edits {
		files[i] = OutlineFile{
			File: int64(i), Path: edit.Path, Op: edit.Op, From: edit.From,
			Status: StatusProposed, IsOptional: edit.IsOptional,
		}
		if edit.Op != journal.OpDeleted {
			files[i].summary = hunk.Summarize(DiffProposal(edit).Hunks)
		}
	}
	return groupFiles(files, isPartial)
}

// DiffProposal returns the hunks of an edit that awaits approval.
func DiffProposal(edit journal.Edit) FileDiff {
	return FileDiff{Hunks: diffTexts(note.NormalizeLineEndings(edit.Before), note.NormalizeLineEndings(edit.After))}
}

func diffTexts(before, after string) []hunk.Hunk {
	return hunk.Split(after, note.ComputeMarks(before, after))
}
