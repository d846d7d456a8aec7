package permission

import (
	"cmp"
	"errors"

	"sidenote/backend/agent"
)

// IsSandboxed reports whether call is a command that runs in the sandbox.
func (p Policy) IsSandboxed(call agent.ToolCall) bool {
	return call.Kind == agent.KindExecute && call.CanSandbox && !call.RequestsNoSandbox && !p.NoSandbox
}

// DescribeUnsandboxedAccess tells the user what a command can reach without the sandbox.
func (p Policy) DescribeUnsandboxedAccess() string {
	const text = "Without the sandbox it can do all that you can, and changes outside the vault cannot be undone."
	if p.HasPrivatePaths {
		return text + " It can read your private files."
	}
	return text
}

// checkSandbox returns the warning about a command that would run unconfined, or the error that denies it.
func (p Policy) checkSandbox(call agent.ToolCall) (string, error) {
	reason := cmp.Or(call.NoSandboxReason, "There is no sandbox for this command.")
	switch {
	case call.Kind != agent.KindExecute || p.IsSandboxed(call):
		return "", nil
	case !call.CanSandbox && p.HasPrivatePaths:
		return "", errors.New("a vault with private paths has no shell without a sandbox. " + reason)
	case p.NoSandbox && p.HasPrivatePaths:
		return p.DescribeUnsandboxedAccess(), nil
	case p.NoSandbox:
		return "", nil
	case !call.CanSandbox:
		return reason + " " + p.DescribeUnsandboxedAccess(), nil
	default:
		return "The agent asks to leave the sandbox. " + p.DescribeUnsandboxedAccess(), nil
	}
}
