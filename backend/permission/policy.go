// Package permission decides whether a tool call may run, and obtains an approval where one is needed.
// The policy does no I/O: the caller resolves paths, loads rules, and journals the calls that are allowed.
package permission

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sidenote/backend/access"
	"sidenote/backend/agent"
	"sidenote/backend/events"
)

// Mode selects the calls that run without an approval.
type Mode string

const (
	ModeAsk  Mode = "ask"  // only reads inside the vault
	ModeEdit Mode = "edit" // also writes to notes
	ModeAuto Mode = "auto" // also all else that undo covers: writes to other visible files, and sandboxed commands
	ModePlan Mode = "plan" // only reads; writes and commands are denied until a plan is approved
)

// Validate returns an error unless m is one of the four modes.
func (m Mode) Validate() error {
	if m != ModeAsk && m != ModeEdit && m != ModeAuto && m != ModePlan {
		return fmt.Errorf("unknown mode %q; the modes are ask, edit, auto and plan", m)
	}
	return nil
}

// Location classifies a resolved path. The zero value is the most restricted.
type Location int

const (
	Outside Location = iota
	Hidden           // under the vault's root, but in a dot-file or dot-directory
	InVault
)

// Path is one operand of a call, resolved by the caller.
type Path struct {
	Location  Location
	Requested string // absolute, with links not followed; empty if it may be on another volume
	Resolved  string // absolute, with links followed where possible
	Relative  string // from the vault's root; empty if Location is Outside

	IsNote        bool
	IsDirectory   bool
	IsSupportFile bool // see agent.ToolCall.IsSupportFile
	ExceedsLimits bool // the history would not store the file
}

// Request is a tool call with the facts that the policy needs about it.
type Request struct {
	Call  agent.ToolCall
	Paths []Path // the resolved Call.Paths, or the resolved paths of Call.Edits
	// ChangedPaths holds every path that a preview of the call changes, including the sources of moves.
	ChangedPaths []string

	VaultToolWrites bool  // Call.VaultTool changes files
	VaultRuleErr    error // the result of checking the rules for Call.VaultTool
}

// Outcome is the policy's decision. The zero value denies.
type Outcome int

const (
	Deny Outcome = iota
	Ask
	Allow
)

// Verdict is an Outcome with its explanation.
type Verdict struct {
	Outcome Outcome
	Reason  string // of Deny, for the model
	Warning string // of Ask, for the user; neither a mode nor a grant skips a request that has one
}

// Policy is the state that calls are evaluated against.
type Policy struct {
	Mode         Mode
	Filter       *access.Filter // the deny and ask rules; nil for none
	Grants       []events.Grant
	VaultRoot    string
	PlanToolName string // see agent.Capabilities

	HasPrivatePaths bool // the user has hidden a path of the vault from every model
	NoSandbox       bool // the user has switched the sandbox off
}

func (p Policy) formatPlanModeReason() string {
	const reason = "nothing may be changed or run before the user approves a plan"
	if p.PlanToolName == "" {
		return reason
	}
	return reason + "; in plan mode, propose it with " + p.PlanToolName
}

