package history

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func openStore(t *testing.T, directory string) *Store {
	s := New(directory)
	t.Cleanup(func() { requireNoError(t, s.Close()) })
	return s
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestNothingIsOpenedBeforeFirstUse(t *testing.T) {
	directory := t.TempDir()
	requireNoError(t, New(directory).Close())
	if files, _ := os.ReadDir(directory); len(files) > 0 {
		t.Errorf("created %v", files)
	}
}

func TestVersionsAndDraftsPersistAcrossReopen(t *testing.T) {
	directory := filepath.Join(t.TempDir(), "odd #name% 库")
	s := openStore(t, directory)
	versions := map[string][]byte{
		"empty":  {},
		"binary": {0xff, 0, 1},
		"long":   bytes.Repeat([]byte("a line\r\n"), 1<<17),
	}
	for hash, data := range versions {
		requireNoError(t, s.PutVersion(hash, data))
		requireNoError(t, s.PutVersion(hash, data))
	}
	draft := Draft{Path: "it's; a.md", Base: "long", Text: "typed\x00"}
	requireNoError(t, s.PutDraft(Draft{Path: draft.Path, Text: "earlier"}))
	requireNoError(t, s.PutDraft(draft))
	requireNoError(t, s.PutDraft(Draft{Path: "dropped.md"}))
	requireNoError(t, s.DeleteDraft("dropped.md"))
	requireNoError(t, s.Close())
	if info, err := os.Stat(s.path); err != nil || info.Size() > 150<<10 {
		t.Errorf("1 MB of one line is not stored compressed: %v, %v", info, err)
	}

	s = openStore(t, directory)
	for hash, expected := range versions {
		if actual, err := s.ReadVersion(hash); err != nil || !bytes.Equal(actual, expected) {
			t.Errorf("version %s: %d bytes, %v", hash, len(actual), err)
		}
	}
	if _, err := s.ReadVersion("other"); !errors.Is(err, ErrVersionNotFound) {
		t.Errorf("an unknown version gave %v", err)
	}
	if actual, err := s.GetDraft(draft.Path); err != nil || *actual != draft {
		t.Errorf("draft: %v, %v", actual, err)
	}
	if actual, err := s.ListDraftPaths(); err != nil || !slices.Equal(actual, []string{draft.Path}) {
		t.Errorf("paths: %v, %v", actual, err)
	}
}

func TestSeveralStoresShareOneDatabase(t *testing.T) {
	directory := t.TempDir()
	var writers sync.WaitGroup
	for w := range 4 {
		s := openStore(t, directory)
		writers.Go(func() {
			for i := range 10 {
				if err := s.PutDraft(Draft{Path: fmt.Sprint(w, "/", i)}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	if paths, err := openStore(t, directory).ListDraftPaths(); err != nil || len(paths) != 40 {
		t.Errorf("%d drafts, %v", len(paths), err)
	}
}

func TestCorruptDatabaseIsQuarantinedAndReported(t *testing.T) {
	for name, offset := range map[string]int{"header": 0, "tables": 4096} {
		t.Run(name, func(t *testing.T) {
			s := New(t.TempDir())
			requireNoError(t, s.PutDraft(Draft{Path: "old.md"}))
			requireNoError(t, s.Close())
			data, err := os.ReadFile(s.path)
			requireNoError(t, err)
			copy(data[offset:], bytes.Repeat([]byte("junk"), len(data)))
			requireNoError(t, os.WriteFile(s.path, data, 0o600))

			s = openStore(t, filepath.Dir(s.path))
			requireNoError(t, s.PutDraft(Draft{Path: "new.md"}))
			quarantined, _ := filepath.Glob(s.path + ".damaged-*[0-9]")
			if len(quarantined) != 1 || !strings.Contains(s.TakeCorruptionNotice(), quarantined[0]) ||
				s.TakeCorruptionNotice() != "" {
				t.Errorf("quarantined %v, expected one file and exactly one notice", quarantined)
			}
		})
	}
}

func TestNewerDatabaseIsRejected(t *testing.T) {
	s := New(t.TempDir())
	requireNoError(t, s.withDatabase(func(db *sql.DB) error {
		_, err := db.Exec("PRAGMA user_version = 999")
		return err
	}))
	requireNoError(t, s.Close())
	before, _ := os.ReadFile(s.path)
	err := openStore(t, filepath.Dir(s.path)).PutDraft(Draft{Path: "a.md"})
	if after, _ := os.ReadFile(s.path); !errors.Is(err, ErrNewerSchema) || !bytes.Equal(before, after) {
		t.Errorf("actual %v; untouched: %v", err, bytes.Equal(before, after))
	}
}
