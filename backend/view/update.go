package view

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"sidenote/backend/index"
	"sidenote/backend/view/expression"
)

// maxIncrementalFiles is the number of files past which building all rows, on all cores, is faster than an update.
const maxIncrementalFiles = 1000

// Update makes the result current. It evaluates only the files that changed, and the rows that read something of
// them. After an error only Update may be called.
func (r *Result) Update(ctx context.Context, source Source) error {
	changes, isIncremental := r.listChanges(ctx, source)
	var err error
	if isIncremental {
		if r.env.WasStopped() { // a summary may hold that error
			r.invalidateGroups()
		}
		r.bindSource(ctx, source)
		isIncremental, err = r.applyChanges(changes)
	}
	if !isIncremental && err == nil {
		err = r.buildRows(ctx, source)
		r.bindSource(ctx, source)
		r.groupRows()
	}
	err = cmp.Or(err, context.Cause(ctx)) // a row may hold that error
	if err != nil {
		r.env = nil
	}
	return err
}

// listChanges returns the changes to the index since the last Update. ok is false if any row may have changed.
func (r *Result) listChanges(ctx context.Context, source Source) (changes []index.Change, ok bool) {
	isSameMinute := source.Now.Truncate(time.Minute).Equal(r.buildTime.Truncate(time.Minute))
	if r.env == nil || !maps.Equal(source.Types, r.env.Types) || r.plan.readsClock && !isSameMinute {
		return nil, false
	}
	changes, ok = source.Files.ListChanges(r.indexRevision)
	if !ok || len(changes) == 0 {
		return nil, ok
	}
	source.Now = r.env.Now // so that only the changes can make a difference
	return changes, r.plan.program.Bind(ctx, source, r.thisPath).HasSameConstants(r.env)
}

// applyChanges evaluates the files that changes affect. It returns false, and changes no row, if they are too many.
func (r *Result) applyChanges(changes []index.Change) (isApplied bool, err error) {
	if len(changes) == 0 {
		return true, nil
	}
	r.growTo(r.env.Files.CountIDs())
	var invalidated []expression.Dependency
	staleIDs := map[int]bool{}
	for _, change := range changes {
		invalidated = append(invalidated, expression.ListInvalidated(change)...)
		if change.PreviousID >= 0 {
			staleIDs[change.PreviousID] = true
		}
		if f := r.env.Files.GetFile(change.Path); f != nil {
			staleIDs[f.GetID()] = true
		}
	}
	if !r.dependencies.addDependents(staleIDs, invalidated) {
		return false, nil
	}
	isShown := func(d expression.Dependency) bool { return r.shownDependencies[d] }
	isShownStale := slices.ContainsFunc(invalidated, isShown)
	hasChanged, err := r.replaceRows(staleIDs)
	if isShownStale || hasChanged && r.plan.hasCustomSummary {
		r.invalidateGroups()
	}
	if isShownStale || hasChanged {
		r.revision++
	}
	return true, err
}

// replaceRows evaluates the files that now have ids, in place of the rows that had them.
func (r *Result) replaceRows(ids map[int]bool) (hasChanged bool, err error) {
	builder := r.newRowBuilder(r.env, new(atomic.Int64))
	removed := map[string]*row{} // by path, since a new version of a file may have another ID
	added := map[string]*row{}
	for id := range ids {
		previous := r.rowsByID[id]
		var current *row
		r.dependencies.byID[id] = dependencySet{}
		if f := r.env.Files.GetFileByID(id); f != nil {
			if current, err = builder.buildRow(f); err != nil {
				return false, err
			}
		}
		hasChanged = hasChanged || r.failures[id] != nil || builder.failures[id] != nil
		delete(r.failures, id)
		if previous != nil && current != nil && previous.file == current.file && previous.sortKey == current.sortKey &&
			hasSameInputs(previous, current) {
			continue
		}
		r.rowsByID[id] = current
		if previous != nil {
			removed[previous.file.Path] = previous
		}
		if current != nil {
			added[current.file.Path] = current
		}
	}
	builder.mergeInto(r)
	r.regroupRows(removed, added)
	return hasChanged || len(removed)+len(added) > 0, nil
}

// hasSameInputs reports whether both rows exist, and count alike in the groups and the summaries.
func hasSameInputs(a, b *row) bool {
	return a != nil && b != nil && a.groupKey == b.groupKey &&
		slices.EqualFunc(a.values, b.values, expression.AreIdentical)
}

// A dependencySet is a Bloom filter of dependencies, with one word for each kind.
type dependencySet [expression.DependencyKindCount]uint64

func getDependencyMask(d expression.Dependency) uint64 {
	return 1<<(d.Hash&63) | 1<<(d.Hash>>6&63) | 1<<(d.Hash>>12&63) | 1<<(d.Hash>>18&63)
}

func (s *dependencySet) addDependency(d expression.Dependency) { s[d.Kind] |= getDependencyMask(d) }

func (s *dependencySet) addSet(other dependencySet) {
	for kind := range s {
		s[kind] |= other[kind]
	}
}

// A dependencyIndex holds what the evaluation of each file read, whether or not the filter accepted the file.
type dependencyIndex struct {
	byID  []dependencySet // by index.File.GetID
	union dependencySet   // a superset of each, which spares most changes the scan of byID
}

// addDependents adds to ids the files that may depend on one of invalidated.
// It returns false once ids has more than maxIncrementalFiles.
func (x *dependencyIndex) addDependents(ids map[int]bool, invalidated []expression.Dependency) bool {
	for _, d := range invalidated {
		mask := getDependencyMask(d)
		if x.union[d.Kind]&mask != mask {
			continue
		}
		for id := range x.byID {
			if x.byID[id][d.Kind]&mask != mask {
				continue
			}
			ids[id] = true
			if len(ids) > maxIncrementalFiles {
				return false
			}
		}
	}
	return true
}
