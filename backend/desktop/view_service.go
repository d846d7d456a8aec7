package desktop

import (
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"sidenote/backend/diagnostics"
	"sidenote/backend/note"
	"sidenote/backend/vault"
	"sidenote/backend/vault/review"
	"sidenote/backend/view"
	"sidenote/backend/view/editing"
)

// ViewService evaluates and edits views: Bases, Tolaria's saved views, and YAML that has no file.
type ViewService struct{ app *App }

const (
	viewPageSize    = 50
	maxViewGroups   = 2000
	maxCalendarRows = 1500
)

// ViewSource identifies one view.
type ViewSource struct {
	Path string `json:"path,omitempty"` // of its file
	Text string `json:"text,omitempty"` // its YAML, if Path is empty
	View string `json:"view,omitempty"` // its name; the default is the first view
	This string `json:"this,omitempty"` // the path of the file that `this` refers to
}

// ViewRequest asks for pages of viewPageSize rows, by their indexes.
type ViewRequest struct {
	Source      ViewSource `json:"source"`
	Revision    string     `json:"revision,omitempty"` // of the last response
	Pages       []int      `json:"pages"`
	CachedPages []int      `json:"cached_pages,omitempty"` // sent only if Revision is out of date
	CursorPath  string     `json:"cursor_path,omitempty"`
	FirstDay    string     `json:"first_day,omitempty"` // that a calendar displays, as 2027-01-31
	LastDay     string     `json:"last_day,omitempty"`
}

// ViewResponse is from one state of the vault.
type ViewResponse struct {
	Revision    string            `json:"revision"`
	State       *ViewState        `json:"state,omitempty"` // nil if the request's revision is current
	Pages       map[int][]ViewRow `json:"pages"`
	CursorIndex int               `json:"cursor_index"` // of the row at CursorPath, or -1
}

// ViewState is everything about a view but its pages of rows.
type ViewState struct {
	ViewEntry
	Index     int                  `json:"index"` // in Views, or -1 if no view has the requested name
	Views     []ViewEntry          `json:"views"`
	Settings  editing.ViewSettings `json:"settings"`
	Error     string               `json:"error,omitempty"` // why the view has no result
	Total     int                  `json:"total"`
	Columns   []view.Column        `json:"columns"`
	Groups    []view.Group         `json:"groups,omitempty"`
	Summaries map[string]view.Cell `json:"summaries,omitempty"`
	Warnings  []string             `json:"warnings,omitempty"`
	Calendar  *CalendarRows        `json:"calendar,omitempty"`
}

// ViewEntry is one of the views of a file.
type ViewEntry struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Layout string `json:"layout"`
}

// CalendarRows are the first rows within the requested days, and the first that have no date.
type CalendarRows struct {
	Rows         []ViewRow `json:"rows"`
	Total        int       `json:"total"`
	UndatedRows  []ViewRow `json:"undated_rows"`
	UndatedTotal int       `json:"undated_total"`
}

// ViewRow is a row with the changes to its file that await review.
type ViewRow struct {
	view.Row
	Change *RowChange `json:"change,omitempty"`
}

// RowChange is the agents' unreviewed changes to a file.
type RowChange struct {
	// PreviousTexts has the earlier value of each changed property, by its key in lower case.
	PreviousTexts map[string]string `json:"previous_texts"`
}

// ListViewFiles returns the paths of the vault's views.
func (s *ViewService) ListViewFiles() (paths []string, err error) {
	err = s.readSnapshot(func(snapshot vault.Snapshot) { paths = snapshot.ListViewFiles() })
	return paths, err
}

// QueryView evaluates a view. It fails if the file cannot be read or parsed; an error of one view is in its state.
func (s *ViewService) QueryView(request ViewRequest) (ViewResponse, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return ViewResponse{}, err
	}
	opened, err := w.openView(request.Source)
	if err != nil {
		return ViewResponse{}, err
	}
	response := ViewResponse{Pages: map[int][]ViewRow{}, CursorIndex: -1}
	err = opened.readResult(w, func(result *view.Result) { response.readResult(opened, result, request) })
	if err != nil {
		state := opened.newState()
		state.Error = err.Error()
		response.State = &state
		for _, page := range slices.Concat(request.Pages, request.CachedPages) {
			response.Pages[page] = nil
		}
		return response, nil //nolint:nilerr // the toolbar stays, so that the user can correct the view
	}
	response.markChanges(w)
	return response, nil
}

