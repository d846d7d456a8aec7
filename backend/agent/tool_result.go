package agent

// ToolResult is what the transcript shows of a finished call, beyond its raw output.
type ToolResult struct {
	// Output is the call's output without the agent's own markup.
	Output string
	// Sources lists the web pages that a successful call used.
	Sources []Source
	// Task is the change that a successful call made to the task list, if any.
	Task *TaskChange
}

// Source is a web page that a call used.
type Source struct {
	Title string `json:"title"`
	URL   string `json:"url"`
}

// TaskChange creates or updates one entry of the agent's task list. In an update, an empty field is unchanged.
type TaskChange struct {
	Created bool   `json:"created,omitempty"`
	ID      string `json:"id"`
	Subject string `json:"subject,omitempty"`
	Status  string `json:"status,omitempty"` // pending, in_progress, completed, or deleted, which removes the entry
}
