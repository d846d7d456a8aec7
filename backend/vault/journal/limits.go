package journal

import "sidenote/backend/vault/vaultfs"

// MaxStoredSize is the size, in bytes, up to which the history stores a file of any kind.
const MaxStoredSize = min(maxAttachmentSize, vaultfs.MaxNoteSize)
