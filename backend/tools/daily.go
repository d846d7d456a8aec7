package tools

import (
	"context"
	"time"

	"sidenote/backend/access"
	"sidenote/backend/conventions"
	"sidenote/backend/events"
	"sidenote/backend/vault"
)

type dailyInput struct {
	Date string `json:"date,omitempty" jsonschema:"YYYY-MM-DD, yesterday or tomorrow; the default is today"`
}

type dailyResult struct {
	Path      string `json:"path"`
	Exists    bool   `json:"exists"`
	Content   string `json:"content"`
	Truncated bool   `json:"truncated,omitempty" jsonschema:"get_note reads the rest"`
}

func newGetDailyNoteTool() Tool {
	return newReadTool(getDailyNote, Tool{
		Name:        "get_daily_note",
		Title:       "Read a daily note",
		Kind:        events.ToolKindRead,
		verb:        "Read the daily note",
		deferred:    true,
		Description: "Reads one day's note, wherever the vault keeps those. To start one, call create_note with daily.",
	})
}

func getDailyNote(ctx context.Context, s callScope, input dailyInput) (result dailyResult, err error) {
	day, err := conventions.ParseDay(input.Date, time.Now())
	if err != nil {
		return result, err
	}
	err = s.view.ReadIndex(ctx, func(snapshot vault.Snapshot) error {
		c, err := snapshot.LoadConventions()
		if err == nil {
			result.Path, result.Exists = snapshot.FindDailyNote(c.Daily, day)
			err = s.view.CheckPath(access.Read, result.Path)
		}
		return err
	})
	if err != nil || !result.Exists {
		return result, err
	}
	dailyNote, err := s.view.ReadNote(result.Path)
	result.Content, result.Truncated = events.TruncateText(dailyNote.Text, maxContentBytes)
	return result, err
}
