package tools

import (
	"errors"
	"strings"
	"unicode/utf8"
)

// Limits that keep a result well below the size that an MCP client forwards to a model.
const (
	defaultHitLimit = 20
	maxHitLimit     = 100
	maxContentBytes = 40_000
	maxLinks        = 200
	maxListLength   = 50
	maxRecentNotes  = 15
	maxProblems     = 10
)

var errNegativeRange = errors.New("limit and offset cannot be negative; leave them out for the first page")

// truncateList returns a copy of at most limit items, never nil. It sets *truncated if it omits any.
func truncateList[T any](items []T, limit int, truncated *bool) []T {
	*truncated = *truncated || len(items) > limit
	return append([]T{}, items[:min(len(items), limit)]...)
}

// truncateContent cuts text, which is longer than maxBytes, at a line ending if one is near that limit.
func truncateContent(text string, maxBytes int) string {
	end := maxBytes
	if newline := strings.LastIndexByte(text[:end], '\n'); newline > end/2 {
		end = newline + 1
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}
