package view

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sidenote/backend/index"
	"sidenote/backend/view/expression"
)

// Group is the rows that have one value of the grouped property.
type Group struct {
	Key       string          `json:"key"` // "" for the rows without a value
	Value     Cell            `json:"value"`
	Input     any             `json:"input"`  // the JSON value that puts a note in this group
	Offset    int             `json:"offset"` // of its first row among all rows
	Count     int             `json:"count"`
	Summaries map[string]Cell `json:"summaries"` // by property id
}

// grouping holds the rows of a Result. A view without groupBy has one group, whose key is "".
type grouping struct {
	ranked      rowList // every row, if the view has a limit; groups then has only the first of them
	groups      map[string]*group
	fixedGroups map[string]fixedGroup // those of Definition.GroupOrder, by key
	order       []*group              // nil until listGroups
}

type fixedGroup struct {
	position int
	value    expression.Value
}

type group struct {
	rowList
	key string

	// The fields below are zero until they are read.
	value     expression.Value
	sortKey   string
	summaries map[string]expression.Value
}

// groupRows distributes all rows.
func (r *Result) groupRows() {
	r.fixedGroups = r.listFixedGroups()
	r.groups = map[string]*group{}
	for _, member := range r.rowsByID {
		r.addRow(member)
	}
	r.applyLimit()
}

func (r *Result) listFixedGroups() map[string]fixedGroup {
	v := r.plan.definition
	if v.GroupBy == nil {
		return nil
	}
	groups := map[string]fixedGroup{}
	declared := r.env.Types.Get(strings.TrimPrefix(v.GroupBy.Property, "note."))
	for position, written := range slices.Backward(v.GroupOrder) {
		value := r.parseGroupValue(written, declared)
		groups[r.evaluator.GetGroupKey(value)] = fixedGroup{position, value}
	}
	return groups
}

// parseGroupValue types an item of GroupOrder as the index types a property.
func (r *Result) parseGroupValue(written any, declared index.PropertyType) expression.Value {
	switch written := written.(type) {
	case nil:
		return nil
	case []any:
		return expression.MapSlice(written, func(item any) any { return r.parseGroupValue(item, declared) })
	case string:
		return index.ParseScalar(r.thisPath, written, declared)
	case map[string]any:
		return index.Object{}
	}
	return written
}

func (r *Result) isShown(member *row) bool {
	v := &r.plan.definition
	if member == nil || v.GroupBy == nil || !v.HidesOtherGroups {
		return member != nil
	}
	_, isFixed := r.fixedGroups[member.groupKey]
	return isFixed
}

func (r *Result) getGroup(key string) *group {
	g := r.groups[key]
	if g == nil {
		g = &group{key: key}
		r.groups[key] = g
	}
	return g
}

// getList returns the list that member is kept in.
func (r *Result) getList(member *row) *rowList {
	if r.plan.definition.Limit > 0 {
		return &r.ranked
	}
	return &r.getGroup(member.groupKey).rowList
}

func (r *Result) addRow(member *row) {
	if r.isShown(member) {
		r.getList(member).insertRow(member)
	}
}

// applyLimit fills the groups from the first rows, if the view has a limit.
func (r *Result) applyLimit() {
	if r.plan.definition.Limit == 0 {
		return
	}
	clear(r.groups)
	r.summaries = nil
	for _, member := range r.ranked.sortPrefix(r.plan.definition.Limit) {
		g := r.getGroup(member.groupKey)
		g.rows = append(g.rows, member)
		g.sortedCount++
	}
}

// regroupRows removes and adds rows, both by path. It keeps the summaries that this cannot change.
func (r *Result) regroupRows(removed, added map[string]*row) {
	if len(removed)+len(added) == 0 {
		return
	}
	for _, member := range removed {
		if r.isShown(member) {
			r.getList(member).removeRow(member)
		}
	}
	for _, member := range added {
		r.addRow(member)
	}
	for _, rows := range []map[string]*row{removed, added} {
		for path, member := range rows {
			g := r.getGroup(member.groupKey)
			g.sortKey = ""
			if !hasSameInputs(removed[path], added[path]) {
				g.summaries = nil
				r.summaries = nil
			}
		}
	}
	r.applyLimit()
	r.order = nil
}

// invalidateGroups discards all that was computed from the groups' rows.
func (r *Result) invalidateGroups() {
	for _, g := range r.groups {
		g.sortKey = ""
		g.summaries = nil
	}
	r.summaries = nil
	r.order = nil
}

// listGroups returns the groups in display order: those of GroupOrder, even without rows, then the others by value.
func (r *Result) listGroups() []*group {
	if r.order != nil {
		return r.order
	}
	maps.DeleteFunc(r.groups, func(_ string, g *group) bool { return len(g.rows) == 0 })
	for key := range r.fixedGroups {
		r.getGroup(key)
	}
	for _, g := range r.groups {
		if g.sortKey == "" && r.plan.groupInput >= 0 {
			r.setGroupValue(g)
		}
	}
	getPosition := func(g *group) int {
		if fixed, isFixed := r.fixedGroups[g.key]; isFixed {
			return fixed.position
		}
		return len(r.plan.definition.GroupOrder)
	}
	r.order = slices.SortedFunc(maps.Values(r.groups), func(a, b *group) int {
		return cmp.Or(getPosition(a)-getPosition(b),
			strings.Compare(a.sortKey, b.sortKey), strings.Compare(a.key, b.key))
	})
	return r.order
}

// setGroupValue takes the value of GroupOrder or of the first row, since rows may spell it differently.
func (r *Result) setGroupValue(g *group) {
	fixed, isFixed := r.fixedGroups[g.key]
	switch {
	case g.key == "":
		g.value = nil
	case isFixed:
		g.value = fixed.value
	default:
		g.value = removeLabels(g.sortPrefix(1)[0].values[r.plan.groupInput])
	}
	g.sortKey = string(expression.AppendSortKey(nil, g.value, r.plan.definition.GroupBy.Descending))
}

// removeLabels returns value with bare links, since a label or an anchor belongs to one row and not to its group.
func removeLabels(value expression.Value) expression.Value {
	switch value := value.(type) {
	case *index.Wikilink:
		if value.Target != "" {
			return &index.Wikilink{Source: value.Source, Target: value.Target}
		}
	case []any:
		return expression.MapSlice(value, removeLabels)
	}
	return value
}

// Total returns the number of rows.
func (r *Result) Total() (total int) {
	for _, g := range r.groups {
		total += len(g.rows)
	}
	return total
}

func (r *Result) getGroupSummaries(g *group) map[string]expression.Value {
	if g.summaries == nil {
		g.summaries = r.computeSummaries(g)
	}
	return g.summaries
}

// ListGroups returns the groups in display order, or nil if the view has no groupBy.
func (r *Result) ListGroups() []Group {
	if r.plan.groupInput < 0 {
		return nil
	}
	groups := []Group{}
	offset := 0
	for _, g := range r.listGroups() {
		summaries := r.newSummaryCells(r.getGroupSummaries(g))
		input := r.convertToInput(g.value)
		groups = append(groups, Group{g.key, r.newCell(g.value), input, offset, len(g.rows), summaries})
		offset += len(g.rows)
	}
	return groups
}
