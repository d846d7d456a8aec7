package permission

import (
	"cmp"
	"context"

	"sidenote/backend/events"
)

// Approver answers the approval requests that the policy cannot decide. It is safe for concurrent use.
type Approver interface {
	// Approve blocks until it has an answer to ask, or ctx ends. The caller sets the answer's ID, and treats any
	// choice other than events.Allow and events.AllowAlways as a denial.
	Approve(ctx context.Context, ask events.Ask) events.Answer
}

// Unattended is the Approver of a run that has no user. It denies every request.
type Unattended struct {
	// Reason is passed to the model. If empty, it says that nobody can answer.
	Reason string
}

// Approve implements Approver.
func (u Unattended) Approve(_ context.Context, ask events.Ask) events.Answer {
	return events.Answer{ID: ask.ID, Choice: events.Deny, Text: cmp.Or(u.Reason, "Nobody is there to answer.")}
}
