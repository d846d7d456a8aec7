package claudecli

import (
	"io/fs"
	"testing"
)

func TestToolPathsAreNormalizedAsByTheCLI(t *testing.T) {
	for _, test := range []struct {
		goos, input, expected string
		isRooted              bool
	}{
		{"linux", "\ufeff /etc\u00a0\n", "/etc", true},
		{"linux", "A.md\u0085", "A.md\u0085", false},
		{"linux", "/c/Notes", "/c/Notes", true},
		{"linux", "C:A.md", "C:A.md", false},
		{"darwin", "~/A.md", "~/A.md", true},
		{"windows", "/c/Notes/A.md", "C:/Notes/A.md", true},
		{"windows", "C:..", "C:..", true},
		{"windows", `\Users`, `\Users`, true},
		{"windows", `In\A.md`, `In\A.md`, false},
	} {
		actual := normalizeToolPath(test.input, test.goos)
		if actual != test.expected || isRooted(actual, test.goos) != test.isRooted {
			t.Errorf("%+v: normalized to %q", test, actual)
		}
	}
}

func TestGlobRootOnWindows(t *testing.T) {
	for pattern, expected := range map[string]string{
		`In\*.md`: `./In\`, `**\..\*`: "./../", `/Users/*`: "/Users/", `\Users\*`: `\Users\`, `D:\*`: `D:\`,
		`\\host\share\*`: `\\host\share\`,
	} {
		if actual := getGlobRoot(".", pattern, "windows"); actual != expected {
			t.Errorf("%s searches %s, expected %s", pattern, actual, expected)
		}
	}
}

func TestOneDriveFileIsRegular(t *testing.T) {
	if !isRegularFile(fs.ModeIrregular | 0o666) {
		t.Error("isRegularFile rejects the irregular bit")
	}
	for _, mode := range []fs.FileMode{fs.ModeIrregular | fs.ModeDir, fs.ModeSymlink, fs.ModeNamedPipe} {
		if isRegularFile(mode) {
			t.Errorf("isRegularFile accepts %v", mode)
		}
	}
}
