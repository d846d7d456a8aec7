// Package view parses Obsidian's Bases and Tolaria's saved views, and evaluates them over an index. It does no I/O.
//
// Both formats parse to a Document. A Result holds the rows of one of its views, in order and in groups, and follows
// the index's changes. Cells are evaluated only for the rows that a caller asks for.
package view

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"sidenote/backend/view/expression"
)

// Format is the syntax of a view file.
type Format string

// The values of Format.
const (
	FormatBase    Format = "base"
	FormatTolaria Format = "tolaria"
)

// Layout is how a view is drawn.
type Layout string

// The values of Layout.
const (
	LayoutTable    Layout = "table"
	LayoutCards    Layout = "cards"
	LayoutList     Layout = "list"
	LayoutKanban   Layout = "kanban"
	LayoutCalendar Layout = "calendar"
)

// Document is a parsed view file. Its property ids are full: note.KEY, file.FIELD or formula.NAME.
type Document struct {
	Format       Format
	Filter       *Filter // of every view; may be nil
	Formulas     []Formula
	DisplayNames map[string]string // by property id
	Summaries    map[string]string // expressions over `values`, by name
	Views        []Definition      // never empty
}

// Formula is a named expression, read as formula.NAME.
type Formula struct {
	Name       string `json:"name"`
	Expression string `json:"expression"`
}

// Definition is one view of a Document.
type Definition struct {
	Name    string
	Type    string // as written
	Layout  Layout // LayoutTable for an unknown Type
	Filter  *Filter
	Columns []string // property ids
	Sort    []Sort
	Limit   int // 0 for none

	GroupBy          *Sort
	GroupOrder       []any // the values of the first groups, as JSON values; nil is the group without a value
	HidesOtherGroups bool  // only the groups of GroupOrder are shown

	Summaries                     map[string]string // a summary's name by property id
	Icon, Color                   string
	Image                         string         // the property id of a card's cover
	DateProperty, EndDateProperty string         // the property ids of a calendar
	Options                       map[string]any // the view's other keys, such as columnSize, as JSON values
	Error                         string         // why the view cannot be evaluated
}

// Sort is a property id and a direction.
type Sort struct {
	Property   string `json:"property"`
	Descending bool   `json:"descending"`
}

// Filter is a group, an expression of Bases or a condition of Tolaria.
type Filter struct {
	Operator   string // of a group: "and", "or", or "not" for none of Children
	Children   []*Filter
	Expression string
	Condition  *Condition
	Line       int // in the file, from 1; 0 if it is not in the file
}

// MaxFileBytes is the size limit of a view file.
const MaxFileBytes = 1 << 20

// NormalizeID returns a property id with its namespace. A bare key is in the namespace note.
func NormalizeID(id string) string { return expression.NormalizeID(id) }

// IsViewFile reports whether file is a Base, or a view of Tolaria.
func IsViewFile(file string) bool {
	return strings.EqualFold(path.Ext(file), ".base") || isYAMLFile(file) && strings.EqualFold(path.Dir(file), "views")
}

func isYAMLFile(file string) bool {
	return slices.Contains([]string{".yml", ".yaml"}, strings.ToLower(path.Ext(file)))
}

// Parse parses the text of a view of Tolaria if file ends in .yml or .yaml, and otherwise of a Base.
// It fails only if text is not a YAML map. Any other fault is the Error of the views that it affects.
func Parse(file, text string) (*Document, error) {
	if len(text) > MaxFileBytes {
		return nil, fmt.Errorf("the view file is larger than the limit of %d MB", MaxFileBytes>>20)
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &document); err != nil {
		return nil, fmt.Errorf("the view is not valid YAML; put an expression that starts with ! or holds \": \" "+
			"in single quotes: %w", err)
	}
	r := &yamlReader{}
	var root *yaml.Node
	if len(document.Content) > 0 {
		root = r.resolveNode(document.Content[0])
	}
	if root != nil && root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("line %d: a view file is a YAML map, with keys such as filters and views", root.Line)
	}
	parse := r.parseBase
	if isYAMLFile(file) {
		parse = r.parseTolariaView
	}
	parsed := parse(root)
	if r.nodeCount > maxNodeCount {
		return nil, fmt.Errorf("the view file has more than the limit of %d YAML nodes, with aliases expanded",
			maxNodeCount)
	}
	return parsed, nil
}

// FindView returns the index of the view called name, preferring the same case. The name "" is the first view.
func (d *Document) FindView(name string) (int, error) {
	var names []string
	for _, definition := range d.Views {
		names = append(names, definition.Name)
	}
	index := slices.Index(names, name)
	if index < 0 {
		index = slices.IndexFunc(names, func(other string) bool { return name == "" || strings.EqualFold(other, name) })
	}
	if index < 0 {
		return 0, fmt.Errorf("there is no view %q; use one of %q", name, names)
	}
	return index, nil
}

func getLayout(viewType string) Layout {
	switch layout := Layout(strings.ToLower(viewType)); layout {
	case LayoutCards, LayoutList, LayoutKanban, LayoutCalendar:
		return layout
	}
	return LayoutTable
}
