package vault

import (
	"fmt"
	"testing"

	"sidenote/test/harness"
)

func openWatchedVault(t *testing.T, content tree) *Vault {
	v := openVault(t, content)
	v.Start()
	requireNoError(t, v.scanner.CatchUp(t.Context()))
	return v
}

func TestSearchRightAfterAWriteSeesIt(t *testing.T) {
	v := openWatchedVault(t, nil)
	for i := range 50 {
		rel, word := fmt.Sprintf("f%d/n.md", i%7), fmt.Sprintf("word%dx", i)
		harness.WriteFile(t, v.Root(), rel, word)
		requireEqual(t, []string{rel}, searchPaths(t, v, word))
	}
}
