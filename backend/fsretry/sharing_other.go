//go:build !windows

package fsretry

// IsSharingViolation returns false: only Windows refuses to rename or remove an open file.
func IsSharingViolation(error) bool { return false }