func (response *ViewResponse) readResult(opened *openView, result *view.Result, request ViewRequest) {
	response.Revision = fmt.Sprint(opened.id, ".", result.Revision())
	pages := request.Pages
	if response.Revision != request.Revision {
		response.State = readState(opened, result, request)
		pages = slices.Concat(pages, request.CachedPages)
	}
	for _, page := range pages {
		response.Pages[page] = wrapRows(result.GetRows(max(page, 0)*viewPageSize, viewPageSize))
	}
	if request.CursorPath != "" {
		response.CursorIndex = result.FindRow(request.CursorPath)
	}
}

func readState(opened *openView, result *view.Result, request ViewRequest) *ViewState {
	state := opened.newState()
	state.Total = result.Total()
	state.Columns = result.Columns()
	state.Groups = result.ListGroups()
	state.Summaries = result.GetSummaries()
	state.Warnings = slices.Clone(result.ListWarnings())
	if len(state.Groups) > maxViewGroups {
		state.Groups = nil
		state.Warnings = append(state.Warnings,
			fmt.Sprintf("There are more than %d groups, so the rows have no headings.", maxViewGroups))
	}
	if state.Layout == "calendar" && state.Settings.DateProperty != "" && request.FirstDay != "" {
		rows, total := result.GetRowsBetween(request.FirstDay, request.LastDay, maxCalendarRows)
		undatedRows, undatedTotal := result.GetRowsBetween("", "", viewPageSize)
		state.Calendar = &CalendarRows{wrapRows(rows), total, wrapRows(undatedRows), undatedTotal}
	}
	return &state
}

func wrapRows(rows []view.Row) []ViewRow {
	wrapped := make([]ViewRow, len(rows))
	for i, row := range rows {
		wrapped[i].Row = row
	}
	return wrapped
}

// markChanges sets the Change of every row in the response.
func (response *ViewResponse) markChanges(w *activeWorkspace) {
	rowLists := slices.Collect(maps.Values(response.Pages))
	if response.State != nil && response.State.Calendar != nil {
		rowLists = append(rowLists, response.State.Calendar.Rows, response.State.Calendar.UndatedRows)
	}
	for _, rows := range rowLists {
		for i := range rows {
			tracked, err := w.Vault.Reviewer().GetTrackedChanges(rows[i].Path)
			if err != nil {
				// A damaged history must not hide the rows. The list of changes reports it to the user.
				slog.Warn("read a row's tracked changes", "err", diagnostics.RedactError(err))
				return
			}
			rows[i].Change = describeChange(tracked)
		}
	}
}

// describeChange returns nil if nothing awaits review.
func describeChange(tracked review.Tracked) *RowChange {
	if tracked.File == 0 {
		return nil
	}
	var before, after strings.Builder
	for _, piece := range tracked.Pieces {
		before.WriteString(piece.Same + piece.Old)
		after.WriteString(piece.Same + piece.New)
	}
	previousTexts := listPropertyTexts(before.String())
	for key, text := range listPropertyTexts(after.String()) {
		if previous := previousTexts[key]; previous == text {
			delete(previousTexts, key)
		} else {
			previousTexts[key] = previous
		}
	}
	return &RowChange{previousTexts}
}

// listPropertyTexts returns the text of each property of a note that is not empty, by its key in lower case.
func listPropertyTexts(text string) map[string]string {
	texts := map[string]string{}
	for _, property := range note.ParseFrontmatter(text).Properties {
		if value := strings.Join(property.Values(), ", "); value != "" {
			texts[strings.ToLower(property.Key)] = value
		}
	}
	return texts
}

func (s *ViewService) readSnapshot(read func(vault.Snapshot)) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	return w.Vault.ReadIndex(w.ctx, func(snapshot vault.Snapshot) error {
		read(snapshot)
		return nil
	})
}
