package harness

import "os/exec"

// setCommandUser is never called on Windows, where ListTestUsers has only the current user.
func setCommandUser(*exec.Cmd, int) {}
