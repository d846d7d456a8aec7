package workspace

import (
	"context"

	"sidenote/backend/chat"
)

// The chat types that the window and the commands display.
type (
	ModelChoice = chat.ModelChoice
	UsageReport = chat.UsageReport
	DayUsage    = chat.DayUsage
)

// ValidateChatModel checks that name is a valid RECIPE:MODEL. "" selects the default and is valid.
func ValidateChatModel(name string) error {
	_, err := chat.ParseModel(name)
	return err
}

// ListChatModels returns the models that the Chat tab offers, including configuredModel.
func ListChatModels(configuredModel string) []ModelChoice {
	return chat.ListModelChoices(configuredModel)
}

// StoreAPIKey stores key in the system's keychain.
func StoreAPIKey(key string) error { return chat.StoreKey(key) }

// DeleteAPIKey removes the key from the system's keychain.
func DeleteAPIKey() error { return chat.DeleteKey() }

// GetAPIKeySource returns where the API key comes from. No function of this package returns the key.
func (w *Workspace) GetAPIKeySource(ctx context.Context) string {
	return w.newChatDependencies().FindKeySource(ctx)
}
