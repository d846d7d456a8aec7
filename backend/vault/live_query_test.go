package vault

import (
	"os"
	"testing"
	"time"

	"sidenote/backend/view"
	"sidenote/test/harness"
)

func TestALiveQueryFollowsTheDisk(t *testing.T) {
	v := openVault(t, tree{"A.md": "---\nrating: 1\n---\n", "B.md": "---\nrating: 9\n---\n"})
	v.Start()
	document, err := view.Parse("", "filters: rating > 5")
	requireNoError(t, err)
	query, err := v.NewView(nil).OpenQuery(t.Context(), document, 0, "")
	requireNoError(t, err)
	revision, err := query.WaitForChange(t.Context(), 0)
	requireNoError(t, err)

	changed := make(chan error)
	go func() {
		_, err := query.WaitForChange(t.Context(), revision)
		changed <- err
	}()
	harness.WriteFile(t, v.Root(), "A.md", "---\nrating: 7\n---\n")
	requireNoError(t, <-changed)
	requireNoError(t, query.Read(t.Context(), func(result *view.Result) error {
		requireEqual(t, []int{0, 1}, []int{result.FindRow("A.md"), result.FindRow("B.md")})
		return nil
	}))
}

func TestCreationTimeSurvivesASave(t *testing.T) {
	v := openVault(t, tree{"A.md": "old"})
	future := time.Now().Add(48 * time.Hour)
	requireNoError(t, os.Chtimes(getAbsolutePath(v, "A.md"), future, future))
	readCreated := func() (created time.Time) {
		requireNoError(t, v.ReadIndex(t.Context(), func(s Snapshot) error {
			created = s.index.GetFile("A.md").GetCreated()
			return nil
		}))
		return created
	}
	before := readCreated()
	if before.After(future.Add(-time.Hour)) {
		t.Skip("the file system records no birth time")
	}
	harness.WaitUntil(t, "the clock has advanced", func() bool { return time.Since(before) > 50*time.Millisecond })
	_, err := v.ApplyOperation(t.Context(), Rewrite("A.md", func(string) (string, error) { return "new", nil }))
	requireNoError(t, err)
	requireEqual(t, before, readCreated())
}
