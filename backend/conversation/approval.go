package conversation

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"sidenote/backend/agent"
	"sidenote/backend/events"
	"sidenote/backend/permission"
	"sidenote/backend/tools"
)

// approval is the state of one call on its way through the policy and the approver.
type approval struct {
	policy   permission.Policy
	request  permission.Request
	ask      events.Ask     // what the user is shown, if the policy asks
	decision agent.Decision // returned to the session, if the call is allowed
	// isFullyRead says, for each of request.Paths of an edit, whether the model has read all of the file.
	isFullyRead []bool

	edits         []tools.Edit // what the call would do
	excludedPaths []string     // those of edits that the user left out
}

// approveCall applies the policy to call, and asks the user where that requires it. It journals nothing.
// An error denies the call, and its text is meant for the model.
func (t *turn) approveCall(ctx context.Context, call agent.ToolCall) (*approval, error) {
	if t.vaultTurn == nil {
		return nil, errors.New("tools are switched off in this conversation")
	}
	a, err := t.newApproval(ctx, call)
	if err != nil {
		return nil, err
	}
	if err := checkSearchRoots(a.policy.Filter, a.request); err != nil {
		return nil, err
	}
	if call.Kind == agent.KindEdit || a.request.VaultToolWrites {
		err = t.approveEdits(ctx, a)
	} else {
		err = t.applyPolicy(ctx, a)
	}
	if err != nil {
		return nil, err
	}
	if a.policy.IsSandboxed(a.request.Call) {
		a.decision.Sandbox = &agent.SandboxConfig{
			ReadableDirectories:  listReadableDirectories(a.policy.Grants),
			ProtectsUnrestorable: a.policy.Mode == ModeAuto,
		}
	}
	for i, file := range a.request.Paths {
		if call.Kind == agent.KindSearch {
			a.decision.Exclusions = append(a.decision.Exclusions, a.policy.ListSearchExclusions(file)...)
		} else if call.Kind == agent.KindEdit && call.Edits[i].Replaces && t.usesCRLF(file) {
			a.decision.CRLF = true
		}
	}
	return a, nil
}

// newApproval resolves the paths of call, and loads the rules that apply to it.
func (t *turn) newApproval(ctx context.Context, call agent.ToolCall) (*approval, error) {
	c := t.conversation
	description := describeCall(t.vault, call)
	a := &approval{
		policy:   permission.Policy{VaultRoot: t.vault.Root(), PlanToolName: c.runner.capabilities.PlanToolName},
		request:  permission.Request{Call: call, Paths: resolveOperands(t.vault, call)},
		decision: agent.Decision{Allow: true},
		ask: events.Ask{
			Kind: events.AskPermission, Tool: call.Name, Call: call.ID, Title: description.Title,
			Paths: description.Paths,
		},
	}
	switch {
	case call.Kind == agent.KindQuestion:
		a.ask.Kind = events.AskQuestion
		a.ask.Questions = call.Questions
	case call.Kind == agent.KindPlan:
		a.ask.Kind = events.AskPlan
		a.ask.Plan = call.Plan
	case call.Kind == agent.KindEdit: // approveEdits adds the diff
		for i, file := range a.request.Paths {
			isInVault := file.Location == permission.InVault
			a.request.Paths[i].ExceedsLimits = isInVault && !t.vault.CanStoreFile(file.Relative)
		}
	case len(a.request.Paths) > 0:
		a.ask.Detail = a.request.Paths[0].Resolved
		for i, file := range a.request.Paths {
			canBeSupportFile := file.Location != permission.InVault && file.Requested != "" && call.IsSupportFile != nil
			a.request.Paths[i].IsSupportFile = canBeSupportFile && call.IsSupportFile(file.Requested)
			a.request.Paths[i].IsDirectory = file.Location == permission.Outside && isDirectory(file.Requested)
		}
	case call.Kind == agent.KindVault:
		a.request.VaultRuleErr = c.tools.CheckRules(ctx, call.VaultTool, call.Input)
		a.request.VaultToolWrites = slices.ContainsFunc(c.tools.All(), func(tool tools.Tool) bool {
			return tool.Name == call.VaultTool && tool.Writes
		})
		if !a.request.VaultToolWrites {
			a.ask.Detail = indentJSON(call.Input)
		}
	case call.Command != "":
		a.ask.Command = call.Command
		directory := resolvePath(t.vault, call.Directory, ".")
		a.ask.Directory = directory.Resolved
		if directory.Location == permission.InVault {
			a.ask.Directory = directory.Relative
		}
	default:
		a.ask.Detail = indentJSON(call.Input)
	}
	return a, t.loadFilter(ctx, a)
}

// loadFilter gives the policy of a the current rules and private paths, if they can affect its call.
func (t *turn) loadFilter(ctx context.Context, a *approval) (err error) {
	if len(a.request.Paths) == 0 && a.request.Call.Kind != agent.KindExecute {
		return nil
	}
	a.policy.Filter, err = t.conversation.manager.options.LoadFilter(ctx)
	a.policy.HasPrivatePaths = a.policy.Filter.HasPrivatePaths()
	return err
}

// evaluatePolicy evaluates a with the current mode and grants, which can change during a turn.
func (t *turn) evaluatePolicy(a *approval) permission.Verdict {
	a.policy.Mode = t.conversation.State().Setup.Mode
	a.policy.NoSandbox = t.setup.NoSandbox
	a.policy.Grants = t.conversation.listActiveGrants(a.request.Call.Kind)
	return a.policy.Evaluate(a.request)
}

// applyPolicy returns nil if the policy allows the call, or if it asks and the user allows it. The rules can change
// while the user decides: a call that they then deny is denied, and one with a new warning is asked again.
func (t *turn) applyPolicy(ctx context.Context, a *approval) error {
	verdict := t.evaluatePolicy(a)
	for verdict.Outcome == permission.Ask {
		if err := t.askUser(ctx, a, verdict.Warning); err != nil {
			return err
		}
		approved := a.policy.Evaluate(a.request)
		if err := t.loadFilter(ctx, a); err != nil {
			return err
		}
		verdict = t.evaluatePolicy(a)
		if verdict.Outcome == permission.Ask && verdict == approved {
			return nil
		}
	}
	if verdict.Outcome == permission.Deny {
		return errors.New(verdict.Reason)
	}
	return nil
}

func indentJSON(input json.RawMessage) string {
	var indented bytes.Buffer
	if json.Indent(&indented, input, "", "  ") != nil {
		return string(input)
	}
	return indented.String()
}
