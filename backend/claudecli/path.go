package claudecli

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	gitBashDrive = regexp.MustCompile(`^/[A-Za-z]/`)
	windowsRoot  = regexp.MustCompile(`^([A-Za-z]:|\\)`)
)

// normalizeToolPath returns the path that the CLI derives from a tool's input. Authorization must check that one.
func normalizeToolPath(path, goos string) string {
	path = strings.TrimFunc(path, func(r rune) bool { // JavaScript's white space, which differs from Go's
		return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r)
	})
	if goos == "windows" && gitBashDrive.MatchString(path) {
		return strings.ToUpper(path[1:2]) + ":" + path[2:]
	}
	return path
}

// isRooted reports whether path may start outside the CLI's working directory.
// Some such paths are not absolute: ~/a, and on Windows \a and C:a.
func isRooted(path, goos string) bool {
	return strings.IndexAny(path, "/~") == 0 || goos == "windows" && windowsRoot.MatchString(path)
}

// getGlobRoot returns the directory that pattern searches, starting from directory: its part before the first
// wildcard, raised by one level for each ".." after it.
func getGlobRoot(directory, pattern, goos string) string {
	if wildcardIndex := strings.IndexAny(pattern, "*?[{"); wildcardIndex >= 0 {
		parentCount := strings.Count(pattern[wildcardIndex:], "..")
		prefixLength := strings.LastIndexAny(pattern[:wildcardIndex], `/\`) + 1
		pattern = pattern[:prefixLength] + strings.Repeat("../", parentCount)
	}
	if isRooted(pattern, goos) {
		return pattern
	}
	return directory + "/" + pattern
}
