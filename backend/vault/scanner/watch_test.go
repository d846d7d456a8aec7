package scanner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"sidenote/backend/index"
	"sidenote/backend/vault/vaultfs"
	"sidenote/test/harness"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newTestScanner(t *testing.T, content map[string]string) (s *Scanner, dir string) {
	files, err := vaultfs.Open(harness.CreateDir(t, content), t.TempDir())
	requireNoError(t, err)
	s = New(files)
	t.Cleanup(func() { requireNoError(t, errors.Join(s.Close(), files.Close())) })
	return s, files.Dir()
}

func startTestScanner(t *testing.T, content map[string]string) (s *Scanner, dir string) {
	s, dir = newTestScanner(t, content)
	s.Start()
	requireNoError(t, s.CatchUp(t.Context()))
	return s, dir
}

// waitForMatchingUpdate calls change, then waits for an update that satisfies isExpected. It requests no sync.
func waitForMatchingUpdate(t *testing.T, s *Scanner, change func(), isExpected func(Update) bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	revision, _ := s.feed.notifier.Subscribe()
	change()
	for {
		update, err := s.WaitForUpdate(ctx, revision)
		requireNoError(t, err)
		if isExpected(update) {
			return
		}
		revision = update.Revision
	}
}

func matchPath(rel string) func(Update) bool {
	return func(update Update) bool { return slices.Contains(update.Paths, rel) }
}

func writeAndWaitForUpdate(t *testing.T, s *Scanner, rel, text string) {
	t.Helper()
	waitForMatchingUpdate(t, s, func() { harness.WriteFile(t, s.files.Dir(), rel, text) }, matchPath(rel))
}

// assertSearchPaths checks the sorted paths of the notes that contain word.
func assertSearchPaths(t *testing.T, s *Scanner, word string, expected ...string) {
	t.Helper()
	query, err := index.ParseQuery(word)
	requireNoError(t, err)
	requireNoError(t, s.CatchUp(t.Context()))
	s.mu.RLock()
	defer s.mu.RUnlock()
	var actual []string
	for _, file := range s.index.Filter(nil).Search(query, 100).Files() {
		actual = append(actual, file.Path)
	}
	slices.Sort(actual)
	if !slices.Equal(actual, expected) {
		t.Errorf("%q is in %q, expected %q", word, actual, expected)
	}
}

func TestWatcherFollowsSavesAndDirectories(t *testing.T) {
	s, dir := startTestScanner(t, map[string]string{"n.md": "old", "a/b/deep.md": "deep"})
	waitForMatchingUpdate(t, s, func() {
		harness.WriteFile(t, dir, ".n.tmp", "saved")
		requireNoError(t, s.files.Root().Rename(".n.tmp", "n.md"))
	}, matchPath("n.md"))
	writeAndWaitForUpdate(t, s, "x/y/z/new.md", "new")
	waitForMatchingUpdate(t, s, func() { requireNoError(t, s.files.Root().Rename("a", "c")) }, func(u Update) bool {
		return slices.Contains(u.Moves, Moved{"a/b/deep.md", "c/b/deep.md"})
	})
	requireNoError(t, s.CatchUp(t.Context()))
	writeAndWaitForUpdate(t, s, "c/b/deep.md", "saved")
	assertSearchPaths(t, s, "saved", "c/b/deep.md", "n.md")
}

func TestWatcherSurvivesACheckoutAndAnOverflow(t *testing.T) {
	const fileCount = 10_000 // two events each, which is more than Linux queues
	s, dir := startTestScanner(t, map[string]string{"a/keep.md": ""})
	w := s.watcher.Load()
	w.mu.Lock() // blocks receiveEvents, so that the queue overflows
	for i := range fileCount {
		harness.WriteFile(t, dir, fmt.Sprintf("a/%d.md", i), "word")
	}
	harness.WriteFile(t, dir, "late/directory/n.md", "word")
	w.mu.Unlock()
	harness.WaitUntil(t, "every note is listed", func() bool { return s.Status().Notes == fileCount+2 })
	requireNoError(t, s.CatchUp(t.Context()))
	writeAndWaitForUpdate(t, s, "late/directory/n.md", "changed")
	requireNoError(t, s.files.Root().RemoveAll("a"))
	harness.WaitUntil(t, "the notes are removed", func() bool { return s.Status().Notes == 1 })
}

func TestPollsWhenAWatchIsRefused(t *testing.T) {
	s, dir := startTestScanner(t, map[string]string{"n.md": "old"})
	closedEvents, err := fsnotify.NewWatcher()
	requireNoError(t, err)
	requireNoError(t, closedEvents.Close())
	requireNoError(t, s.WithWriteLock(t.Context(), func() error {
		w := s.watcher.Load()
		openEvents := w.events
		w.events = closedEvents
		t.Cleanup(func() { openEvents.Close() })
		return nil
	}))
	harness.WriteFile(t, dir, "new/n.md", "first")
	harness.WaitUntil(t, "the watcher polls", func() bool { return s.Status().Polling })
	writeAndWaitForUpdate(t, s, "new/n.md", "second")
	harness.WriteFile(t, dir, "new/n.md", "third")
	requireNoError(t, s.SweepIfPolling(t.Context()))
	assertSearchPaths(t, s, "third", "new/n.md")
}

func TestStartAfterTheFirstScanStillWatches(t *testing.T) {
	s, _ := newTestScanner(t, map[string]string{"a/n.md": "old"})
	requireNoError(t, s.Sync(t.Context()))
	s.Start()
	requireNoError(t, s.CatchUp(t.Context()))
	writeAndWaitForUpdate(t, s, "a/n.md", "new")
}

func TestNetworkMountsArePolledOnMacOS(t *testing.T) {
	const local, journaled = 0x1000, 0x800000
	for _, c := range []struct {
		flags    uint32
		typeName string
		expected bool
	}{{local | journaled, "apfs", false}, {0, "smbfs", true}, {local, "macfuse", true}} {
		if actual := isDarwinNetworkMount(c.flags, c.typeName); actual != c.expected {
			t.Errorf("%s: actual %t, expected %t", c.typeName, actual, c.expected)
		}
	}
}
