//go:build !linux

package process

// CloseOnExec is a no-op except on Linux.
func CloseOnExec() {}
