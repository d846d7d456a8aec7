package tools

import (
	"errors"
	"strings"
	"time"

	"sidenote/backend/conventions"
	"sidenote/backend/note"
	"sidenote/backend/vault"
)

// writeInput is the input of a tool that writes.
type writeInput interface {
	// getOperands returns the name of the file that the call changes and of the one that it creates, or "".
	getOperands() (source, destination string)
}

func (input pathInput) getOperands() (source, destination string)   { return input.Path, "" }
func (input createInput) getOperands() (source, destination string) { return "", input.Path }
func (input moveInput) getOperands() (source, destination string)   { return input.From, input.To }

type pathResult struct {
	Path string `json:"path"`
}

func toPathResult(outcome vault.Outcome) pathResult { return pathResult{outcome.Path} }

type createInput struct {
	Path     string  `json:"path,omitempty" jsonschema:"such as Folder/Name.md"`
	Content  *string `json:"content,omitempty" jsonschema:"the text, with any frontmatter; it follows a template's"`
	Template string  `json:"template,omitempty" jsonschema:"a template's name or path"`
	Daily    string  `json:"daily,omitempty" jsonschema:"YYYY-MM-DD or today, in place of path: that day's note"`
}

func createNote(input createInput) vault.Operation {
	var content string
	if input.Content != nil {
		content = *input.Content
	}
	switch {
	case (input.Path == "") == (input.Daily == ""):
		return vault.NewFailedOperation(errors.New("create_note takes either path or daily"))
	case input.Daily != "":
		day, err := conventions.ParseDay(input.Daily, time.Now())
		if err != nil {
			return vault.NewFailedOperation(err)
		}
		return vault.CreateDailyNote(day, input.Template, content)
	case input.Template != "":
		return vault.CreateFromTemplate(input.Path, input.Template, content, time.Now())
	case input.Content == nil:
		return vault.NewFailedOperation(errors.New("create_note needs content or a template"))
	default:
		return vault.Create(input.Path, content)
	}
}

type appendInput struct {
	pathInput
	Text    string `json:"text"`
	Heading string `json:"heading,omitempty" jsonschema:"its text; where several match, Parent#Heading or ## Heading"`
}

func appendToNote(input appendInput) vault.Operation {
	return vault.Rewrite(input.Path, func(text string) (string, error) {
		if strings.TrimSpace(input.Text) == "" {
			return "", errors.New("the text is empty; give what to add")
		}
		return note.Append(text, input.Text, input.Heading)
	})
}

type moveInput struct {
	From string `json:"from" jsonschema:"a note, an attachment or a folder"`
	To   string `json:"to" jsonschema:"its new path from the top of the vault, or a folder to move it into"`
}

type moveResult struct {
	Path      string   `json:"path"`
	Updated   []string `json:"updated" jsonschema:"the notes whose links were rewritten"`
	Truncated bool     `json:"truncated,omitempty"`
}

func moveNote(input moveInput) vault.Operation { return vault.Move(input.From, input.To) }

func toMoveResult(outcome vault.Outcome) moveResult {
	result := moveResult{Path: outcome.Path}
	result.Updated = truncateList(outcome.Updated, maxLinks, &result.Truncated)
	return result
}

func trashNote(input pathInput) vault.Operation { return vault.Trash(input.Path) }
