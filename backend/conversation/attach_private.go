package conversation

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"sidenote/backend/access"
	"sidenote/backend/events"
)

// loadAttachmentFilter returns the filter under which item is read. A private file is readable only with item.Private,
// which says that the user has confirmed it.
func (c *Conversation) loadAttachmentFilter(ctx context.Context, item events.Context) (*access.Filter, error) {
	filter, err := c.manager.options.LoadFilter(ctx)
	if err != nil || item.Kind == events.ContextTag {
		return filter, err
	}
	vault := c.manager.vault
	isPrivate := errors.Is(vault.NewView(filter).CheckPath(access.Read, item.Path), access.ErrPrivate) ||
		item.Data != nil && hasPrivateOriginal(vault.Root(), filter, item)
	switch {
	case !isPrivate:
		return filter, nil
	case item.Private:
		return filter.RevealVault(), nil
	default:
		return nil, access.ErrPrivate
	}
}

// hasPrivateOriginal reports whether a private file has the name and the bytes of item.
// A file that is dropped or pasted into the window arrives without its directory.
func hasPrivateOriginal(vaultRoot string, filter *access.Filter, item events.Context) (isFound bool) {
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && entry.Name() == filepath.Base(item.Path) {
			data, _ := os.ReadFile(path) // an unreadable file was not the one attached
			isFound = isFound || bytes.Equal(data, item.Data)
		}
		return nil
	}
	for _, rel := range filter.ListPrivatePaths() {
		_ = filepath.WalkDir(filepath.Join(vaultRoot, rel), visit) // visit never fails
	}
	return isFound
}

// CheckAttachedFile applies the filter to a file that the caller reads itself, and attaches by its Data. name is
// absolute, or relative to the process's working directory. isConfirmed is the attachment's Private field.
func (c *Conversation) CheckAttachedFile(ctx context.Context, name string, isConfirmed bool) error {
	filter, filterErr := c.manager.options.LoadFilter(ctx)
	requested, pathErr := filepath.Abs(name)
	if err := errors.Join(filterErr, pathErr); err != nil {
		return err
	}
	if isConfirmed {
		filter = filter.RevealVault()
	}
	resolved, _ := filepath.EvalSymlinks(requested) // a pipe has no target
	return filter.CheckAbsolute(access.Read, requested, resolved)
}