// Evaluate decides request. In order of precedence: a deny rule, plan mode, a warning, a grant, the mode.
func (p Policy) Evaluate(request Request) Verdict {
	warning, err := p.checkOperands(request)
	if err != nil {
		return Verdict{Outcome: Deny, Reason: err.Error()}
	}
	var isRoutine, hasEffects bool
	switch request.Call.Kind {
	case agent.KindQuestion, agent.KindPlan:
		return Verdict{Outcome: Ask}
	case agent.KindRead, agent.KindSearch, agent.KindDelegate, agent.KindTasks, agent.KindEnterPlan, agent.KindThink:
		isRoutine = true
	case agent.KindFetch, agent.KindWebSearch: // they change nothing, but send data out
	case agent.KindEdit:
		hasEffects = true
		hasOtherFile := slices.ContainsFunc(request.Paths, func(file Path) bool { return !file.IsNote })
		isRoutine = len(request.Paths) > 0 && (p.Mode == ModeAuto || p.Mode == ModeEdit && !hasOtherFile)
	case agent.KindVault:
		hasEffects = request.VaultToolWrites
		isRoutine = !hasEffects || p.Mode == ModeEdit || p.Mode == ModeAuto
	default:
		hasEffects = true
		isRoutine = p.Mode == ModeAuto && p.IsSandboxed(request.Call)
	}
	switch {
	case hasEffects && (request.Call.Planning || p.Mode == ModePlan):
		return Verdict{Outcome: Deny, Reason: p.formatPlanModeReason()}
	case p.Mode == ModeAuto && slices.ContainsFunc(request.Paths, func(file Path) bool { return file.ExceedsLimits }):
		return Verdict{Outcome: Deny, Reason: "undo could not restore this file, so it is read-only in this mode"}
	case warning != "":
		return Verdict{Outcome: Ask, Warning: warning}
	case slices.ContainsFunc(request.ChangedPaths, access.IsInstructionFile):
		return Verdict{Outcome: Ask, Warning: "This changes the agent's own instructions."}
	case isRoutine || p.isGranted(request):
		return Verdict{Outcome: Allow}
	default:
		return Verdict{Outcome: Ask}
	}
}

// checkOperands returns the warnings about the paths, rules and sandbox of request, or the error that denies it.
func (p Policy) checkOperands(request Request) (string, error) {
	operation := access.Read
	if request.Call.Kind == agent.KindEdit {
		operation = access.Write
	}
	sandboxWarning, err := p.checkSandbox(request.Call)
	if err != nil {
		return "", err
	}
	warnings := []string{sandboxWarning}
	ruleErrors := []error{request.VaultRuleErr}
	for _, file := range request.Paths {
		warnings = append(warnings, p.getPathWarning(file, operation))
		ruleErrors = append(ruleErrors, p.checkRules(file, operation))
	}
	for _, err := range ruleErrors {
		rule, isRule := errors.AsType[*access.RuleError](err)
		if isRule && rule.Approvable {
			warnings = append(warnings, "The rule "+rule.Rule+" in your permission settings asks before this.")
		} else if err != nil {
			return "", err
		}
	}
	warnings = slices.DeleteFunc(warnings, func(warning string) bool { return warning == "" })
	return strings.Join(slices.Compact(warnings), " "), nil
}

func (p Policy) getPathWarning(file Path, operation access.Operation) string {
	const irreversible = " The change cannot be undone."
	warning := "This is outside the vault."
	if file.Location == Hidden {
		warning = "This is hidden, and not part of the vault."
	}
	switch {
	case operation == access.Write && file.Location != InVault:
		return warning + irreversible
	case operation == access.Write && file.ExceedsLimits:
		return "This file is past the history's size limits." + irreversible
	case file.Location == InVault || file.IsSupportFile || p.isReadGranted(file):
		return ""
	default:
		return warning
	}
}

// checkRules applies the rules to file, both as requested and as resolved.
func (p Policy) checkRules(file Path, operation access.Operation) error {
	paths := []string{file.Requested, file.Resolved}
	if file.Relative != "" {
		// A path that does not exist yet has no resolved form under the vault's root.
		paths = append(paths, p.VaultRoot+"/"+file.Relative)
	}
	return p.Filter.CheckAbsolute(operation, paths...)
}

// ListSearchExclusions returns the patterns that an allowed search of root must skip: every path for which a read
// would be denied or need an approval, other than root itself.
func (p Policy) ListSearchExclusions(root Path) []string {
	exclusions := p.Filter.ListExclusions(root.Relative)
	if !strings.Contains("/"+root.Relative, "/.") {
		exclusions = append(exclusions, "**/.*")
	}
	return exclusions
}
