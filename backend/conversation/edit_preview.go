package conversation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"sidenote/backend/agent"
	"sidenote/backend/note"
	"sidenote/backend/permission"
	"sidenote/backend/tools"
	"sidenote/backend/vault/vaultfs"
)

const (
	// maxDiffFileBytes is the size of the largest file whose change can be shown.
	maxDiffFileBytes = 20 << 20
	// approvalContextLines is the number of context lines in the diff of an approval request.
	approvalContextLines = 2
)

// approveEdits applies the policy to a preview of the call. If the files change meanwhile, so that the call would
// change other lines, it applies the policy again.
func (t *turn) approveEdits(ctx context.Context, a *approval) error {
	verdict := t.evaluatePolicy(a)
	if verdict.Outcome == permission.Deny { // before the preview, whose errors reveal the file's content
		return errors.New(verdict.Reason)
	}
	var approvedLines *string
	for {
		edits, err := t.previewEdits(ctx, a)
		if err != nil {
			return err
		}
		changedLines := removeHunkHeaders(formatDiff(edits, 0))
		if approvedLines != nil && changedLines == *approvedLines {
			return t.excludeFiles(ctx, a)
		}
		a.ask.Diff = formatDiff(edits, approvalContextLines)
		a.edits = edits
		a.ask.Paths = nil
		a.request.ChangedPaths = nil
		for _, edit := range edits {
			a.ask.Paths = append(a.ask.Paths, edit.Path)
			a.request.ChangedPaths = append(a.request.ChangedPaths, edit.Path, cmp.Or(edit.From, edit.Path))
		}
		if err := t.applyPolicy(ctx, a); err != nil {
			return err
		}
		if err := t.vaultTurn.CheckHistory(ctx); err != nil {
			return t.reportJournalError(err)
		}
		approvedLines = &changedLines
	}
}

// previewEdits returns what the call would do to the files as they are now, and sets a.isFullyRead.
func (t *turn) previewEdits(ctx context.Context, a *approval) ([]tools.Edit, error) {
	call := a.request.Call
	if call.Kind == agent.KindVault {
		return t.conversation.tools.Preview(ctx, call.VaultTool, call.Input)
	}
	var edits []tools.Edit
	a.isFullyRead = make([]bool, len(call.Edits))
	for i, edit := range call.Edits {
		file := a.request.Paths[i]
		before, err := t.readEditTarget(file)
		if err != nil {
			return nil, err
		}
		a.isFullyRead[i] = before == "" || t.conversation.reads.hasReadAll(file.Relative, before)
		if file.IsNote && edit.Replaces && !a.isFullyRead[i] {
			return nil, fmt.Errorf("you have not read all of %s as it now stands; read it, then write again",
				file.Relative)
		}
		after, applies := edit.Apply(before)
		if !applies {
			return nil, errors.New("the text to replace is not in the file as it now stands; read it again")
		}
		edits = append(edits, tools.Edit{Path: getDisplayPath(file), Before: before, After: after})
	}
	return edits, nil
}

// readEditTarget returns the text of file, or "" if it does not exist.
func (t *turn) readEditTarget(file permission.Path) (string, error) {
	info, err := os.Stat(file.Resolved)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", err
	case file.IsNote:
		current, err := t.vault.ReadNote(file.Relative)
		if current.ReadOnly != "" {
			return "", fmt.Errorf("%s cannot be changed: %s", file.Relative, current.ReadOnly)
		}
		return current.Text, err
	case !vaultfs.GetMode(info).IsRegular() || info.Size() > maxDiffFileBytes:
		return "", fmt.Errorf("%s is not a plain file of at most %d MiB, so the change cannot be shown to the user",
			file.Resolved, maxDiffFileBytes>>20)
	}
	data, err := os.ReadFile(file.Resolved)
	if err != nil {
		return "", err
	}
	text, _, err := note.Decode(data)
	return text, err
}

// usesCRLF reports whether most lines of file end in CRLF.
func (t *turn) usesCRLF(file permission.Path) bool {
	current, _ := t.vault.ReadNote(file.Relative) // a file that cannot be read has no line endings to preserve
	return 2*strings.Count(current.Text, "\r\n") > strings.Count(current.Text, "\n")
}

// formatDiff returns edits as one unified diff.
func formatDiff(edits []tools.Edit, contextLines int) string {
	var diff strings.Builder
	for _, edit := range edits {
		oldPath := cmp.Or(edit.From, edit.Path)
		before := note.NormalizeLineEndings(edit.Before)
		after := note.NormalizeLineEndings(edit.After)
		// ToUnified fails only for edits that were not computed from before.
		unified, _ := udiff.ToUnified(oldPath, edit.Path, before, udiff.Lines(before, after), contextLines)
		diff.WriteString(cmp.Or(unified, fmt.Sprintf("--- %s\n+++ %s\n", oldPath, edit.Path)))
	}
	return diff.String()
}

// removeHunkHeaders makes diff independent of where in a file its changes are.
func removeHunkHeaders(diff string) string {
	var result strings.Builder
	for line := range strings.Lines(diff) {
		if !strings.HasPrefix(line, "@@") {
			result.WriteString(line)
		}
	}
	return result.String()
}
