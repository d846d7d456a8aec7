package vault

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sidenote/backend/index"
)

// TaskRequest asks for one page of the vault's tasks.
type TaskRequest struct {
	Query   string           `json:"query,omitempty"`  // see index.TaskSelection
	Status  index.TaskStatus `json:"status,omitempty"` // open by default
	IsByDue bool             `json:"by_due,omitempty"` // otherwise by path and line
	Limit   int              `json:"limit"`
	Offset  int              `json:"offset,omitempty"`

	// Pinned tasks are listed in any status, so that one which the user has just ticked keeps its row.
	Pinned []index.TaskLocation `json:"pinned,omitempty"`
}

// TaskPage is one page of tasks.
type TaskPage struct {
	Total   int    `json:"total"`
	Tasks   []Task `json:"tasks"`
	Warning string `json:"warning,omitempty"` // about the query
}

// Task is a checkbox in a note.
type Task struct {
	Path   string           `json:"path"`
	Title  string           `json:"title,omitempty"` // of the note
	Line   int              `json:"line"`
	Text   string           `json:"text"`
	Status index.TaskStatus `json:"status"`
	Due    string           `json:"due,omitempty"` // YYYY-MM-DD
}

// ListTasks returns a page of the tasks in the visible notes.
func (w View) ListTasks(ctx context.Context, request TaskRequest) (page TaskPage, err error) {
	request.Status = cmp.Or(request.Status, index.OpenTasks)
	statuses := []index.TaskStatus{index.OpenTasks, index.DoneTasks, index.AllTasks}
	if !slices.Contains(statuses, request.Status) {
		return page, fmt.Errorf("the status %q is not one of %q", request.Status, statuses)
	}
	if strings.TrimSpace(request.Query) == "" {
		return w.listMatchingTasks(ctx, request, nil)
	}
	query, err := index.ParseQuery(request.Query)
	if err != nil {
		return page, err
	}
	_, warning, err := runQuery(query, func(query *index.Query) (matchCount int, err error) {
		page, err = w.listMatchingTasks(ctx, request, query)
		return page.Total, err
	})
	page.Warning = warning
	return page, err
}

func (w View) listMatchingTasks(ctx context.Context, request TaskRequest, query *index.Query) (TaskPage, error) {
	selection := index.TaskSelection{Status: request.Status, Query: query, Pinned: request.Pinned}
	list, err := queryIndex(ctx, w, func(s Snapshot) *index.TaskList { return s.filterIndex().FindTasks(selection) })
	if err == nil {
		err = list.ApplyQuery(ctx, w.readIndexedText)
	}
	if err != nil {
		return TaskPage{}, err
	}
	getPage := list.GetPageByNote
	if request.IsByDue {
		getPage = list.GetPageByDue
	}
	tasks, total := getPage(max(request.Offset, 0), max(request.Limit, 0))
	page := TaskPage{Total: total, Tasks: make([]Task, len(tasks))}
	for i, task := range tasks {
		page.Tasks[i] = Task{task.File.Path, task.File.Title, task.Line, task.Text, index.OpenTasks, task.Due}
		if task.IsDone {
			page.Tasks[i].Status = index.DoneTasks
		}
	}
	return page, nil
}
