package claudecli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sidenote/backend/events"
)

// maxRawSize is the most bytes of the CLI's output that an error retains.
const maxRawSize = 16 << 10

// failure is the data of a failed turn, from which the error message is formatted.
type failure struct {
	code               events.Code
	httpStatus         int
	exitCode           int
	reason             string // one line, from the CLI or the operating system
	raw                string
	resetsAt           time.Time
	unsupportedVersion string // the CLI's version, if that is the cause
}

var authenticationErrorCodes = []string{"authentication_failed", "oauth_org_not_allowed", "cloud_credential_error"}

// classifyResult returns the failure of a result line that has is_error. It reads typed fields, never message text.
func classifyResult(result *outputLine, d *decoder) failure {
	f := failure{code: events.ReportedError, httpStatus: result.APIErrorStatus, raw: result.raw, resetsAt: d.resetsAt}
	f.reason, _ = events.TruncateText(cmp.Or(result.Result, strings.Join(result.Errors, "; "), result.Subtype), 1000)
	switch {
	case result.APIErrorStatus != 0:
		f.code = events.ClassifyHTTPStatus(result.APIErrorStatus)
	case slices.Contains(authenticationErrorCodes, d.apiErrorCode):
		f.code = events.SignedOut
	case d.apiErrorCode == "rate_limit":
		f.code = events.RateLimited
	case d.apiErrorCode == "server_error", d.apiErrorCode == "overloaded":
		f.code = events.APIError
	}
	return f
}

// formatAgentMessage returns the agent's error message: the cause, then the remedy.
func (f failure) formatAgentMessage() string {
	switch {
	case f.unsupportedVersion != "":
		return fmt.Sprintf("Claude Code %s is too old: Sidenote needs %s or later. Run `claude update`.",
			f.unsupportedVersion, MinVersion)
	case f.code == events.SpawnFailed:
		return fmt.Sprintf("Claude Code could not be started: %s. %s", f.reason, installHint)
	case f.code == events.SignedOut && f.httpStatus != 0:
		return "Claude Code's sign-in was refused. " +
			"Run `claude auth login`, or check ANTHROPIC_API_KEY if you have set it."
	case f.code == events.SignedOut:
		return "Claude Code is not signed in. Run `claude auth login`, then send your message again."
	case f.code == events.RateLimited && !f.resetsAt.IsZero():
		return "Your plan's usage limit is reached." + formatResetTime(f.resetsAt)
	case f.code == events.RateLimited:
		return "The API's rate limit is reached. Wait a while, then send your message again."
	case f.code == events.APIError && f.httpStatus == 0:
		return "The API could not be reached, or the connection broke. " +
			"Check your network, then send your message again."
	case f.code == events.APIError && f.httpStatus >= 500:
		return fmt.Sprintf("The API is overloaded or down (%d). Send your message again in a moment.", f.httpStatus)
	case f.code == events.APIError:
		return fmt.Sprintf("The API refused the request (%d): %s", f.httpStatus, f.reason)
	case f.code == events.Exited && f.exitCode < 0:
		return "Claude Code was killed. Send a message to go on from here."
	case f.code == events.Exited:
		return fmt.Sprintf("Claude Code exited with code %d. "+
			"Send a message to go on; if it happens again, run `claude doctor`.", f.exitCode)
	case f.code == events.BadOutput:
		return fmt.Sprintf("Claude Code's output could not be read (%s). "+
			"Check that the program is Claude Code, and run `claude update`.", f.reason)
	case f.code == events.NoResult:
		return "Claude Code ended without an answer. Send your message again."
	case f.code == events.Timeout:
		return "Claude Code stayed silent for too long, and was stopped. " +
			"Check your network, then send your message again."
	default:
		return "Claude Code reported an error: " + f.reason
	}
}

const spawnFailedPrefix = "claude-cli spawn failed: "

// formatRecipeMessage returns the error message of chat's claude-cli recipe. The first line has a documented form;
// an optional second line gives the remedy.
func (f failure) formatRecipeMessage() string {
	switch {
	case f.unsupportedVersion != "":
		return spawnFailedPrefix + f.formatAgentMessage()
	case f.code == events.SpawnFailed:
		return fmt.Sprintf("%s%s. %s", spawnFailedPrefix, f.reason, installHint)
	case f.code == events.Exited:
		return fmt.Sprintf("claude-cli exited %d", f.exitCode)
	case f.code == events.BadOutput:
		return "claude-cli output not JSON: " + f.reason
	case f.code == events.NoResult:
		return `claude-cli output had no "result" event`
	case f.code == events.Timeout:
		return "claude-cli stayed silent for too long, and was stopped"
	}
	message := "claude-cli reported error: " + f.reason
	if f.httpStatus != 0 {
		message = fmt.Sprintf("claude-cli API error %d: %s", f.httpStatus, f.reason)
	}
	switch {
	case f.code == events.SignedOut:
		return message + "\nRun `claude auth login`. This recipe uses your subscription, never an API key."
	case f.code == events.RateLimited && !f.resetsAt.IsZero():
		return message + "\n" + f.formatAgentMessage()
	}
	return message
}

// WrapSpawnError gives an error of Locator.FindCLI the message format of chat's claude-cli recipe.
func WrapSpawnError(err error) error {
	if cause, ok := errors.AsType[*events.Error](err); ok {
		return &events.Error{Code: cause.Code, Message: spawnFailedPrefix + cause.Message}
	}
	return err
}

// formatResetTime returns a sentence with a leading space, or "" if resetsAt is zero.
func formatResetTime(resetsAt time.Time) string {
	if resetsAt.IsZero() {
		return ""
	}
	return " It resets at " + resetsAt.Format("15:04 MST on Mon 2 Jan") + "."
}

func newRetryNotice(line *outputLine) events.Notice {
	cause := "The API could not be reached"
	if line.ErrorStatus != 0 {
		cause = fmt.Sprintf("The API answered %d", line.ErrorStatus)
	}
	delaySeconds := max(1, line.RetryDelayMS/1000)
	return events.Notice{
		Code: "retry",
		Text: fmt.Sprintf("%s. Trying again in %.0f s (%d of %d).", cause, delaySeconds, line.Attempt, line.MaxRetries),
	}
}
