package history

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// generateBytes returns incompressible data that depends only on seed.
func generateBytes(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data) // it never fails
	return data
}

// drawEdit returns data with a range replaced by new bytes or by a copy of another range.
func drawEdit(t *rapid.T, data []byte) []byte {
	start := rapid.IntRange(0, len(data)).Draw(t, "start")
	end := rapid.IntRange(start, min(len(data), start+500)).Draw(t, "end")
	source := rapid.IntRange(0, len(data)).Draw(t, "source")
	inserted := rapid.OneOf(rapid.SliceOf(rapid.Byte()), rapid.Just(data[source:min(len(data), source+200)]))
	return slices.Concat(data[:start], inserted.Draw(t, "inserted"), data[end:])
}

// recordVersion records data as the next version of path, or a deletion for nil.
func recordVersion(t *testing.T, s *Store, by Author, path, hash string, data []byte) {
	t.Helper()
	files, err := s.GetFiles([]string{path})
	requireNoError(t, err)
	previous := files[path]
	current := File{ID: previous.ID}
	pack := &Pack{}
	if data != nil {
		current.State = State{Path: path, Hash: hash, Size: int64(len(data))}
		s.AddSuccessor(pack, hash, data, previous.Hash)
	}
	entries := []Entry{{Author: by, Old: previous.State, New: current.State}}
	requireNoError(t, s.RecordUpdates([]*Pack{pack}, []Update{{File: current, Entries: entries}}))
}

func TestDeltaRebuildsItsTarget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unit := generateBytes(rapid.Byte().Draw(t, "seed"), rapid.IntRange(0, 2000).Draw(t, "size"))
		base := bytes.Repeat(unit, rapid.IntRange(1, 40).Draw(t, "repeats"))
		target := base
		for range rapid.IntRange(0, 6).Draw(t, "edits") {
			target = drawEdit(t, target)
		}
		actual, err := applyDelta(base, encodeDelta(base, target, math.MaxInt))
		if err != nil || !bytes.Equal(actual, target) {
			t.Fatalf("rebuilt %d bytes, expected %d: %v", len(actual), len(target), err)
		}
	})
}

func TestDeltaOfDistantEditsIsSmall(t *testing.T) {
	base := generateBytes(1, 500_000)
	target := slices.Concat([]byte("top"), base[10:250_000], []byte("middle"), base[250_000:], []byte("end"))
	if encodeDelta(base, target, 100) == nil {
		t.Error("the delta is longer than 100 bytes")
	}
}

func TestCorruptDeltaIsAnError(t *testing.T) {
	for _, delta := range [][]byte{{0}, {9, 0, 0}, {1, 4, 0}, {0, 0, 2, 'x'}, bytes.Repeat([]byte{0xff}, 11)} {
		if _, err := applyDelta([]byte("base"), delta); err == nil {
			t.Errorf("delta %v was accepted", delta)
		}
	}
}

func TestEveryListedVersionIsReadableAfterPruning(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		s := New(t.TempDir())
		defer s.Close()
		contents, current := map[string][]byte{}, map[string][]byte{}
		for i := range rapid.IntRange(1, 12).Draw(r, "saves") {
			path := rapid.SampledFrom([]string{"a.md", "b.md"}).Draw(r, "path")
			hash := fmt.Sprint(i)
			if current[path] == nil || rapid.IntRange(0, 4).Draw(r, "rewrite") == 0 {
				current[path] = generateBytes(byte(i), 12_000)
			}
			current[path] = drawEdit(r, current[path])
			contents[hash] = current[path]
			author := Author{By: rapid.SampledFrom([]Actor{User, External}).Draw(r, "by")}
			recordVersion(t, s, author, path, hash, current[path])
		}
		budget := rapid.Int64Range(0, 30_000).Draw(r, "budget")
		requireNoError(t, s.Prune(time.Now(), Limits{Age: time.Hour, Bytes: budget}))
		hashes, err := queryRows(s, scanColumn[string],
			"SELECT hash FROM files UNION SELECT new_hash FROM entries UNION SELECT old_hash FROM entries EXCEPT "+
				"SELECT ''")
		requireNoError(t, err)
		for _, hash := range hashes {
			actual, err := s.ReadVersion(hash)
			if err != nil || !bytes.Equal(actual, contents[hash]) {
				r.Fatalf("version %s has %d bytes, expected %d: %v", hash, len(actual), len(contents[hash]), err)
			}
		}
	})
}

func TestVersion1DatabaseIsMigrated(t *testing.T) {
	directory := t.TempDir()
	original := generateBytes(1, 100_000)
	current := migrations
	migrations = current[:1]
	s := New(directory)
	compressed, err := compressBytes(original)
	requireNoError(t, err)
	err = s.writeInTransaction(func(w *txWriter) {
		packID := w.exec("INSERT INTO packs VALUES (1, ?)", compressed)
		w.exec("INSERT INTO versions VALUES ('old', ?, 0, ?)", packID, 100_000)
		w.exec("INSERT INTO claims VALUES ('id', 'agent', 'c', 1, '', ?, 1, 2)", encodeGob([]string{"a.md"}))
	})
	migrations = current
	requireNoError(t, err)
	requireNoError(t, s.Close())

	s = openStore(t, directory)
	appended := append(slices.Clone(original), "more"...)
	requireNoError(t, s.PutSuccessor("new", appended, "old"))
	for hash, expected := range map[string][]byte{"old": original, "new": appended} {
		actual, err := s.ReadVersion(hash)
		if err != nil || !bytes.Equal(actual, expected) {
			t.Errorf("version %s has %d bytes, expected %d: %v", hash, len(actual), len(expected), err)
		}
	}
	claims, err := s.ListClaims()
	if err != nil || len(claims) != 1 || claims[0].Paths[0] != "a.md" || claims[0].Edit != nil {
		t.Errorf("claims = %+v, %v", claims, err)
	}
	requireNoError(t, s.Close())
	info, err := os.Stat(filepath.Join(directory, "history.db"))
	requireNoError(t, err)
	if info.Size() > 260_000 {
		t.Errorf("the database has %d bytes, so the old version is not the base of the new one", info.Size())
	}
}
