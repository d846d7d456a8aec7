package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sidenote/backend/access"
	"sidenote/backend/note"
	"sidenote/backend/vault/trash"
	"sidenote/backend/vault/vaultfs"
)

var errRevealingLink = errors.New("nothing was changed, since a link to a private file would no longer " +
	"reach it; choose another name or folder, or leave this to the user")

// RestrictOperation returns op such that it fails, and writes nothing, if it would change a restricted path.
// Links in private files are still updated, and those files are in no preview, outcome or error.
//
// source is the name of the file or directory that op changes, and destination that of the one it creates;
// either may be empty. They are checked first, so that no error depends on a restricted file.
func (w View) RestrictOperation(op Operation, source, destination string) Operation {
	if w.filter == nil {
		return op
	}
	planUnrestricted := op.buildPlan
	op.buildPlan = func(pl planner) (plan, error) {
		pl.Snapshot = w.newSnapshot()
		for _, name := range []string{destination, source} {
			if err := w.CheckPath(access.Write, name); name != "" && err != nil {
				return plan{}, err
			}
		}
		p, err := planUnrestricted(pl)
		if err != nil {
			return plan{}, pl.redactError(err)
		}
		return pl.restrictPlan(p)
	}
	return op
}

func (s Snapshot) restrictPlan(p plan) (plan, error) {
	filter := s.view.filter
	isPrivateLinkUpdate := func(edit Edit) bool { return p.linkUpdates[edit.Path] && filter.IsPrivate(edit.Path) }
	rules := filter.RevealVault()
	for _, edit := range p.edits {
		if isPrivateLinkUpdate(edit) && rules.Check(access.Write, edit.Path) != nil { // a rule's text may name it
			return plan{}, fmt.Errorf("nothing was changed, since a link in a file that the user's rules "+
				"protect would break: %w", access.ErrRestricted)
		}
	}
	p.edits = slices.DeleteFunc(slices.Clone(p.edits), isPrivateLinkUpdate)
	p.Updated = slices.DeleteFunc(slices.Clone(p.Updated), filter.IsPrivate)
	if err := filter.Check(access.Write, s.listAffectedPaths(p)...); err != nil {
		return plan{}, fmt.Errorf("nothing was changed, since the call would move, trash or rewrite "+
			"a restricted file: %w", err)
	}
	if filter.HasPrivatePaths() && s.revealsPrivateName(p) {
		return plan{}, errRevealingLink
	}
	apply := p.apply
	p.apply = func() error { return s.redactError(apply()) }
	return p, nil
}

// listAffectedPaths includes the hidden files and empty directories that move with a directory, which have no edit.
func (s Snapshot) listAffectedPaths(p plan) []string {
	var paths []string
	if p.Path != "" && !vaultfs.IsHidden(p.Path) { // not the destination in the trash
		paths = append(paths, p.Path)
	}
	for _, edit := range p.edits {
		paths = append(paths, edit.Path)
		if edit.From != "" {
			paths = append(paths, edit.From)
		}
	}
	for _, rel := range p.touchedPaths {
		if !s.tree.HasDirectory(rel) {
			continue
		}
		root := s.view.vault.files.Root().FS()
		_ = fs.WalkDir(root, rel, func(entry string, _ fs.DirEntry, _ error) error { // never fails
			paths = append(paths, entry)
			return nil
		})
	}
	return paths
}

// revealsPrivateName reports whether p must write a private name into a visible file to keep a link's target,
// as when [[Monday]] becomes [[Journal/Therapy/Monday]]. p has no edit of a private file.
func (s Snapshot) revealsPrivateName(p plan) bool {
	for _, edit := range p.edits {
		isMerge := len(p.trashPaths) > 0 && edit.Path == p.Path
		if edit.Before == edit.After || edit.Op != OpMoved && !p.linkUpdates[edit.Path] && !isMerge {
			continue
		}
		knownText := edit.Before
		if isMerge {
			knownText += "\n\n" + p.edits[0].Before
		}
		knownNames := newPathSet(splitLinkNames(p.Path))
		for _, link := range note.ParseLinks(edit.Path, knownText) {
			maps.Copy(knownNames, newPathSet(splitLinkNames(link.GetAddress())))
		}
		isRevealing := func(link note.Link) bool { return s.addsPrivateName(edit.Path, link.GetAddress(), knownNames) }
		if slices.ContainsFunc(note.ParseLinks(edit.Path, edit.After), isRevealing) {
			return true
		}
	}
	return false
}

// addsPrivateName reports whether address, a link in the note from, spells a private name that knownNames lacks.
func (s Snapshot) addsPrivateName(from, address string, knownNames map[string]bool) bool {
	for rel := s.index.Resolve(from, address); rel != "" && s.view.filter.IsPrivate(rel); rel = vaultfs.Parent(rel) {
		name := splitLinkNames(path.Base(rel))[0]
		if !knownNames[name] && slices.Contains(splitLinkNames(address), name) {
			return true
		}
	}
	return false
}

func splitLinkNames(address string) []string {
	return strings.Split(strings.TrimSuffix(note.NormalizeName(address), ".md"), "/")
}

// redactError returns err, or a replacement if it names a restricted file.
func (s Snapshot) redactError(err error) error {
	if _, isNotFound := errors.AsType[notFoundError](err); err == nil || isNotFound || s.view.filter == nil {
		return err
	}
	message := " " + err.Error()
	// An error may quote the caller's input, so the result must not depend on what a private directory holds.
	for _, rel := range s.view.filter.ListPrivatePaths() {
		if rel == trash.Dir || !s.mentionsPrivatePath(message, rel) {
			continue
		}
		if errors.Is(err, ErrChanged) {
			return ErrChanged // the operation is planned again
		}
		return fmt.Errorf("the call failed on a file that it may not name: %w", access.ErrPrivate)
	}
	for _, rel := range s.tree.ListFiles("") {
		if !mentionsPath(message, rel) {
			continue
		}
		if restriction := s.view.filter.Check(access.Read, rel); restriction != nil {
			return restriction
		}
	}
	return err
}

func (s Snapshot) mentionsPrivatePath(message, rel string) bool {
	if !s.tree.HasFile(rel) {
		rel += "/"
	}
	return strings.Contains(note.NormalizeName(filepath.ToSlash(message)), note.NormalizeName(rel))
}

// mentionsPath reports whether rel starts a word or a quoted string in message.
func mentionsPath(message, rel string) bool {
	return strings.Contains(message, " "+rel) || strings.Contains(message, `"`+rel)
}
