package review

import (
	"bytes"
	"encoding/gob"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/test/harness"
)

func newFullReview() review {
	return review{
		base:     history.State{Path: "Old.md", Hash: "base", Mode: 0o644, Size: 1, Modified: 2},
		current:  history.State{Path: "New.md", Hash: "current", Mode: 0o755, Size: 3, Modified: 4},
		marks:    []note.Mark{{From: 5, To: 6, Old: "old"}},
		isBinary: true,
		lastAuthor: history.Author{
			By: history.User, Turn: history.Turn{Conversation: "c", Number: 7}, Action: history.Redo,
		},
		trashPath: ".trash/Old.md",
	}
}

// The files in testdata are gob encodings of the structs that earlier versions stored, with every field set.
// They are never regenerated.
func TestStoredReviewsDecodeAndRoundTrip(t *testing.T) {
	for name, expected := range map[string]review{
		"version1.gob":  newFullReview(),
		"suspended.gob": {suspended: []review{newFullReview()}},
	} {
		expected.revision = 9
		encoded, err := encodeReview(1, expected)
		if err != nil {
			t.Fatal(err)
		}
		golden := history.Review{File: 1, Rev: 9, Marks: []byte(harness.ReadFile(t, "testdata", name))}
		for _, row := range []history.Review{golden, encoded} {
			actual, err := decodeReview(row)
			if diff := cmp.Diff(expected, actual, cmp.AllowUnexported(review{})); diff != "" || err != nil {
				t.Errorf("%s: error = %v, (-expected +actual):\n%s", name, err, diff)
			}
		}
	}
}

func TestUndecodableReviewIsAnErrorAndCanBeEnded(t *testing.T) {
	var renamedFields bytes.Buffer
	if err := gob.NewEncoder(&renamedFields).Encode(struct{ Current, Trash string }{"a.md", "b"}); err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{"not gob": []byte("corrupt"), "renamed fields": renamedFields.Bytes()} {
		row := history.Review{File: 1, Marks: data}
		if _, err := decodeReview(row); !errors.Is(err, ErrCorrupt) {
			t.Errorf("%s: error = %v, expected ErrCorrupt", name, err)
		}
		if ended := endReview(row); ended.File != 1 || ended.Marks != nil {
			t.Errorf("%s: ended as %+v, expected a deletion", name, ended)
		}
	}
}
