package journal

import (
	"cmp"

	"sidenote/backend/history"
)

// Op is the kind of a change to a file.
type Op string

// The kinds of change.
const (
	OpCreated  Op = "created"
	OpModified Op = "modified"
	OpDeleted  Op = "deleted"
	OpMoved    Op = "moved"
)

// Change is the net effect of some entries on one file. The Path of a directory ends in a slash.
type Change struct {
	Path     string        `json:"path"`
	Op       Op            `json:"op"`
	From     string        `json:"from,omitempty"` // of a move
	By       history.Actor `json:"by"`
	Undoable bool          `json:"undoable"`
	Undone   bool          `json:"undone"`
}

// Edit is a change to one file with its text. Before and After are empty for an attachment.
type Edit struct {
	Path   string `json:"path"`
	Op     Op     `json:"op"`
	From   string `json:"from,omitempty"` // of a move
	Before string `json:"before"`
	After  string `json:"after"`
	// IsOptional means, in the preview of an operation, that it can be applied without this file.
	IsOptional bool `json:"optional,omitempty"`
}

// NewChange returns the Path, Op and From of the change from previous to current.
func NewChange(previous, current history.State) Change {
	change := Change{Path: cmp.Or(current.Path, previous.Path), Op: OpModified}
	switch {
	case !previous.Exists():
		change.Op = OpCreated
	case !current.Exists():
		change.Op = OpDeleted
	case previous.Path != current.Path:
		change.Op = OpMoved
		change.From = previous.Path
	}
	if (previous.Mode | current.Mode).IsDir() {
		change.Path += "/"
	}
	return change
}

// IsReversible reports whether a file can be taken from either state to the other.
// trashPath is its path in the trash, or "".
func IsReversible(a, b history.State, trashPath string) bool {
	return a.IsRestorable() && b.IsRestorable() || a.HasSameContent(b) || trashPath != ""
}
