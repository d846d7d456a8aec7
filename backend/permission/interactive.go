package permission

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"sidenote/backend/errcode"
	"sidenote/backend/events"
)

// CodeNotPending is the code of ErrNotPending.
const CodeNotPending errcode.Code = "request_not_pending"

// ErrNotPending means that an answer names a request that is unknown, or already answered.
var ErrNotPending = errcode.Errorf(CodeNotPending, "that question is not open")

// Interactive is the Approver that publishes each request and waits for a call of Answer. The first answer wins.
type Interactive struct {
	// Publish receives each events.Ask and then its one events.Answer. It must not call Interactive's methods.
	Publish func(events.Body)

	mu      sync.Mutex
	pending map[string]pendingRequest // by Ask.ID
}

type pendingRequest struct {
	ask     events.Ask
	answers chan events.Answer
}

// Approve implements Approver. ask.ID must be unique. The end of ctx answers with a denial.
func (a *Interactive) Approve(ctx context.Context, ask events.Ask) events.Answer {
	answers := a.registerRequest(ask)
	select {
	case answer := <-answers:
		return answer
	case <-ctx.Done():
		// It fails only if another answer came first.
		_ = a.Answer(events.Answer{ID: ask.ID, Choice: events.Deny, Text: "The turn was stopped."})
		return <-answers
	}
}

func (a *Interactive) registerRequest(ask events.Ask) <-chan events.Answer {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.pending == nil {
		a.pending = map[string]pendingRequest{}
	}
	answers := make(chan events.Answer, 1)
	a.pending[ask.ID] = pendingRequest{ask: ask, answers: answers}
	a.Publish(ask)
	return answers
}

// Answer resolves the pending request answer.ID. If that did not offer allow_always, the choice counts as allow.
func (a *Interactive) Answer(answer events.Answer) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	request, found := a.pending[answer.ID]
	if !found {
		return ErrNotPending
	}
	answer, err := normalizeAnswer(request.ask, answer)
	if err != nil {
		return err
	}
	delete(a.pending, answer.ID)
	a.Publish(answer)
	request.answers <- answer
	return nil
}

// HasPending reports whether any request awaits an answer.
func (a *Interactive) HasPending() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.pending) > 0
}

// normalizeAnswer returns answer as it takes effect, without what ask did not offer.
func normalizeAnswer(ask events.Ask, answer events.Answer) (events.Answer, error) {
	switch {
	case !slices.Contains([]events.Choice{events.Allow, events.AllowAlways, events.Deny}, answer.Choice):
		return answer, fmt.Errorf("unknown choice %q; the choices are allow, allow_always and deny", answer.Choice)
	case !slices.Contains([]events.GrantScope{"", events.ScopeConversation, events.ScopeVault}, answer.Scope):
		return answer, fmt.Errorf("unknown scope %q; the scopes are conversation and vault", answer.Scope)
	case answer.Choice != events.Deny && answer.Sandbox != nil && *answer.Sandbox && !ask.IsSandboxed():
		return answer, errors.New("the answer has sandbox: true, but this call would not run in the sandbox")
	}
	if len(answer.Exclude) > 0 {
		knownPaths := slices.Sorted(slices.Values(ask.Paths))
		for _, path := range answer.Exclude {
			if _, isKnown := slices.BinarySearch(knownPaths, path); !isKnown {
				return answer, fmt.Errorf("exclude has %q, which is not one of the request's paths", path)
			}
		}
	}
	if answer.Choice == events.Deny || !ask.IsSandboxed() {
		answer.Sandbox = nil
	}
	isOffered := ask.CanAllowAlways || ask.Kind == events.AskPlan
	if answer.Narrow {
		isOffered = len(ask.Grants) > 0
	}
	if answer.Choice == events.AllowAlways && (!isOffered || answer.DisablesSandbox()) {
		answer.Choice = events.Allow
	}
	if answer.Choice != events.AllowAlways {
		answer.Narrow = false
		answer.Scope = ""
	}
	return answer, nil
}
