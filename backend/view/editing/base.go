package editing

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sidenote/backend/view"
)

// A baseEditor edits document.Views[index] of a Base.
type baseEditor struct {
	file     *splicer
	document *view.Document
	index    int
}

func (e baseEditor) getValue(path ...any) any {
	return e.file.getValue(slices.Concat([]any{"views", e.index}, path)...)
}

func (e baseEditor) setValue(value any, path ...any) {
	if len(e.file.getList("views")) == 0 && value != nil {
		e.appendView(e.document.Views[0].Name)
	}
	e.file.setValue(value, slices.Concat([]any{"views", e.index}, path)...)
}

// appendView writes each key in a step of its own, since the keys of one step are sorted.
func (e baseEditor) appendView(name string) {
	index := len(e.file.getList("views"))
	e.file.setValue("table", "views", index, "type")
	e.file.setValue(name, "views", index, "name")
}

func (e baseEditor) applyEdit(edit ViewEdit) error {
	if err := e.editViewList(edit); err != nil {
		return err
	}
	if edit.Layout != nil {
		e.setValue(*edit.Layout, "type")
		if e.getValue("tolaria", "presentation", "type") != nil { // it takes precedence
			e.setValue(*edit.Layout, "tolaria", "presentation", "type")
		}
	}
	if edit.Filter != nil {
		e.setValue(baseFilters.formatRoot(*edit.Filter, e.getValue("filters")), "filters")
	}
	if edit.SharedFilter != nil {
		e.file.setValue(baseFilters.formatRoot(*edit.SharedFilter, e.file.getValue("filters")), "filters")
	}
	if edit.Columns != nil {
		e.setColumns(edit.Columns)
	}
	if edit.Sort != nil {
		e.setSort(edit.Sort)
	}
	if edit.Group != nil {
		e.setGroup(*edit.Group)
	}
	if edit.Limit != nil {
		e.setValue(omitZero(*edit.Limit), "limit")
	}
	for _, id := range slices.Sorted(maps.Keys(edit.ColumnSizes)) {
		e.setByProperty("columnSize", id, omitZero(edit.ColumnSizes[id]))
	}
	for _, id := range slices.Sorted(maps.Keys(edit.Summaries)) {
		e.setByProperty("summaries", id, omitZero(edit.Summaries[id]))
	}
	e.setPropertyOption(edit.Image, "image", "image")
	e.setPropertyOption(edit.DateProperty, "dateProperty", "startDate")
	e.setPropertyOption(edit.EndDateProperty, "endDateProperty", "endDate")
	return nil
}

// editViewList renames, adds or removes a view.
func (e baseEditor) editViewList(edit ViewEdit) error {
	switch {
	case edit.Name != nil:
		if err := e.validateName(*edit.Name, e.index); err != nil {
			return err
		}
		e.setValue(*edit.Name, "name")
	case edit.AddedView != nil:
		if err := e.validateName(*edit.AddedView, -1); err != nil {
			return err
		}
		if len(e.file.getList("views")) == 0 {
			e.appendView(e.document.Views[0].Name)
		}
		e.appendView(*edit.AddedView)
		for _, key := range []string{"filters", "order"} {
			e.file.setValue(e.getValue(key), "views", len(e.document.Views), key)
		}
	case edit.RemovesView && len(e.document.Views) == 1:
		return errors.New("this is the file's only view; move the file to the trash instead")
	case edit.RemovesView:
		e.file.setValue(nil, "views", e.index)
	}
	return nil
}

// validateName checks name for the view at index, which is -1 for a new view.
func (e baseEditor) validateName(name string, index int) error {
	if strings.TrimSpace(name) == "" {
		return errors.New("type a name first")
	}
	if strings.ContainsAny(name, "#^[]|") {
		return errors.New("a view's name cannot contain # ^ [ ] or |, since a link could not name it")
	}
	for other, definition := range e.document.Views {
		if other != index && strings.EqualFold(definition.Name, name) {
			return fmt.Errorf("the file already has a view called %q", definition.Name)
		}
	}
	return nil
}

// shortenID returns id as Obsidian writes it in a list: a note's property has no namespace, unless it needs one.
func shortenID(id string) string {
	if key := strings.TrimPrefix(id, "note."); view.NormalizeID(key) == id {
		return key
	}
	return id
}

func isSameProperty(written any, id string) bool {
	return view.NormalizeID(formatScalar(written)) == id
}

func (e baseEditor) setColumns(ids []string) {
	oldItems, _ := e.getValue("order").([]any)
	items := []any{}
	for _, id := range ids {
		var item any = shortenID(id)
		if i := slices.IndexFunc(oldItems, func(old any) bool { return isSameProperty(old, id) }); i >= 0 {
			item = oldItems[i]
		}
		items = append(items, item)
	}
	e.setValue(items, "order")
}

func (e baseEditor) setSort(keys []SortKey) {
	if len(keys) == 0 {
		e.setValue(nil, "sort")
		return
	}
	oldItems, _ := e.getValue("sort").([]any)
	var items []any
	for _, key := range keys {
		hasProperty := func(old any) bool {
			written := cmp.Or(formatScalar(getChild(old, "property")), formatScalar(getChild(old, "column")))
			return isSameProperty(written, key.Property)
		}
		var item any = mapping{"property": shortenID(key.Property)}
		if i := slices.IndexFunc(oldItems, hasProperty); i >= 0 {
			item = oldItems[i]
		}
		items = append(items, item)
	}
	e.setValue(items, "sort")
	for i, key := range keys {
		e.setValue(formatDirection(key), "sort", i, "direction")
	}
}

func formatDirection(key SortKey) string {
	if key.Descending {
		return "DESC"
	}
	return "ASC"
}

func (e baseEditor) setGroup(key SortKey) {
	old := e.document.Views[e.index].GroupBy
	// groupOrder lists values of the old property, and overrides the direction.
	if old == nil || old.Property != key.Property || old.Descending != key.Descending {
		e.setValue(nil, "groupOrder")
		e.setValue(nil, "tolaria", "presentation", "groupBy")
		e.setValue(nil, "tolaria", "presentation", "columnOrder")
	}
	if key.Property == "" {
		e.setValue(nil, "groupBy")
		return
	}
	if !isSameProperty(e.getValue("groupBy", "property"), key.Property) {
		e.setValue(shortenID(key.Property), "groupBy", "property")
	}
	e.setValue(formatDirection(key), "groupBy", "direction")
}

// setByProperty sets the entry for id, however the file spells it, in the mapping under key.
func (e baseEditor) setByProperty(key, id string, value any) {
	entries, _ := e.getValue(key).(mapping)
	if _, isShort := entries[shortenID(id)]; isShort {
		id = shortenID(id)
	}
	e.setValue(value, key, id)
}

// setPropertyOption writes id, unless it is nil, under key, or under alternativeKey if the view has that.
func (e baseEditor) setPropertyOption(id *string, key, alternativeKey string) {
	if id == nil {
		return
	}
	if e.getValue(key) == nil && e.getValue(alternativeKey) != nil {
		key = alternativeKey
	}
	e.setValue(omitZero(*id), key)
}
