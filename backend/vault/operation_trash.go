package vault

import (
	"slices"

	"sidenote/backend/note"
	"sidenote/backend/vault/trash"
)

func loadTrash(v *Vault) trash.Trash { return trash.Load(v.files, v.scanner.FindUnusedPath) }

// Trash moves a note, an attachment or a directory to .trash. It never overwrites there.
func Trash(name string) Operation {
	return Operation{buildPlan: func(pl planner) (plan, error) {
		from, err := pl.findEntry(name)
		if err != nil {
			return plan{}, err
		}
		to, apply, err := loadTrash(pl.vault).PlanAdd(from)
		if err != nil {
			return plan{}, err
		}
		apply = pl.vault.private.WrapRename(from, to, apply)
		p := plan{Path: to, touchedPaths: []string{from}, trashPaths: map[string]string{from: to}, apply: apply}
		paths := pl.tree.ListFiles(from)
		slices.Sort(paths)
		for _, rel := range paths {
			edit := Edit{Path: rel, Op: OpDeleted}
			if note.IsNote(rel) {
				edit.Before = pl.files.ReadTextOrEmpty(rel)
			}
			p.edits = append(p.edits, edit)
		}
		return p, nil
	}}
}

// Restore moves the file or directory at trashed back to its original path, with a number if that
// is now in use. A directory whose path another directory has taken is merged into that one.
func Restore(trashed string) Operation {
	return Operation{buildPlan: func(pl planner) (plan, error) {
		to, apply, err := loadTrash(pl.vault).PlanRestore(trashed)
		return newCreatePlan(to, pl.vault.private.WrapRename(trashed, to, apply)), err
	}}
}
