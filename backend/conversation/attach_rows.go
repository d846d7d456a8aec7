package conversation

import (
	"context"
	"errors"
	"slices"
	"strings"

	"sidenote/backend/access"
	"sidenote/backend/events"
)

// attachRows keeps those of the paths in item.Text, one a line, that a model may read. No cell is sent, since a formula
// can read any note.
func (c *Conversation) attachRows(ctx context.Context, item *events.Context) error {
	// The user's confirmation of a private view file does not extend to its rows.
	filter, err := c.manager.options.LoadFilter(ctx)
	if err != nil {
		return err
	}
	view := c.manager.vault.NewView(filter)
	paths := slices.DeleteFunc(strings.Split(item.Text, "\n"), func(path string) bool {
		return path == "" || view.CheckPath(access.Read, path) != nil
	})
	if len(paths) == 0 {
		return errors.New("none of these rows may be shown to a model")
	}
	item.Text = strings.Join(paths[:min(len(paths), maxListedPaths)], "\n")
	item.Truncated = item.Truncated || len(paths) > maxListedPaths
	return nil
}
