package desktop

import (
	"sidenote/backend/doctor"
	"sidenote/backend/settings"
	"sidenote/backend/workspace"
)

// RunChecks runs every setup check, and sends the chat model one minimal request.
func (s *SystemService) RunChecks() (doctor.CheckReport, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return doctor.CheckReport{}, err
	}
	return w.RunChecks(w.ctx), nil
}

// CheckCLI checks the CLI's path, version and sign-in.
func (s *SystemService) CheckCLI() (doctor.CheckReport, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return doctor.CheckReport{}, err
	}
	return w.CheckCLI(w.ctx), nil
}

// SetCLIPath stores path after checking that it is Claude Code. "" restores the search.
func (s *SystemService) SetCLIPath(path string) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	return w.ChooseCLI(w.ctx, path)
}

// RestartCLI restarts the agent processes, so that they use a new sign-in, path or MCP server.
func (s *SystemService) RestartCLI() error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	w.Conversations.RestartSessions()
	return nil
}

// GetVaultTrust returns the vault's own configuration of the CLI, and whether the user trusts it.
func (s *SystemService) GetVaultTrust() (workspace.Trust, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return workspace.Trust{}, err
	}
	return w.GetTrust()
}

// SetVaultTrust records the user's decision about the configuration that has fingerprint.
func (s *SystemService) SetVaultTrust(fingerprint string, trusted bool) error {
	w, err := s.app.getWorkspace()
	if err != nil {
		return err
	}
	return w.SetTrust(fingerprint, trusted)
}

// ListChatModels returns the models that the Chat tab offers.
func (s *SystemService) ListChatModels() []workspace.ModelChoice {
	stored, _ := settings.Load() // LoadStartupState reports a damaged file
	return workspace.ListChatModels(stored.ChatModel)
}

// GetKeySource returns where the API key comes from. No bound method returns the key.
func (s *SystemService) GetKeySource() (string, error) {
	w, err := s.app.getWorkspace()
	if err != nil {
		return "", err
	}
	return w.GetAPIKeySource(w.ctx), nil
}

// StoreKey stores the API key in the system's keychain.
func (s *SystemService) StoreKey(key string) error {
	return workspace.StoreAPIKey(key)
}

// DeleteKey removes the API key from the system's keychain.
func (s *SystemService) DeleteKey() error {
	return workspace.DeleteAPIKey()
}
