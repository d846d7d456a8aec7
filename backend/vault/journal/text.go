package journal

import (
	"errors"
	"strings"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

// DecodeVersion returns the text and the encoding of the stored version hash.
func (j *Journal) DecodeVersion(hash string) (string, note.Encoding, error) {
	data, err := j.store.ReadVersion(hash)
	if err != nil {
		return "", note.UTF8, err
	}
	return note.Decode(data)
}

// ReadNoteText returns the text of state with plain line ends, or "" if it does not exist.
// isText is false unless state is absent, or is a note whose stored version can be decoded.
func (j *Journal) ReadNoteText(state history.State) (text string, isText bool) {
	if !state.Exists() {
		return "", true
	}
	if !note.IsNote(state.Path) || !state.Mode.IsRegular() {
		return "", false
	}
	text, _, err := j.DecodeVersion(state.Hash)
	if err != nil {
		return "", false
	}
	return note.NormalizeLineEndings(text), true
}

// EncodeLikeVersion is EncodeLike for the stored version hash. If that is unreadable, the result is plain UTF-8.
func (j *Journal) EncodeLikeVersion(hash, text string) ([]byte, error) {
	original, encoding, _ := j.DecodeVersion(hash)
	return EncodeLike(original, encoding, text)
}

// EncodeLike encodes text with the line ends of original, the text that it replaces.
func EncodeLike(original string, encoding note.Encoding, text string) ([]byte, error) {
	data := note.Encode(note.RestoreLineEndings(original, text), encoding)
	if len(data) > vaultfs.MaxNoteSize {
		return nil, vaultfs.ErrTooLarge
	}
	if _, _, err := note.Decode(data); err != nil {
		return nil, errors.New("the text holds a NUL character, which a note cannot; delete it")
	}
	return data, nil
}

// CountChangedBytes counts the bytes of the words in which two texts differ. White space
// does not count, so the output of a formatter that only trims is at distance 0.
func CountChangedBytes(before, after string) (distance int) {
	for _, mark := range note.ComputeMarks(before, after) {
		removed := strings.Join(strings.Fields(mark.Old), "")
		added := strings.Join(strings.Fields(after[mark.From:mark.To]), "")
		if removed != added {
			distance += len(removed) + len(added)
		}
	}
	return distance
}
