package process

import (
	"slices"
	"testing"
)

func TestOrphansExcludeDescendantsOfTheBaseline(t *testing.T) {
	parents := map[int]int{
		10: 5, 11: 10, 12: 11, // the root, a server that it started later, and the server's child
		20: 1, 21: 20, // a daemon in the baseline, and its new child
		30: 1, 31: 30, // a background process, and its child
		40: 41, 41: 40, // a cycle of reused pids
	}
	actual := slices.Sorted(slices.Values(selectOrphans(parents, []int{10, 20})))
	expected := []int{30, 31, 40, 41}
	if !slices.Equal(actual, expected) {
		t.Errorf("orphans = %v, expected %v", actual, expected)
	}
}
