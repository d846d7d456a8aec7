package view

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// parseTolariaView translates a view of Tolaria, which lists the notes that are not archived.
func (r *yamlReader) parseTolariaView(root *yaml.Node) *Document {
	v := Definition{
		Name:      cmp.Or(r.readTextField(root, "name"), "List"),
		Type:      string(LayoutList),
		Layout:    LayoutList,
		Filter:    r.parseTolariaFilter(r.readField(root, "filters"), 0),
		Columns:   []string{"file.title"},
		Sort:      []Sort{parseTolariaSort(cmp.Or(r.readTextField(root, "sort"), "modified:desc"))},
		Summaries: map[string]string{},
		Options:   map[string]any{},
	}
	for _, item := range r.readItems(r.readField(root, "listPropertiesDisplay")) {
		if key := readText(item); key != "" {
			v.Columns = append(v.Columns, "note."+key)
		}
	}
	r.parseTolariaAppearance(&v, root)
	v.Error = r.takeFault()
	if v.Filter == nil {
		v.Error = "a view of Tolaria needs the key filters; a Base's name ends in .base"
	}
	listedNotes := &Filter{Operator: "and", Children: []*Filter{
		{Expression: `file.ext == "md"`},
		{Condition: &Condition{Field: "archived", Operator: "is_empty"}},
	}}
	return &Document{Format: FormatTolaria, Filter: listedNotes, Views: []Definition{v}}
}

// parseTolariaAppearance reads the keys that a view of Tolaria shares with the key `tolaria` of a Base's view.
func (r *yamlReader) parseTolariaAppearance(v *Definition, n *yaml.Node) {
	v.Icon = r.readTextField(n, "icon")
	v.Color = r.readTextField(n, "color")
	presentation := r.readField(n, "presentation")
	if viewType := r.readTextField(presentation, "type"); viewType != "" {
		v.Type = viewType
		v.Layout = getLayout(viewType)
	}
	if field := r.readTextField(presentation, "groupBy"); field != "" && v.GroupBy == nil {
		v.GroupBy = &Sort{Property: translateTolariaField(field)}
	}
	if !v.HidesOtherGroups {
		v.GroupOrder = r.readJSONItems(r.readField(presentation, "columnOrder"))
	}
	v.DateProperty = cmp.Or(v.DateProperty, translateTolariaField(r.readTextField(presentation, "dateProperty")))
	v.EndDateProperty = cmp.Or(v.EndDateProperty,
		translateTolariaField(r.readTextField(presentation, "endDateProperty")))
}

// translateTolariaField returns the property id of a field that is grouped by or shown in a calendar.
func translateTolariaField(field string) string {
	return NormalizeID(strings.TrimPrefix(field, "property:"))
}

var tolariaSortFields = map[string]string{"modified": "file.mtime", "created": "file.ctime", "title": "file.title"}

func parseTolariaSort(text string) Sort {
	field, direction, found := strings.CutLast(text, ":")
	if !found || !isDescending(direction) && !strings.EqualFold(direction, "asc") {
		field, direction = text, ""
	}
	id := cmp.Or(tolariaSortFields[strings.ToLower(field)], "note."+strings.TrimPrefix(field, "property:"))
	return Sort{id, isDescending(direction)}
}

var tolariaGroupOperators = map[string]string{"all": "and", "any": "or"}

func (r *yamlReader) parseTolariaFilter(n *yaml.Node, depth int) *Filter {
	if n == nil {
		return nil
	}
	if n.Kind == yaml.SequenceNode {
		return r.readGroup("and", n, depth, r.parseTolariaFilter)
	}
	for key, children := range r.readFields(n) {
		if operator := tolariaGroupOperators[key]; operator != "" {
			return r.readGroup(operator, children, depth, r.parseTolariaFilter)
		}
	}
	condition := &Condition{
		Field:    r.readTextField(n, "field"),
		Operator: r.readTextField(n, "op"),
		Value:    r.readJSON(r.readField(n, "value"), 0),
		IsRegex:  strings.EqualFold(r.readTextField(n, "regex"), "true"),
	}
	if written := r.readTextField(n, "value"); written != "" {
		condition.Value = written // 1.10 is compared as it is written
	}
	if condition.Field == "" {
		r.recordFault(n, "a filter has the key all or any, or the keys field and op")
	}
	return &Filter{Condition: condition, Line: n.Line}
}
