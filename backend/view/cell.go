package view

import (
	"regexp"
	"strings"

	"sidenote/backend/index"
	"sidenote/backend/note"
	"sidenote/backend/view/expression"
)

// CellKind is how a Cell is drawn.
type CellKind string

// The values of CellKind.
const (
	CellNull     CellKind = "null"
	CellText     CellKind = "text"
	CellNumber   CellKind = "number"
	CellBoolean  CellKind = "boolean"
	CellDate     CellKind = "date"
	CellDuration CellKind = "duration"
	CellLink     CellKind = "link"
	CellTag      CellKind = "tag"
	CellList     CellKind = "list"
	CellObject   CellKind = "object"
	CellImage    CellKind = "image"
	CellIcon     CellKind = "icon"
	CellHTML     CellKind = "html"
	CellError    CellKind = "error"
)

// Cell is a value for drawing.
type Cell struct {
	Kind CellKind `json:"kind"`
	// Text is a link's label, a tag without its #, an ISO date, an image's address, an icon's name, HTML that is not
	// sanitised, or an error with its position. It is empty for a list.
	Text   string `json:"text"`
	Source string `json:"source,omitempty"` // the text to edit, where it is not Text
	Path   string `json:"path,omitempty"`   // the file that a link or an image reaches
	Target string `json:"target,omitempty"` // of a link: a URL, or a wikilink's target with its anchor
	Items  []Cell `json:"items,omitempty"`
}

func (r *Result) newCell(value expression.Value) Cell {
	switch value := value.(type) {
	case []any:
		return Cell{Kind: CellList, Items: expression.MapSlice(value, r.newCell)}
	case *index.Wikilink:
		return Cell{
			Kind: CellLink, Text: expression.GetLabel(value), Source: value.String(),
			Path: r.resolvePath(value), Target: value.Address(),
		}
	case *index.File:
		return Cell{Kind: CellLink, Text: note.GetStem(value.Path), Path: value.Path, Target: value.Path}
	case expression.Image:
		return Cell{Kind: CellImage, Text: value.Target, Path: r.resolvePath((*index.Wikilink)(&value))}
	case index.TagName:
		return Cell{Kind: CellTag, Text: strings.TrimPrefix(string(value), "#")}
	}
	return Cell{Kind: getScalarKind(value), Text: expression.ToString(value)}
}

func getScalarKind(value expression.Value) CellKind {
	switch value.(type) {
	case nil:
		return CellNull
	case bool:
		return CellBoolean
	case float64:
		return CellNumber
	case index.Date:
		return CellDate
	case expression.Duration:
		return CellDuration
	case index.Object:
		return CellObject
	case expression.Icon:
		return CellIcon
	case expression.HTML:
		return CellHTML
	case *expression.Error:
		return CellError
	}
	return CellText
}

func (r *Result) resolvePath(link *index.Wikilink) string {
	if expression.IsURL(link.Target) {
		return ""
	}
	if f := r.evaluator.Resolve(link); f != nil {
		return f.Path
	}
	return ""
}

var hexColor = regexp.MustCompile(`^#(?i:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})$`)

// newCoverCell returns an image, a text that is a colour, an error, or nil for no cover.
func (r *Result) newCoverCell(value expression.Value) *Cell {
	if text, _ := value.(string); !hexColor.MatchString(text) {
		value = r.evaluator.ToImage(value)
	}
	if value == nil {
		return nil
	}
	return new(r.newCell(value))
}

// convertToInput returns the JSON value that a property must have to equal value.
func (r *Result) convertToInput(value expression.Value) any {
	switch value := value.(type) {
	case []any:
		return expression.MapSlice(value, r.convertToInput)
	case *index.File:
		return "[[" + r.env.Files.FindShortestTarget("", value.Path) + "]]"
	case index.TagName:
		return strings.TrimPrefix(string(value), "#")
	case *expression.Error:
		return nil
	}
	return expression.ToJSON(value)
}
