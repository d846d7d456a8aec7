package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxValueLength is the number of characters that a title gives to a value, so that the note's name still fits.
const maxValueLength = 40

// titleInput holds the input fields that a title names. They have the same names in every tool.
type titleInput struct {
	Query, Question string
	From, To        string
	Old, New        string
	Heading         string
	View, Date      string
	Daily           string
	Set             map[string]any
	Remove          []string
	AddItems        map[string]any `json:"add_items"`
	RemoveItems     map[string]any `json:"remove_items"`
}

// formatTitle returns the verb of a call, the values that it writes, and lastly the note that it acts on.
func (t Tool) formatTitle(arguments json.RawMessage, paths []string) string {
	var input titleInput
	_ = json.Unmarshal(arguments, &input) // Call reports invalid arguments
	target := t.formatTarget(input, paths)
	propertyChange, preposition := input.describePropertyChange()
	switch {
	case propertyChange != "":
		return joinPhrase(propertyChange, preposition, target)
	case input.Old != "":
		change := fmt.Sprintf("%s “%s” with “%s”", t.verb,
			truncateValue(input.Old, maxValueLength/2), truncateValue(input.New, maxValueLength/2))
		return joinPhrase(change, "in", target)
	case slices.Contains(paths, input.From):
		return t.verb + " " + input.From + " " + cmp.Or(destinationPrepositions[t.verb], "to") + " " + input.To
	case input.From != "":
		return joinPhrase(t.verb+" "+input.From+" to "+input.To, "in", target)
	case input.Heading != "" && t.Writes:
		return joinPhrase(t.verb+" "+truncateValue(input.Heading, maxValueLength), "in", target)
	default:
		return joinPhrase(t.verb, t.objectPrefix, target)
	}
}

var destinationPrepositions = map[string]string{"Merge": "into"}

// joinPhrase appends preposition and target to phrase, unless target is empty.
func joinPhrase(phrase, preposition, target string) string {
	if target == "" {
		return phrase
	}
	return phrase + " " + strings.TrimSpace(strings.TrimSpace(preposition)+" "+target)
}

// formatTarget returns what a call searches for, reads or changes.
func (t Tool) formatTarget(input titleInput, paths []string) string {
	switch {
	case input.Query != "" && t.Writes:
		return "the notes that match " + input.Query
	case input.Query != "" || input.Question != "":
		return cmp.Or(input.Query, input.Question)
	case len(paths) > 1:
		return fmt.Sprintf("%d notes", len(paths))
	case len(paths) == 1:
		return getLastSegment(paths[0])
	default:
		return cmp.Or(input.View, input.Date, input.Daily)
	}
}

// describePropertyChange returns a phrase such as "Set status: done", and the preposition that follows it.
// It names the first kind of change in input, and counts the changes of other kinds.
func (input titleInput) describePropertyChange() (phrase, preposition string) {
	otherCount := 0
	for _, change := range []struct {
		verb, preposition string
		values            []string
	}{
		{"Set", "in", formatProperties(input.Set)},
		{"Add", "to", formatProperties(input.AddItems)},
		{"Remove", "from", append(formatProperties(input.RemoveItems), input.Remove...)},
	} {
		if phrase != "" {
			otherCount += len(change.values)
		} else if len(change.values) > 0 {
			phrase = change.verb + " " + truncateValue(strings.Join(change.values, "; "), maxValueLength)
			preposition = change.preposition
		}
	}
	if otherCount > 0 {
		phrase += fmt.Sprintf(" (+%d more)", otherCount)
	}
	return phrase, preposition
}

func formatProperties(properties map[string]any) (formatted []string) {
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		formatted = append(formatted, key+": "+cmp.Or(formatPropertyValue(properties[key]), "empty"))
	}
	return formatted
}

func formatPropertyValue(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = formatPropertyValue(item)
		}
		return strings.Join(items, ", ")
	default:
		encoded, _ := json.Marshal(value) // it was decoded from JSON
		return string(encoded)
	}
}

// truncateValue returns text in at most maxLength characters.
func truncateValue(text string, maxLength int) string {
	if characters := []rune(text); len(characters) > maxLength {
		return string(characters[:maxLength-1]) + "…"
	}
	return text
}
