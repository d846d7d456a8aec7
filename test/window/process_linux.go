package window

import "syscall"

// newDeathSignalAttr returns attributes that kill a child when the test process exits, as it does on a timeout.
func newDeathSignalAttr() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
