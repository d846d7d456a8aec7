package events

// Code classifies a failed turn. It is derived from typed fields, never from the text of a message.
type Code string

const (
	CLINotFound   Code = "cli_not_found"
	SpawnFailed   Code = "spawn_failed"
	SignedOut     Code = "signed_out"
	RateLimited   Code = "rate_limited"
	APIError      Code = "api_error"
	ReportedError Code = "reported_error"
	Exited        Code = "exited"
	BadOutput     Code = "bad_output"
	NoResult      Code = "no_result"
	Timeout       Code = "timeout"
)

// Error is the cause of a failed turn. Message tells the user what to do; Raw is the CLI's or the API's own text.
type Error struct {
	Code     Code   `json:"code"`
	Message  string `json:"message"`
	Status   int    `json:"status,omitempty"`
	ExitCode int    `json:"exit_code,omitempty"`
	Raw      string `json:"raw,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// ClassifyHTTPStatus returns the Code for an HTTP status from the Messages API.
func ClassifyHTTPStatus(status int) Code {
	switch status {
	case 401:
		return SignedOut
	case 429:
		return RateLimited
	default:
		return APIError
	}
}
