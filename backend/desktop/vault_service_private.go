package desktop

import "sidenote/backend/vault/private"

// ListPrivatePaths returns the paths that are hidden from every model.
func (s *VaultService) ListPrivatePaths() ([]private.PrivatePath, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.PrivateList().ListPaths(w.ctx)
}

// WaitForPrivatePaths blocks until the private paths differ from previous, whichever process changes them.
func (s *VaultService) WaitForPrivatePaths(previous []private.PrivatePath) ([]private.PrivatePath, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	return w.Vault.PrivateList().WaitForChange(w.ctx, previous)
}

// SetPrivate hides the file or directory at path from every model, or removes it from the private paths.
func (s *VaultService) SetPrivate(path string, isPrivate bool) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	if isPrivate {
		return w.Vault.PrivateList().AddPath(path)
	}
	return w.Vault.PrivateList().RemovePath(w.ctx, path)
}
