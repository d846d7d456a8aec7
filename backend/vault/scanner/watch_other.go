//go:build !linux && !darwin

package scanner

// isNetworkMount makes no difference on Windows, where every vault is polled.
func isNetworkMount(string) bool { return false }
