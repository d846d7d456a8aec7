package conventions

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sidenote/backend/moment"
	"sidenote/backend/note"
)

// placeholderPattern captures a name, an offset's count and unit, and a Moment pattern, as in {{date+3d:YYYY}}.
var placeholderPattern = regexp.MustCompile(
	`(?i)\{\{\s*(title|date|time|yesterday|tomorrow)\s*(?:([+-]\d{1,6})([yqmwdhs]))?\s*(?::([^{}\n]+))?\}\}`)

// FillTemplate replaces the placeholders in template for a note called title, at the time now. Others stay as they are.
func (c Conventions) FillTemplate(template, title string, now time.Time) string {
	return placeholderPattern.ReplaceAllStringFunc(template, func(placeholder string) string {
		groups := placeholderPattern.FindStringSubmatch(placeholder)
		instant := now
		format := c.Templates.DateFormat
		switch strings.ToLower(groups[1]) {
		case "title":
			return title
		case "time":
			format = c.Templates.TimeFormat
		case "yesterday":
			instant = AddDays(now, -1)
			format = c.Daily.Format
		case "tomorrow":
			instant = AddDays(now, 1)
			format = c.Daily.Format
		}
		count, _ := strconv.Atoi(groups[2]) // 0 without an offset
		return moment.Format(addOffset(instant, count, groups[3]), cmp.Or(strings.TrimSpace(groups[4]), format))
	})
}

// FillDailyTemplate is FillTemplate for the note of day. There, {{date}} is written as in the note's name.
func (c Conventions) FillDailyTemplate(template string, day time.Time) string {
	c.Daily.Format = c.Daily.Format[strings.LastIndexByte(c.Daily.Format, '/')+1:]
	c.Templates.DateFormat = c.Daily.Format
	return c.FillTemplate(template, moment.Format(day, c.Daily.Format), day)
}

// addOffset follows Moment, in which M is a month and m a minute.
func addOffset(t time.Time, count int, unit string) time.Time {
	switch unit {
	case "M":
		return moment.AddMonths(t, count)
	case "m":
		return t.Add(time.Duration(count) * time.Minute)
	}
	switch strings.ToLower(unit) {
	case "y":
		return moment.AddMonths(t, 12*count)
	case "q":
		return moment.AddMonths(t, 3*count)
	case "w":
		return AddDays(t, 7*count)
	case "d":
		return AddDays(t, count)
	case "h":
		return t.Add(time.Duration(count) * time.Hour)
	default:
		return t.Add(time.Duration(count) * time.Second)
	}
}

// An Insertion is how a filled template changes a note.
type Insertion struct {
	OldFrontmatter string `json:"old_frontmatter"` // the start of the note, which NewFrontmatter replaces
	NewFrontmatter string `json:"new_frontmatter"`
	Body           string `json:"body"` // goes at the caret
}

// PlanInsertion merges the properties of template into those of text. A value that text has is kept, and a list
// gains the items that it lacks.
func PlanInsertion(text, template string) (Insertion, error) {
	current, added := note.ParseFrontmatter(text), note.ParseFrontmatter(template)
	insertion := Insertion{OldFrontmatter: text[:current.Body], Body: template[added.Body:]}
	merged := insertion.OldFrontmatter
	if merged == "" {
		merged = template[:added.Body]
		added.Properties = nil
	}
	for _, property := range added.Properties {
		var err error
		merged, err = mergeProperty(merged, current.Get(property.Key), property)
		if err != nil {
			return Insertion{}, err
		}
	}
	if merged != "" && !strings.HasSuffix(merged, "\n") {
		merged += "\n"
	}
	insertion.NewFrontmatter = merged
	return insertion, nil
}

func mergeProperty(frontmatter string, current, added note.Property) (merged string, err error) {
	if current.Key == "" || len(current.Values()) == 0 && len(added.Values()) > 0 {
		return note.SetProperty(frontmatter, cmp.Or(current.Key, added.Key), added.JSON())
	}
	if current.Kind != note.List && added.Kind != note.List || current.Kind == note.Nested {
		return frontmatter, nil
	}
	for _, item := range added.Values() {
		if err == nil && !slices.Contains(current.Values(), item) {
			frontmatter, err = note.AddPropertyItem(frontmatter, current.Key, item)
		}
	}
	return frontmatter, err
}

// AppendContent returns the note that a filled template and content make together. The values of content win.
func AppendContent(template, content string) (string, error) {
	if content == "" {
		return template, nil
	}
	insertion, err := PlanInsertion(content, template)
	body := insertion.Body
	if strings.TrimSpace(body) != "" {
		body = strings.TrimRight(body, "\n") + "\n\n"
	}
	return insertion.NewFrontmatter + body + content[len(insertion.OldFrontmatter):], err
}
