package vault

import (
	"path/filepath"
	"reflect"
	"regexp"
	"testing"

	"sidenote/test/harness"
)

func TestVaultHasAtMost80Methods(t *testing.T) {
	for field := range reflect.TypeFor[Vault]().Fields() {
		if field.Anonymous {
			t.Errorf("Vault embeds %s, whose promoted methods this test does not count", field.Name)
		}
	}
	paths, err := filepath.Glob("*.go")
	requireNoError(t, err)
	receiverPattern := regexp.MustCompile(`(?m)^func \((\w+ )?\*?Vault\) `)
	methodCount := 0
	for _, path := range paths {
		methodCount += len(receiverPattern.FindAllString(harness.ReadFile(t, ".", path), -1))
	}
	exportedCount := reflect.TypeFor[*Vault]().NumMethod()
	t.Logf("Vault has %d methods, of which %d are exported", methodCount, exportedCount)
	if methodCount < exportedCount || methodCount > 80 {
		t.Errorf("found %d methods, expected from %d to 80", methodCount, exportedCount)
	}
}
