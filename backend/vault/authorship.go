package vault

import (
	"context"
	"unicode/utf16"

	"sidenote/backend/authorship"
)

// Authorship says which parts of a note's text agents wrote.
type Authorship struct {
	Spans   []authorship.Span   // in UTF-16 code units, as the editor counts
	Authors []authorship.Author // by Span.Author
}

// FindAuthorship returns the authorship of text: the note at name, with LF line endings and any unsaved typing.
func (v *Vault) FindAuthorship(ctx context.Context, name, text string) (Authorship, error) {
	rel, err := v.Locate(name)
	if err != nil {
		return Authorship{}, err
	}
	record, err := v.journal.FindAuthorship(ctx, rel, text)
	if err != nil {
		return Authorship{}, err
	}
	byteOffset, unitOffset := 0, 0
	toUnitOffset := func(offset int) int { // offset never decreases
		for _, r := range text[byteOffset:offset] {
			unitOffset += utf16.RuneLen(r)
		}
		byteOffset = offset
		return unitOffset
	}
	spans := record.ListSpans(text)
	for i, span := range spans {
		spans[i].From = toUnitOffset(span.From)
		spans[i].To = toUnitOffset(span.To)
	}
	return Authorship{Spans: spans, Authors: record.Authors}, nil
}
