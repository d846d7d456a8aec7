package vault

import (
	"sidenote/backend/history"
	"sidenote/backend/vault/journal"
	"sidenote/backend/vault/scanner"
	"sidenote/backend/vault/trash"
	"sidenote/backend/vault/vaultfs"
)

// The subpackages' types that appear in the methods of Vault.
type (
	Identity   = vaultfs.Identity
	Status     = scanner.Status
	Update     = scanner.Update
	Entry      = scanner.Entry
	TrashEntry = trash.TrashEntry
	TurnID     = history.Turn
	By         = history.Actor
	Op         = journal.Op
	Change     = journal.Change
	Edit       = journal.Edit
	EditFunc   = journal.EditFunc
)

// The values of By.
const (
	ByUser    = history.User
	ByAgent   = history.Agent
	ByShell   = history.Shell
	ByOutside = history.External
)

// The values of Op.
const (
	OpCreated  = journal.OpCreated
	OpModified = journal.OpModified
	OpDeleted  = journal.OpDeleted
	OpMoved    = journal.OpMoved
)

// The values of Entry.Kind.
const (
	KindDirectory  = scanner.KindDirectory
	KindNote       = scanner.KindNote
	KindAttachment = scanner.KindAttachment
)

// The subpackages' errors that the methods of Vault return.
var (
	ErrClosed  = scanner.ErrClosed
	ErrOutside = vaultfs.ErrOutside
	ErrHidden  = vaultfs.ErrHidden
	ErrChanged = vaultfs.ErrChanged
)
