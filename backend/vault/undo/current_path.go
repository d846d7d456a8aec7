package undo

// GetCurrentPath returns the last recorded path of the file fileID, or "" if it is deleted.
func (u *Undoer) GetCurrentPath(fileID int64) (string, error) {
	state, err := u.store.GetFileState(fileID)
	return state.Path, err
}
