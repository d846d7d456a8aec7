package conversation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"sidenote/backend/agent"
	"sidenote/backend/events"
	"sidenote/backend/permission"
)

// askUser publishes the approval request of a, and applies its answer. An error denies the call.
func (t *turn) askUser(ctx context.Context, a *approval, warning string) error {
	ask := a.ask
	ask.ID = fmt.Sprintf("ask-%d.%d", t.number, t.askCount.Add(1))
	ask.Warning = warning
	ask.CanAllowAlways = a.policy.WouldAllow(a.request, permission.NewToolGrant(ask.Tool))
	ask.Grants = a.policy.SuggestGrants(a.request)
	if slices.ContainsFunc(ask.Grants, t.conversation.isUnusableGrant) {
		ask.Grants = nil
	}
	if a.request.Call.Kind == agent.KindExecute {
		ask.Sandboxed = new(a.policy.IsSandboxed(a.request.Call))
	}
	if ask.IsSandboxed() {
		ask.UnsandboxedWarning = a.policy.DescribeUnsandboxedAccess()
	}

	t.mu.Lock()
	t.pendingApprovals[ask.ID] = *a
	t.mu.Unlock()
	answer := t.approver.Approve(ctx, ask)
	t.mu.Lock()
	delete(t.pendingApprovals, ask.ID)
	t.mu.Unlock()
	a.excludedPaths = append(a.excludedPaths, answer.Exclude...)
	return t.applyAnswer(a, ask, answer)
}

func (t *turn) applyAnswer(a *approval, ask events.Ask, answer events.Answer) error {
	switch {
	case answer.Choice == events.Deny && answer.Text != "":
		return errors.New("the user did not allow this, and says: " + answer.Text)
	case answer.Choice == events.Deny:
		return errors.New("the user did not allow this; do not try another way to do the same")
	case ask.Kind == events.AskQuestion:
		a.decision.Answers = answer.Answers
	case ask.Kind == events.AskPlan:
		t.conversation.applyPlanApproval(answer.Choice)
	case answer.DisablesSandbox():
		a.request.Call.RequestsNoSandbox = true
	case answer.Choice == events.AllowAlways:
		grants := ask.Grants
		if !answer.Narrow {
			grants = []events.Grant{permission.NewToolGrant(ask.Tool)}
		}
		if err := t.conversation.SetGrants(answer.Scope, true, grants...); err != nil {
			t.writer.emitNotice("log_failed", "This call was allowed once, but the grant was not saved: %v", err)
		}
	}
	return nil
}

// allowGrantedCalls answers each pending approval request that the policy would no longer make.
func (t *turn) allowGrantedCalls() {
	t.mu.Lock()
	pending := maps.Clone(t.pendingApprovals)
	t.mu.Unlock()
	for askID, a := range pending {
		if t.evaluatePolicy(&a).Outcome == permission.Allow {
			_ = t.approver.Answer(events.Answer{ID: askID, Choice: events.Allow}) // fails if the user answered first
		}
	}
}

// applyPlanApproval leaves plan mode: for edit mode after allow_always, and otherwise for ask mode.
// An agent can also propose a plan in another mode, which an approval never restricts.
func (c *Conversation) applyPlanApproval(choice events.Choice) {
	c.updateState(func() {
		mode := &c.state.Setup.Mode
		if choice == events.AllowAlways && *mode != ModeAuto {
			*mode = ModeEdit
		} else if *mode == ModePlan {
			*mode = ModeAsk
		}
	})
}

// Answer resolves a pending approval request. If that did not offer allow_always, the choice counts as allow.
func (c *Conversation) Answer(answer events.Answer) error {
	approver := &permission.Interactive{} // between turns nothing is pending
	if t := c.getTurn(); t != nil {
		approver = t.approver
	}
	return approver.Answer(answer)
}
