package desktop

import (
	"sidenote/backend/note"
	"sidenote/backend/vault"
)

// RunSearch returns a page of a search, with each hit's matching lines.
func (s *VaultService) RunSearch(request vault.SearchRequest) (vault.Results, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return vault.Results{}, err
	}
	return w.Vault.NewView(nil).SearchNotes(w.ctx, request)
}

// ListTasks returns a page of the vault's tasks.
func (s *VaultService) ListTasks(request vault.TaskRequest) (vault.TaskPage, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return vault.TaskPage{}, err
	}
	return w.Vault.NewView(nil).ListTasks(w.ctx, request)
}

// SetTaskDone returns text, the editor's text of the note of task, with the task ticked or not. It touches no file.
func (s *VaultService) SetTaskDone(text string, task vault.Task, isDone bool) (string, error) {
	return note.SetTaskDone(text, task.Line, task.Text, isDone)
}
