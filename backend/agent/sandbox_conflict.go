package agent

import "errors"

// ErrSandboxConflict denies a command that cannot wait until those that run with the other confinement have ended.
var ErrSandboxConflict = errors.New("a sandboxed and an unsandboxed command cannot run at the same time; " +
	"repeat this call on its own")
