package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheCommittedFilesAreCurrent(t *testing.T) {
	files, err := generateFiles("../..")
	if err != nil {
		t.Fatal(err)
	}
	for path, expected := range files {
		actual, err := os.ReadFile(path)
		if diff := cmp.Diff(string(actual), expected); diff != "" {
			t.Errorf("%s is stale (%v); run `make generate`:\n%s", path, err, diff)
		}
	}
}
