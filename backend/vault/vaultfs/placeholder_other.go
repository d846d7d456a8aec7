//go:build !darwin && !windows

package vaultfs

import "io/fs"

// IsPlaceholder returns false: this system has no cloud placeholders.
func IsPlaceholder(fs.FileInfo) bool { return false }
