package journal

import (
	"regexp"
	"strings"

	"sidenote/backend/history"
	"sidenote/backend/note"
	"sidenote/backend/vault/vaultfs"
)

// An EditFunc returns the text that a Write or an Edit makes of before, or false if it does not apply to before.
type EditFunc func(before string) (after string, ok bool)

// predictEdit applies edit to the journal's version of rel. It returns nil unless that is stored text, or absent.
func (j *Journal) predictEdit(rel string, edit EditFunc) (*history.PredictedEdit, error) {
	rel = j.files.NewSpellingCache().ResolveSpelling(rel)
	files, err := j.store.GetFiles([]string{rel})
	if err != nil {
		return nil, err
	}
	before, _, isText := j.decodeState(files[rel].State)
	after, applies := edit(before)
	if !isText || !applies {
		return nil, nil
	}
	return &history.PredictedEdit{BaseHash: files[rel].Hash, After: note.NormalizeLineEndings(after)}, nil
}

// decodeState returns the text of a stored regular file, or "" for an absent one.
func (j *Journal) decodeState(s history.State) (text string, encoding note.Encoding, ok bool) {
	if !s.Exists() {
		return "", note.UTF8, true
	}
	text, encoding, err := j.DecodeVersion(s.Hash)
	return text, encoding, err == nil && s.Mode.IsRegular()
}

// An editShare is how much of an observed change a predicted edit accounts for.
type editShare int

const (
	shareAll editShare = iota
	sharePart
	shareNone
)

// measureEditShare compares the change e with a claim's edit, which may be nil. packs holds the new version, if it is
// not stored yet. For sharePart it also returns the bytes of the file with that edit alone.
func (j *Journal) measureEditShare(
	edit *history.PredictedEdit, e history.Entry, packs []*history.Pack,
) (editShare, []byte, error) {
	switch {
	case edit == nil, e.IsDirectory():
		return shareAll, nil, nil
	case !e.New.Exists(), e.Old.Exists() && e.Old.Path != e.New.Path: // a Write or an Edit neither deletes nor moves
		return shareNone, nil, nil
	case e.New.Hash == vaultfs.Hash([]byte(edit.After)):
		return shareAll, nil, nil
	}
	err := j.store.PutPacks(packs)
	if err != nil {
		return shareAll, nil, err
	}
	previous, encoding, wasText := j.decodeState(e.Old)
	current, _, isText := j.decodeState(e.New)
	if !wasText || !isText {
		return shareAll, nil, nil
	}
	base, _, _ := j.DecodeVersion(edit.BaseHash) // empty for a new file
	toPlain := note.NormalizeLineEndings
	share, edited := splitEdit(toPlain(base), edit.After, toPlain(previous), toPlain(current))
	if share != sharePart {
		return share, nil, nil
	}
	return share, note.Encode(note.RestoreLineEndings(previous, edited), encoding), nil
}

// splitEdit returns the share of the edit from base to predicted in the change from previous to current.
// For sharePart, edited is previous with that edit applied.
func splitEdit(base, predicted, previous, current string) (share editShare, edited string) {
	if isEquivalentText(current, predicted) {
		return shareAll, current
	}
	edited, _ = note.Merge(base, previous, predicted) // in a conflict previous wins, so the edit counts as recorded
	switch {
	case edited == previous:
		return shareNone, previous
	case isEquivalentText(current, edited), strings.HasPrefix(edited, current): // a prefix is a write in progress
		return shareAll, current
	case CountChangedBytes(edited, current) < CountChangedBytes(previous, current):
		return sharePart, edited
	default:
		return shareNone, previous
	}
}

var (
	trailingSpacePattern = regexp.MustCompile(`(?m)[ \t]+$`)
	quoteNormalizer      = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "\ufeff", "")
)

// isEquivalentText ignores what the CLI may adjust in the text that it writes: quote style, a BOM, trailing space.
func isEquivalentText(a, b string) bool {
	normalize := func(text string) string {
		return trailingSpacePattern.ReplaceAllString(quoteNormalizer.Replace(text), "")
	}
	return a == b || normalize(a) == normalize(b)
}
