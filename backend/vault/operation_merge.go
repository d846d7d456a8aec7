package vault

import (
	"fmt"
	"slices"

	"sidenote/backend/note"
	"sidenote/backend/vault/mover"
	"sidenote/backend/vault/vaultfs"
)

// MergeNotes appends the note from to the note to, as note.Combine does, redirects
// every link from the one to the other, and moves from to the trash.
func MergeNotes(from, to string) Operation {
	return Operation{needsAllLinks: true, buildPlan: func(pl planner) (plan, error) {
		from, err := pl.findNote(from)
		if err != nil {
			return plan{}, err
		}
		to, err := pl.findNote(to)
		if err != nil {
			return plan{}, err
		}
		if from == to {
			return plan{}, fmt.Errorf("%s cannot be merged into itself", from)
		}
		if err := pl.checkStaysPrivate(from, to); err != nil {
			return plan{}, err
		}
		return pl.planMerge(from, to)
	}}
}

// checkStaysPrivate fails if a model could read the text of the private note from once it is in the note to.
func (pl planner) checkStaysPrivate(from, to string) error {
	isSourcePrivate, err := pl.vault.private.IsStored(from)
	if err != nil || !isSourcePrivate {
		return err
	}
	isTargetPrivate, err := pl.vault.private.IsStored(to)
	if err != nil || isTargetPrivate {
		return err
	}
	return fmt.Errorf("%s is private and %s is not; keep the private note, or make the other private first", from, to)
}

func (pl planner) planMerge(from, to string) (plan, error) {
	changes := pl.newChangeSet()
	source, err := changes.mergeTexts(from, to)
	if err != nil {
		return plan{}, err
	}
	trashPath, saveTrashRecords, err := loadTrash(pl.vault).ReservePath(from)
	if err != nil {
		return plan{}, err
	}
	target := changes.byPath[to]
	symlinks := pl.index.PlanMove(map[string]string{from: to}).ListSymlinkUpdates()
	p := changes.toPlan(mover.Batch{
		From: from, To: trashPath, Symlinks: symlinks,
		// The source stays in the vault unless the target has all of its text.
		RequiredHashes: map[string]string{
			from: vaultfs.Hash(source.data), to: vaultfs.Hash(note.Encode(target.after, target.encoding)),
		},
	}, keepPath)
	p.Path = to
	p.edits = slices.Insert(p.edits, 0, Edit{Path: from, Op: OpDeleted, Before: source.before})
	p.touchedPaths = append(p.touchedPaths, from)
	p.trashPaths = map[string]string{from: trashPath}
	applyBatch := p.apply
	p.apply = func() error {
		saveTrashRecords()
		return applyBatch()
	}
	return p, nil
}

// mergeTexts adds the merged text of to and the link updates to the set, and returns from, which it does not add.
func (c *changeSet) mergeTexts(from, to string) (source *fileChange, err error) {
	keepText := func(_, text string) (string, error) { return text, nil }
	if err := c.editFiles([]string{from, to}, requiredEdit, keepText); err != nil {
		return nil, err
	}
	source = c.byPath[from]
	target := c.byPath[to]
	alias := note.GetStem(from)
	if note.NormalizeName(alias) == note.NormalizeName(note.GetStem(to)) {
		alias = ""
	}
	combineNotes := func() (note.Combined, error) {
		combined, err := note.Combine(source.after, alias, target.after)
		if err != nil {
			return combined, fmt.Errorf("cannot merge %s into %s: %w", from, to, err)
		}
		return combined, validateText(to, combined.Text)
	}
	// A draft determines where links must lead. The links of each note are updated
	// while it is still separate, since they resolve from its own path.
	draft, err := combineNotes()
	if err != nil {
		return nil, err
	}
	updater := c.newLinkUpdater()
	pending, err := updater.runRound(revisions{
		from: {before: source.before, anchors: draft.SourceAnchors, mergedInto: to},
		to:   {before: target.before, after: draft.Text, anchors: draft.TargetAnchors},
	})
	if err != nil {
		return nil, err
	}
	merged, err := combineNotes()
	if err != nil {
		return nil, err
	}
	target.after = merged.Text
	delete(c.byPath, from)
	delete(pending, from)
	delete(pending, to)
	pending.addIfTargetsDiffer(to, draft.Text, merged.Text)
	return source, updater.updateLinks(pending)
}
