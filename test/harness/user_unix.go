//go:build unix

package harness

import (
	"os/exec"
	"syscall"
)

func setCommandUser(cmd *exec.Cmd, userID int) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(userID), Gid: uint32(userID)}}
}
