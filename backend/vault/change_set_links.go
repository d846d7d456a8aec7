package vault

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"sidenote/backend/index"
	"sidenote/backend/note"
)

// maxLinkRounds bounds a chain of headings or titles that each contain a link to the previous one.
const maxLinkRounds = 8

// A revision is a change to a note's title, aliases, headings or block ids, through which links reach it.
type revision struct {
	before, after string
	anchors       note.AnchorMap
	mergedInto    string // the note that replaces it; "" if it remains
}

// revisions holds a revision by the path of its note.
type revisions map[string]*revision

// addIfTargetsDiffer adds the revision of rel from before to after, unless that cannot affect a link.
func (r revisions) addIfTargetsDiffer(rel, before, after string) {
	if before != after && note.IsNote(rel) && !index.HaveSameLinkTargets(before, after) {
		r[rel] = &revision{before: before, after: after, anchors: note.NewAnchorMap(before, after)}
	}
}

// editAndListRevisions is editFiles that also returns the revisions that edit made.
func (c *changeSet) editAndListRevisions(paths []string, role editRole, edit fileEdit) (revisions, error) {
	var mu sync.Mutex
	all := revisions{}
	err := c.editFiles(paths, role, func(rel, before string) (string, error) {
		after, err := edit(rel, before)
		if err != nil {
			return "", err
		}
		found := revisions{}
		found.addIfTargetsDiffer(rel, before, after)
		mu.Lock()
		defer mu.Unlock()
		maps.Copy(all, found)
		return after, nil
	})
	return all, err
}

// A linkUpdater adds to a changeSet the edits that keep every link of the vault reaching what it reached.
type linkUpdater struct {
	*changeSet
	entries map[string]*index.File // of the revised notes, as the links in the set now expect them; nil if merged
}

func (c *changeSet) newLinkUpdater() linkUpdater { return linkUpdater{c, map[string]*index.File{}} }

// updateLinks updates the links to the notes of pending. A link in a heading changes that heading, so it repeats.
func (u linkUpdater) updateLinks(pending revisions) (err error) {
	for range maxLinkRounds {
		if len(pending) == 0 {
			return nil
		}
		pending, err = u.runRound(pending)
		if err != nil {
			return err
		}
	}
	return errors.New("nothing was changed, since headings that contain links to each other cannot all be kept")
}

// runRound updates the links to the notes of revised once, and returns the revisions that this made.
func (u linkUpdater) runRound(revised revisions) (revisions, error) {
	var parser index.Parser
	var versions []*index.File
	before := maps.Clone(u.entries)
	mergedInto := map[string]string{}
	for rel, r := range revised {
		before[rel] = parser.Parse(index.Source{Path: rel, Text: r.before})
		versions = append(versions, before[rel])
		if r.mergedInto != "" {
			mergedInto[rel] = r.mergedInto
			u.entries[rel] = nil
		} else {
			u.entries[rel] = parser.Parse(index.Source{Path: rel, Text: r.after})
			versions = append(versions, u.entries[rel])
		}
	}
	move := u.index.PlanEdits(before, u.entries, mergedInto)
	sources := slices.AppendSeq(move.ListLinkSources(versions), maps.Keys(revised))
	sources = slices.AppendSeq(sources, maps.Keys(u.byPath)) // the index lacks their new links
	sources = slices.DeleteFunc(sources, func(rel string) bool {
		entry, isRevised := before[rel]
		return isRevised && entry == nil // merged in an earlier round
	})
	slices.Sort(sources)
	next, err := u.editAndListRevisions(slices.Compact(sources), linkUpdate, func(rel, text string) (string, error) {
		text, err := note.RewriteAnchors(rel, text, func(l note.Link) *note.AnchorMap {
			if r := revised[move.ResolveBefore(rel, l.GetAddress())]; r != nil {
				return &r.anchors
			}
			return nil
		})
		if err != nil {
			return "", err
		}
		return move.RewriteLinks(rel, text)
	})
	if err != nil {
		return nil, fmt.Errorf("nothing was changed, since a link would break: %w", err)
	}
	return next, nil
}
