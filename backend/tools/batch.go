package tools

import (
	"errors"

	"sidenote/backend/events"
	"sidenote/backend/note"
	"sidenote/backend/vault"
)

// listBatchTools returns the tools that change many notes in one call.
func listBatchTools() []Tool {
	return []Tool{
		newWriteTool(setProperties, toBatchResult, Tool{
			Name:        "set_properties",
			Title:       "Set properties",
			Kind:        events.ToolKindEdit,
			verb:        "Set the properties of",
			destructive: true,
			Description: "Changes frontmatter properties of one note (path), or of many at once (paths or query). " +
				"set replaces a value, a whole list too.",
		}),
		newWriteTool(replaceText, toBatchResult, Tool{
			Name:        "replace_text",
			Title:       "Replace text in notes",
			Kind:        events.ToolKindEdit,
			verb:        "Replace",
			destructive: true,
			deferred:    true,
			Description: `Replaces every occurrence of a literal, case-sensitive text in the notes that paths or ` +
				`query select, in all or none. paths: ["."] is the whole vault. A link's target or a URL changes ` +
				`only if old includes its start, as in "[[Old" or "https://old". Links to a changed heading follow.`,
		}),
		newWriteTool(renameTag, toBatchResult, Tool{
			Name:        "rename_tag",
			Title:       "Rename a tag",
			Kind:        events.ToolKindEdit,
			verb:        "Rename the tag",
			destructive: true,
			deferred:    true,
			Description: "Renames a tag in every note, inline and in frontmatter, with the tags nested under it. " +
				"Code is not changed. Renaming it to a tag that exists merges the two.",
		}),
		newWriteTool(renameProperty, toBatchResult, Tool{
			Name:        "rename_property",
			Title:       "Rename a property",
			Kind:        events.ToolKindEdit,
			verb:        "Rename the property",
			destructive: true,
			deferred:    true,
			Description: "Renames a frontmatter key in every note, and keeps each value and position. " +
				"It changes nothing if a note has both keys.",
		}),
		newWriteTool(renameHeading, toBatchResult, Tool{
			Name:        "rename_heading",
			Title:       "Rename a heading",
			Kind:        events.ToolKindEdit,
			verb:        "Rename the heading",
			destructive: true,
			deferred:    true,
			Description: "Changes the text of one heading, and updates every link and embed that points at it.",
		}),
		newWriteTool(mergeNotes, toBatchResult, Tool{
			Name:        "merge_notes",
			Title:       "Merge two notes",
			Kind:        events.ToolKindEdit,
			verb:        "Merge",
			destructive: true,
			deferred:    true,
			Description: "Appends the note from to the note to, redirects every link to it, and trashes it. " +
				"to gains its properties, list items and aliases, and its name as an alias. Where both set a " +
				"property differently, the value of to stays, and the other is listed at the end of the text.",
		}),
	}
}

type batchResult struct {
	Path             string   `json:"path,omitempty"`
	Updated          []string `json:"updated" jsonschema:"the files whose text changed"`
	TotalUpdated     int      `json:"total_updated"`
	ReplacementCount int      `json:"replacement_count,omitempty"`
	LeftOut          []string `json:"left_out,omitempty" jsonschema:"the files that the user chose not to change"`
	Warning          string   `json:"warning,omitempty"`
	Truncated        bool     `json:"truncated,omitempty"`
}

func toBatchResult(outcome vault.Outcome) batchResult {
	result := batchResult{
		Path: outcome.Path, TotalUpdated: len(outcome.Updated), ReplacementCount: outcome.ReplacementCount,
		Warning: outcome.Warning,
	}
	result.Updated = truncateList(outcome.Updated, maxLinks, &result.Truncated)
	result.LeftOut = truncateList(outcome.Excluded, maxLinks, &result.Truncated)
	return result
}

func (input propertiesInput) getOperands() (source, destination string) { return input.Path, "" }
func (replaceInput) getOperands() (source, destination string)          { return "", "" }
func (renameInput) getOperands() (source, destination string)           { return "", "" }
func (input mergeInput) getOperands() (source, destination string)      { return input.From, input.To }

type propertiesInput struct {
	Path string `json:"path,omitempty"`
	vault.NoteSelection
	note.PropertyChange
}

func setProperties(input propertiesInput) vault.Operation {
	hasSelection := len(input.Paths) > 0 || input.Query != ""
	switch {
	case hasSelection == (input.Path != ""):
		return vault.NewFailedOperation(errors.New("give exactly one of path, paths and query"))
	case input.IsEmpty():
		return vault.NewFailedOperation(errors.New("name a property in set, remove, add_items or remove_items"))
	case hasSelection:
		return vault.EditNotes(input.NoteSelection, input.EditText)
	}
	return vault.Rewrite(input.Path, input.EditText)
}

type replaceInput struct {
	Old string `json:"old"`
	New string `json:"new"`
	vault.NoteSelection
}

func replaceText(input replaceInput) vault.Operation {
	return vault.ReplaceText(input.NoteSelection, input.Old, input.New)
}

type renameInput struct {
	From string `json:"from" jsonschema:"the current name, in any letter case"`
	To   string `json:"to" jsonschema:"the new name"`
}

func renameTag(input renameInput) vault.Operation { return vault.RenameTag(input.From, input.To) }

func renameProperty(input renameInput) vault.Operation {
	return vault.RenameProperty(input.From, input.To)
}

type headingInput struct {
	pathInput
	From string `json:"from" jsonschema:"its text; where several match, Parent#Heading or ## Heading"`
	To   string `json:"to" jsonschema:"its new text; the level stays"`
}

func renameHeading(input headingInput) vault.Operation {
	return vault.RenameHeading(input.Path, input.From, 0, input.To)
}

type mergeInput struct {
	From string `json:"from" jsonschema:"the note that goes to the trash"`
	To   string `json:"to" jsonschema:"the note that remains"`
}

func mergeNotes(input mergeInput) vault.Operation { return vault.MergeNotes(input.From, input.To) }
