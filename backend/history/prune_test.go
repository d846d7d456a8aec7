package history

import (
	"crypto/rand"
	"errors"
	"fmt"
	"testing"
	"time"
)

// recordRandomVersion records 10 kB of incompressible data as the next version of path, under hash.
func recordRandomVersion(t *testing.T, s *Store, by Author, path, hash string) {
	files, err := s.GetFiles([]string{path})
	requireNoError(t, err)
	data := make([]byte, 10_000)
	rand.Read(data)
	pack := &Pack{}
	pack.Add(hash, data)
	current := File{ID: files[path].ID, Path: path, Hash: hash}
	entries := []Entry{{Author: by, Old: files[path].State, New: current.State}}
	requireNoError(t, s.RecordUpdates([]*Pack{pack}, []Update{{File: current, Entries: entries}}))
}

func expectStored(t *testing.T, s *Store, expected map[string]bool) {
	t.Helper()
	for hash, isStored := range expected {
		if _, err := s.ReadVersion(hash); isStored && err != nil || !isStored && !errors.Is(err, ErrVersionNotFound) {
			t.Errorf("version %s: %v, expected stored = %t", hash, err, isStored)
		}
	}
}

func TestPruneRetainsDraftsReviewsAndLatestTurns(t *testing.T) {
	s := openStore(t, t.TempDir())
	user := Author{By: User}
	for _, name := range []string{"drafted", "unreviewed", "old", "latest"} {
		recordRandomVersion(t, s, user, name, name+"0")
	}
	requireNoError(t, s.PutDraft(Draft{Path: "drafted", Base: "drafted0", Text: "typed"}))
	recordRandomVersion(t, s, user, "drafted", "drafted1")
	for turn, name := range []string{"unreviewed", "old", "latest"} {
		recordRandomVersion(t, s, Author{By: Agent, Turn: Turn{"c", turn + 1}}, name, name+"1")
		if file, _ := s.FindFileID(name); name != "unreviewed" {
			requireNoError(t, s.PutReviews(Review{File: file}))
		}
	}
	limits := Limits{Age: 30 * 24 * time.Hour, Bytes: 1 << 30, Turns: 1}
	requireNoError(t, s.Prune(time.Now().AddDate(0, 0, 29), limits))
	expectStored(t, s, map[string]bool{"old0": true})
	requireNoError(t, s.Prune(time.Now().AddDate(0, 0, 32), limits))
	expectStored(t, s, map[string]bool{
		"old0": false, "old1": true, "drafted0": true, "unreviewed0": true,
		"latest0": true,
	})
	if paths, err := s.ListDraftPaths(); len(paths) != 1 {
		t.Error("the drafts are ", paths, err)
	}
}

func TestPruneEnforcesSizeLimitOldestFirst(t *testing.T) {
	s := openStore(t, t.TempDir())
	for i := range 50 {
		author := Author{By: []Actor{User, External}[i%2]} // alternates, so that no saves are coalesced
		recordRandomVersion(t, s, author, "a.md", fmt.Sprint(i))
	}
	requireNoError(t, s.Prune(time.Now(), Limits{Age: time.Hour, Bytes: 250_000}))
	expectStored(t, s, map[string]bool{"0": false, "23": false, "40": true, "49": true})
}

func TestPruneCoalescesCloseSavesBeforeDroppingOlderEntries(t *testing.T) {
	s := openStore(t, t.TempDir())
	for i, by := range []Actor{User, External, User, External} {
		recordRandomVersion(t, s, Author{By: by}, "quiet.md", fmt.Sprint("quiet", i))
	}
	for i := range 50 {
		recordRandomVersion(t, s, Author{By: User}, "busy.md", fmt.Sprint(i))
	}
	requireNoError(t, s.Prune(time.Now(), Limits{Age: time.Hour, Bytes: 250_000}))
	expectStored(t, s, map[string]bool{"quiet0": true, "quiet1": true, "0": true, "48": true, "49": true})
	file, err := s.FindFileID("busy.md")
	requireNoError(t, err)
	entries, err := s.ListFileEntries(file, 0)
	requireNoError(t, err)
	if len(entries) > 26 {
		t.Errorf("%d of 50 saves are left", len(entries))
	}
	for i := 1; i < len(entries); i++ {
		if entries[i].Old != entries[i-1].New {
			t.Errorf("the journal jumps from %+v to %+v", entries[i-1].New, entries[i].Old)
		}
	}
}

func TestPruneRetainsLastVersionOfDeletedAndOverwrittenFiles(t *testing.T) {
	s := openStore(t, t.TempDir())
	outside := Author{By: External}
	recordRandomVersion(t, s, outside, "deleted.md", "deleted")
	recordVersion(t, s, outside, "deleted.md", "", nil)
	recordRandomVersion(t, s, outside, "overwritten.md", "overwritten")
	for i := range 5 {
		recordVersion(t, s, outside, "overwritten.md", fmt.Sprint("edited", i), generateBytes(1, 2000+i))
	}
	for i := range 20 {
		recordRandomVersion(t, s, Author{By: User}, "busy.md", fmt.Sprint(i))
	}
	limits := Limits{Age: 30 * 24 * time.Hour, Bytes: 1}
	requireNoError(t, s.Prune(time.Now().AddDate(0, 0, 29), limits))
	expectStored(t, s, map[string]bool{"deleted": true, "overwritten": true, "edited2": false, "10": false})
	requireNoError(t, s.Prune(time.Now().AddDate(0, 0, 32), limits))
	expectStored(t, s, map[string]bool{"deleted": false, "overwritten": false, "edited4": true})
}

func TestPinnedVersionsDoNotCountTowardsTheBudget(t *testing.T) {
	s := openStore(t, t.TempDir())
	for i, by := range []Actor{User, External, User, External} {
		recordRandomVersion(t, s, Author{By: by}, "quiet.md", fmt.Sprint("quiet", i))
	}
	for i := range 30 {
		recordRandomVersion(t, s, Author{By: Agent, Turn: Turn{"c", i + 1}}, "unreviewed.md", fmt.Sprint(i))
	}
	requireNoError(t, s.Prune(time.Now(), Limits{Age: time.Hour, Bytes: 100_000}))
	expectStored(t, s, map[string]bool{"quiet0": true, "quiet1": true, "0": true})
}
