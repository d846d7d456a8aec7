package conversation

import "sidenote/backend/events"

const maxHeadingPromptBytes = 2000

// A TurnHeading identifies a conversation, or one of its turns, to the user.
type TurnHeading struct {
	Title  string `json:"title"`
	Prompt string `json:"prompt,omitempty"` // the start of the turn's prompt
}

// ReadHeading returns the heading of the conversation id and, unless turnNumber is 0, of that turn.
// It is empty for a conversation that is deleted or unreadable, whose changes can still be reviewed.
func (m *Manager) ReadHeading(id string, turnNumber int) TurnHeading {
	log, err := m.openLog(id, events.OpenReadOnly)
	if err != nil {
		return TurnHeading{}
	}
	defer log.Close()
	heading := TurnHeading{Title: readTitle(log)}
	for header, prompt := range events.Backward[events.Prompt](log) {
		if header.Turn == turnNumber {
			heading.Prompt, _ = events.TruncateText(prompt.Text, maxHeadingPromptBytes)
		}
		if header.Turn <= turnNumber || turnNumber == 0 {
			break
		}
	}
	return heading
}
