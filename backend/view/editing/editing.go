// Package editing reads and changes the settings that a view's controls display. An edit is spliced into the file's
// text, so comments, unknown keys and every other line stay as they are. The package does no I/O.
package editing

import (
	"maps"
	"slices"
	"strconv"

	"sidenote/backend/view"
	"sidenote/backend/view/expression"
)

// SortKey is a property that rows are sorted or grouped by.
type SortKey struct {
	Property   string `json:"property"`
	Descending bool   `json:"descending,omitempty"`
}

// ViewSettings is what the controls display of one view. Properties are full ids.
type ViewSettings struct {
	IsTolaria        bool                `json:"is_tolaria,omitempty"`
	Layouts          []string            `json:"layouts"`   // that the file's format can store
	Operators        []ConditionOperator `json:"operators"` // likewise
	Filter           FilterNode          `json:"filter"`
	SharedFilter     FilterNode          `json:"shared_filter"` // of every view in the file
	Columns          []string            `json:"columns"`
	Sort             []SortKey           `json:"sort,omitempty"`
	Group            *SortKey            `json:"group,omitempty"`
	HasGroupOrder    bool                `json:"has_group_order,omitempty"`
	Limit            int                 `json:"limit,omitempty"`
	ColumnSizes      map[string]float64  `json:"column_sizes,omitempty"` // in pixels
	Image            string              `json:"image,omitempty"`
	ImageFit         string              `json:"image_fit,omitempty"`
	ImageAspectRatio float64             `json:"image_aspect_ratio,omitempty"`
	CardSize         float64             `json:"card_size,omitempty"`
	DateProperty     string              `json:"date_property,omitempty"`
	EndDateProperty  string              `json:"end_date_property,omitempty"`
}

// ViewEdit is a change to one view. A nil field changes nothing, and an empty value removes its setting.
type ViewEdit struct {
	Name            *string           `json:"name,omitempty"`
	Layout          *string           `json:"layout,omitempty"`
	Filter          *FilterNode       `json:"filter,omitempty"`
	SharedFilter    *FilterNode       `json:"shared_filter,omitempty"`
	Sort            []SortKey         `json:"sort,omitempty"`
	Group           *SortKey          `json:"group,omitempty"`
	Limit           *int              `json:"limit,omitempty"`
	Columns         []string          `json:"columns,omitempty"`
	ColumnSizes     map[string]int    `json:"column_sizes,omitempty"` // only the ids in it change
	Summaries       map[string]string `json:"summaries,omitempty"`    // likewise
	Image           *string           `json:"image,omitempty"`
	DateProperty    *string           `json:"date_property,omitempty"`
	EndDateProperty *string           `json:"end_date_property,omitempty"`
	AddedView       *string           `json:"added_view,omitempty"` // the name of a new table with this filter
	RemovesView     bool              `json:"removes_view,omitempty"`
}

// ReadSettings returns the settings of document.Views[index]. document is the result of parsing text.
func ReadSettings(text string, document *view.Document, index int) ViewSettings {
	definition := document.Views[index]
	s := newSplicer(text)
	imageFit, _ := definition.Options["imageFit"].(string)
	settings := ViewSettings{
		IsTolaria:        document.Format == view.FormatTolaria,
		HasGroupOrder:    len(definition.GroupOrder) > 0,
		Columns:          definition.Columns,
		Limit:            definition.Limit,
		ColumnSizes:      map[string]float64{},
		Image:            definition.Image,
		ImageFit:         imageFit,
		ImageAspectRatio: parseNumber(s.getValue("views", index, "imageAspectRatio")),
		CardSize:         parseNumber(s.getValue("views", index, "cardSize")),
		DateProperty:     definition.DateProperty,
		EndDateProperty:  definition.EndDateProperty,
	}
	for _, key := range definition.Sort {
		settings.Sort = append(settings.Sort, SortKey{key.Property, key.Descending})
	}
	if definition.GroupBy != nil {
		settings.Group = &SortKey{definition.GroupBy.Property, definition.GroupBy.Descending}
	}
	sizes, _ := s.getValue("views", index, "columnSize").(mapping)
	for id, size := range sizes {
		if pixels := parseNumber(size); pixels > 0 {
			settings.ColumnSizes[expression.NormalizeID(id)] = pixels
		}
	}
	if settings.IsTolaria {
		settings.Layouts = []string{"list", "kanban", "calendar"}
		settings.Operators = slices.Sorted(maps.Keys(tolariaOperators))
		settings.Filter = tolariaFilters.readRoot(s.getValue("filters"))
		settings.SharedFilter = tolariaFilters.readRoot(nil)
		return settings
	}
	settings.Layouts = []string{"table", "cards", "list", "kanban", "calendar"}
	settings.Operators = slices.Sorted(maps.Keys(conditionTemplates))
	settings.Filter = baseFilters.readRoot(s.getValue("views", index, "filters"))
	settings.SharedFilter = baseFilters.readRoot(s.getValue("filters"))
	return settings
}

// parseNumber returns 0 unless value is a decimal number, or text that spells one.
func parseNumber(value any) float64 {
	text := formatScalar(value)
	if !numberPattern.MatchString(text) {
		return 0
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0
	}
	return number
}

// ApplyEdit returns text, the content of the file at path with plain line ends, with edit applied to the view viewName.
// The path of a fence's text is "".
func ApplyEdit(path, text, viewName string, edit ViewEdit) (string, error) {
	if err := checkSpliceable(text); err != nil {
		return "", err
	}
	document, err := view.Parse(path, text)
	if err != nil {
		return "", err
	}
	index, err := document.FindView(viewName)
	if err != nil {
		return "", err
	}
	s := newSplicer(text)
	if document.Format == view.FormatTolaria {
		err = editTolariaView(s, edit)
	} else {
		err = baseEditor{s, document, index}.applyEdit(edit)
	}
	if err != nil {
		return "", err
	}
	return s.getText()
}
