//go:build !linux

package window

import "syscall"

func newDeathSignalAttr() *syscall.SysProcAttr { return nil }
