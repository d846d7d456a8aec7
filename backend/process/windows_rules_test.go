package process

import (
	"slices"
	"strings"
	"testing"
)

func TestEnvSortsByNameInWindowsOrder(t *testing.T) {
	actual := Env{"Path=1", "A_B=1", "a1=1", "PATH=0", "ab=1", "A=9"}.sortForWindows()
	if expected := (Env{"A=9", "a1=1", "ab=1", "A_B=1", "Path=1", "PATH=0"}); !slices.Equal(actual, expected) {
		t.Errorf("actual = %q", actual)
	}
}

func TestWorkingDirectoryLengthLimit(t *testing.T) {
	longestPath := `C:\` + strings.Repeat("é", 255)
	if checkWorkingDirectory(longestPath, "windows") != nil ||
		checkWorkingDirectory(longestPath+"a", "windows") == nil ||
		checkWorkingDirectory(longestPath+"a", "darwin") != nil {
		t.Error("expected a limit of 258 characters, on Windows only")
	}
}
