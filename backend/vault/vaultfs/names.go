package vaultfs

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"sidenote/backend/note"
)

const (
	linkSyntaxCharacters      = "#^[]|"
	windowsReservedCharacters = `<>:"\?*`
)

var deviceNamePattern = regexp.MustCompile(
	`(?i)^(con|prn|aux|nul|conin\$|conout\$|com[1-9¹²³]|lpt[1-9¹²³]) *(\.|$)`)

// ValidateName rejects a new file name that a link could not contain or that Windows could not store.
func ValidateName(name string) error {
	var reason string
	switch {
	case strings.ContainsAny(name, linkSyntaxCharacters):
		reason = "the characters # ^ [ ] | break links"
	case strings.ContainsAny(name, windowsReservedCharacters),
		strings.ContainsFunc(name, unicode.IsControl),
		!utf8.ValidString(name):
		reason = `Windows does not allow < > : " \ ? * or control characters in a name`
	case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
		reason = "Windows does not allow a name to end in a dot or a space"
	case note.GetStem(name) != strings.TrimSpace(note.GetStem(name)):
		reason = "a link cannot reach a name that starts or ends with a space"
	case deviceNamePattern.MatchString(name):
		reason = "Windows keeps that name for a device"
	case len(name) > 255:
		reason = "it is longer than 255 bytes"
	default:
		return nil
	}
	return fmt.Errorf("%q cannot be a name: %s; choose another", name, reason)
}

// SanitizeName replaces with a hyphen each character of name that is link syntax or is reserved on Windows.
func SanitizeName(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(linkSyntaxCharacters+windowsReservedCharacters, r) {
			return '-'
		}
		return r
	}, name)
}
