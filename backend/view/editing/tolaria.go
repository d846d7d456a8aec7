package editing

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

var tolariaFilters = filterSyntax{
	keysByConjunction: map[string]string{"and": "all", "or": "any"},
	readLeaf:          readTolariaCondition,
	formatLeaf:        formatTolariaCondition,
}

var tolariaOperators = map[ConditionOperator]string{
	Equals: "equals", NotEquals: "not_equals", Contains: "contains", NotContains: "not_contains",
	Less: "before", Greater: "after", IsEmpty: "is_empty", IsNotEmpty: "is_not_empty",
}

// tolariaFields are the ids, other than a note's properties, that a condition can name.
var tolariaFields = map[string]string{"file.name": "filename", "file.title": "title", "file.type": "type"}

// tolariaSortFields are the ids that have a sort field of their own.
var tolariaSortFields = map[string]string{
	"file.mtime": "modified", "file.ctime": "created", "file.name": "title", "file.title": "title",
	"note.status": "status",
}

func findKey[Key comparable](entries map[Key]string, value string) (match Key) {
	for key, candidate := range entries {
		if strings.EqualFold(candidate, value) {
			return key
		}
	}
	return match
}

func readTolariaCondition(source any) FilterNode {
	field := formatScalar(getChild(source, "field"))
	operatorName := formatScalar(getChild(source, "op"))
	value := formatScalar(getChild(source, "value"))
	operator := findKey(tolariaOperators, operatorName)
	if operator == "" || field == "" || getChild(source, "regex") == true {
		return FilterNode{Expression: strings.Join([]string{field, operatorName, value}, " ")}
	}
	return FilterNode{Property: cmp.Or(findKey(tolariaFields, field), "note."+field), Operator: operator, Value: value}
}

func formatTolariaCondition(node FilterNode) any {
	condition := mapping{"field": getTolariaField(node.Property), "op": tolariaOperators[node.Operator]}
	if node.Operator.takesValue() {
		condition["value"] = node.Value
	}
	return condition
}

// getTolariaField returns "" for an id that Tolaria's format cannot name.
func getTolariaField(id string) string {
	if key, isProperty := strings.CutPrefix(id, "note."); isProperty {
		return key
	}
	return tolariaFields[id]
}

// listConditionProperties returns the ids in the conditions under node that are to be written.
func listConditionProperties(node FilterNode) (ids []string) {
	if node.Source == nil {
		ids = append(ids, node.Property)
	}
	for _, child := range node.Children {
		ids = append(ids, listConditionProperties(child)...)
	}
	return ids
}

// validateTolariaEdit returns an error if edit has a setting or a property that Tolaria's format cannot store.
func validateTolariaEdit(edit ViewEdit) error {
	if edit.SharedFilter != nil || edit.Limit != nil || edit.ColumnSizes != nil || edit.Summaries != nil ||
		edit.Image != nil || edit.AddedView != nil || edit.RemovesView || len(edit.Sort) > 1 {
		return errors.New("a view in Tolaria's format has no such setting; make a new view to use it")
	}
	ids := append([]string{}, edit.Columns...)
	if edit.Filter != nil {
		ids = append(ids, listConditionProperties(*edit.Filter)...)
	}
	if edit.Group != nil {
		ids = append(ids, edit.Group.Property)
	}
	if len(edit.Sort) == 1 && tolariaSortFields[edit.Sort[0].Property] == "" {
		ids = append(ids, edit.Sort[0].Property)
	}
	for _, id := range []*string{edit.DateProperty, edit.EndDateProperty} {
		if id != nil {
			ids = append(ids, *id)
		}
	}
	for _, id := range ids {
		if id != "" && getTolariaField(id) == "" {
			return fmt.Errorf("a view in Tolaria's format cannot use %s there; make a new view to use it", id)
		}
	}
	return nil
}

func editTolariaView(file *splicer, edit ViewEdit) error {
	if err := validateTolariaEdit(edit); err != nil {
		return err
	}
	setPresentationProperty := func(key string, id *string) {
		if id != nil {
			file.setValue(omitZero(getTolariaField(*id)), "presentation", key)
		}
	}
	if edit.Name != nil {
		file.setValue(*edit.Name, "name")
	}
	if edit.Layout != nil {
		file.setValue(*edit.Layout, "presentation", "type")
	}
	if edit.Filter != nil {
		filters := tolariaFilters.formatNode(*edit.Filter)
		if filters == nil {
			filters = mapping{"all": []any{}} // the key is required
		}
		file.setValue(filters, "filters")
	}
	if edit.Columns != nil {
		file.setValue(formatTolariaColumns(edit.Columns), "listPropertiesDisplay")
	}
	if edit.Sort != nil {
		file.setValue(formatTolariaSort(edit.Sort), "sort")
	}
	if edit.Group != nil && getTolariaField(edit.Group.Property) != file.getValue("presentation", "groupBy") {
		setPresentationProperty("groupBy", &edit.Group.Property)
		file.setValue(nil, "presentation", "columnOrder")
	}
	setPresentationProperty("dateProperty", edit.DateProperty)
	setPresentationProperty("endDateProperty", edit.EndDateProperty)
	return nil
}

// formatTolariaColumns omits the title, which every row displays.
func formatTolariaColumns(ids []string) []any {
	fields := []any{}
	for _, id := range ids {
		if id != "file.title" && id != "file.name" {
			fields = append(fields, getTolariaField(id))
		}
	}
	return fields
}

func formatTolariaSort(keys []SortKey) any {
	if len(keys) == 0 {
		return nil
	}
	field := cmp.Or(tolariaSortFields[keys[0].Property], "property:"+getTolariaField(keys[0].Property))
	return field + ":" + strings.ToLower(formatDirection(keys[0]))
}
