package desktop

import "sidenote/backend/vault"

// QualifyNames returns, for each of paths whose name another file shares, that name with its directory.
func (s *ConversationService) QualifyNames(paths []string) (names map[string]string, err error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return nil, err
	}
	err = w.Vault.ReadIndex(w.ctx, func(snapshot vault.Snapshot) error {
		names = snapshot.QualifyNames(paths)
		return nil
	})
	return names, err
}
