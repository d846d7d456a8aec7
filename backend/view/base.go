package view

import (
	"cmp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

func (r *yamlReader) parseBase(root *yaml.Node) *Document {
	d := &Document{Format: FormatBase, DisplayNames: map[string]string{}, Summaries: map[string]string{}}
	d.Filter = r.parseBaseFilter(r.readField(root, "filters"), 0)
	sharedFault := r.takeFault()
	for name, text := range r.readFields(r.readField(root, "formulas")) {
		d.Formulas = append(d.Formulas, Formula{name, readExpression(text)})
	}
	for name, text := range r.readFields(r.readField(root, "summaries")) {
		d.Summaries[name] = readExpression(text)
	}
	for id, name := range r.readFields(r.readField(root, "display")) {
		d.DisplayNames[NormalizeID(id)] = readText(name)
	}
	for id, settings := range r.readFields(r.readField(root, "properties")) {
		d.DisplayNames[NormalizeID(id)] = r.readTextField(settings, "displayName")
	}
	views := r.readItems(r.readField(root, "views"))
	if len(views) == 0 {
		views = append(views, nil)
	}
	for _, n := range views {
		definition := r.parseBaseView(n)
		definition.Error = cmp.Or(sharedFault, r.takeFault())
		d.Views = append(d.Views, definition)
	}
	return d
}

func (r *yamlReader) parseBaseFilter(n *yaml.Node, depth int) *Filter {
	switch {
	case n == nil:
		return nil
	case n.Kind == yaml.ScalarNode && strings.TrimSpace(readExpression(n)) == "":
		return nil
	case n.Kind == yaml.ScalarNode:
		return &Filter{Expression: readExpression(n), Line: n.Line}
	case n.Kind == yaml.SequenceNode:
		return r.readGroup("and", n, depth, r.parseBaseFilter)
	}
	all := &Filter{Operator: "and"}
	for key, children := range r.readFields(n) {
		if key != "and" && key != "or" && key != "not" {
			r.recordFault(n, "a filter is an expression, or a map with the key and, or or not; it has the key %q. "+
				`Put an expression that holds ": " in single quotes`, key)
		}
		all.Children = append(all.Children, r.readGroup(key, children, depth, r.parseBaseFilter))
	}
	if len(all.Children) == 1 {
		return all.Children[0]
	}
	return all
}

func (r *yamlReader) parseBaseView(n *yaml.Node) Definition {
	v := Definition{Type: string(LayoutTable), Summaries: map[string]string{}, Options: map[string]any{}}
	if n != nil && n.Kind != yaml.MappingNode {
		r.recordFault(n, "a view is a map, with keys such as type and name")
	}
	for key, value := range r.readFields(n) {
		if value != nil {
			r.parseBaseViewKey(&v, key, value)
		}
	}
	v.Layout = getLayout(v.Type)
	if extension := r.readField(n, "tolaria"); extension != nil {
		r.parseTolariaAppearance(&v, extension)
	}
	v.Name = cmp.Or(v.Name, strings.ToUpper(string(v.Layout[:1]))+string(v.Layout[1:]))
	if len(v.Columns) == 0 {
		v.Columns = []string{"file.name"}
	}
	return v
}

func (r *yamlReader) parseBaseViewKey(v *Definition, key string, value *yaml.Node) {
	switch key {
	case "type":
		v.Type = value.Value
	case "name":
		v.Name = value.Value
	case "filters":
		v.Filter = r.parseBaseFilter(value, 0)
	case "limit":
		limit, err := strconv.Atoi(value.Value)
		if err != nil || limit < 0 {
			r.recordFault(value, "limit is %q, and must be a whole number", value.Value)
		}
		v.Limit = limit
	case "order":
		for _, item := range r.readItems(value) {
			if id := readText(item); id != "" {
				v.Columns = append(v.Columns, NormalizeID(id))
			}
		}
	case "sort":
		for _, item := range r.readItems(value) {
			if sort := r.parseBaseSort(item); sort != nil {
				v.Sort = append(v.Sort, *sort)
			}
		}
	case "groupBy":
		v.GroupBy = r.parseBaseSort(value)
	case "groupOrder":
		v.GroupOrder = r.readJSONItems(value)
		v.HidesOtherGroups = true
	case "summaries":
		for id, name := range r.readFields(value) {
			v.Summaries[NormalizeID(id)] = readText(name)
		}
	case "image":
		v.Image = NormalizeID(value.Value)
	case "dateProperty", "startDate":
		v.DateProperty = NormalizeID(value.Value)
	case "endDateProperty", "endDate":
		v.EndDateProperty = NormalizeID(value.Value)
	default:
		v.Options[key] = r.readJSON(value, 0)
	}
}

// parseBaseSort accepts {property, direction}, the older {column, direction}, or an id. It returns nil for no id.
func (r *yamlReader) parseBaseSort(n *yaml.Node) *Sort {
	id := cmp.Or(readText(n), r.readTextField(n, "property", "column"))
	if id == "" {
		return nil
	}
	return &Sort{NormalizeID(id), isDescending(r.readTextField(n, "direction"))}
}

func isDescending(direction string) bool {
	return strings.HasPrefix(strings.ToLower(direction), "desc")
}
