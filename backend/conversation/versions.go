package conversation

import (
	"sidenote/backend/events"
	"sidenote/backend/vault/undo"
)

// AddPrompts sets the Prompt of each of versions whose conversation is still stored.
func (m *Manager) AddPrompts(versions []undo.Version) {
	findPrompt := m.newPromptFinder()
	for i, version := range versions {
		versions[i].Prompt = findPrompt(version.Conversation, version.Turn)
	}
}

// newPromptFinder returns a function that gives the start of a turn's prompt, or "". It reads each log once.
func (m *Manager) newPromptFinder() func(conversation string, turnNumber int) string {
	prompts := map[string]map[int]string{}
	return func(conversation string, turnNumber int) string {
		if _, isLoaded := prompts[conversation]; !isLoaded {
			prompts[conversation] = m.readPromptHeadlines(conversation)
		}
		return prompts[conversation][turnNumber]
	}
}

// readPromptHeadlines returns the start of each prompt, by turn. A conversation that cannot be read has none.
func (m *Manager) readPromptHeadlines(conversation string) map[int]string {
	log, err := m.openLog(conversation, events.OpenReadOnly)
	if err != nil {
		return nil
	}
	defer log.Close()
	headlines := map[int]string{}
	for header, prompt := range events.Backward[events.Prompt](log) {
		headlines[header.Turn] = events.FormatHeadline(prompt.Text)
	}
	return headlines
}
