package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sidenote/backend/events"
	"sidenote/backend/index"
	"sidenote/backend/vault"
)

const (
	defaultTaskLimit = 50
	maxTaskLimit     = 200
)

func newListTasksTool() Tool {
	return newReadTool(listTasks, Tool{
		Name:         "list_tasks",
		Title:        "List tasks",
		Kind:         events.ToolKindSearch,
		verb:         "List tasks",
		objectPrefix: "matching ",
		deferred:     true,
		Description: "The checkboxes (- [ ]) of all notes, each with its note, line and due date " +
			"(📅 2027-01-31 or [due:: 2027-01-31]). The query is that of search_notes, tested on each task: words " +
			"match its text or its note's name, tag: its own tags or its note's, and other filters its note.",
	})
}

type tasksInput struct {
	Query  string `json:"query,omitempty"`
	Status string `json:"status,omitempty" jsonschema:"open (the default), done or all"`
	Order  string `json:"order,omitempty" jsonschema:"note (the default), or due for the earliest due date first"`
	Limit  int    `json:"limit,omitempty" jsonschema:"50 by default and 200 at most"`
	Offset int    `json:"offset,omitempty" jsonschema:"how many tasks to skip"`
}

type tasksResult struct {
	vault.TaskPage
	Truncated bool `json:"truncated,omitempty" jsonschema:"there are more tasks: raise offset or narrow the query"`
}

func listTasks(ctx context.Context, s callScope, input tasksInput) (tasksResult, error) {
	if input.Limit < 0 || input.Offset < 0 {
		return tasksResult{}, errNegativeRange
	}
	if !slices.Contains([]string{"", "note", "due"}, input.Order) {
		return tasksResult{}, fmt.Errorf("the order %q is neither note nor due", input.Order)
	}
	page, err := s.view.ListTasks(ctx, vault.TaskRequest{
		Query:   input.Query,
		Status:  index.TaskStatus(input.Status),
		IsByDue: input.Order == "due",
		Limit:   min(cmp.Or(input.Limit, defaultTaskLimit), maxTaskLimit),
		Offset:  input.Offset,
	})
	byteCount := 0
	for i, task := range page.Tasks {
		page.Tasks[i].Title = ""
		byteCount += len(task.Path) + len(task.Text)
		if byteCount > maxContentBytes {
			page.Tasks = page.Tasks[:i]
			break
		}
	}
	return tasksResult{page, input.Offset < page.Total-len(page.Tasks)}, err
}
