// Package pattern matches regular expressions in JavaScript's syntax, as Obsidian's searches and views have them,
// within limits of time and memory.
package pattern

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dlclark/regexp2/v2"
)

const (
	maxSourceBytes = 2000
	maxStackSlots  = 4 << 20
)

// matchTimeout limits the search for one match. Tests shorten it.
var matchTimeout = 2 * time.Second

// ErrLimit means that a match exceeded the limit of time or of memory.
var ErrLimit = errors.New("takes too long to match; simplify it, and avoid nested repetition such as (a+)+")

var optionsByFlag = map[rune]regexp2.RegexOptions{
	'g': regexp2.None,
	'i': regexp2.IgnoreCase,
	'm': regexp2.Multiline,
	's': regexp2.Singleline,
	'u': regexp2.Unicode,
	'y': regexp2.None,
}

// Pattern is a compiled regular expression. It is safe for concurrent use. Once a match has failed with ErrLimit,
// every later one fails at once, so that a loop over many texts waits for one timeout only.
type Pattern struct {
	regexp      *regexp2.Regexp
	isSticky    bool
	isOverLimit atomic.Bool
}

// Compile compiles source with flags, any of "gimsuy". It ignores g, since the caller chooses how many matches to find.
func Compile(source, flags string) (*Pattern, error) {
	if len(source) > maxSourceBytes {
		return nil, fmt.Errorf("a regular expression is longer than the limit of %d bytes", maxSourceBytes)
	}
	options := regexp2.ECMAScript
	for _, flag := range flags {
		option, isKnown := optionsByFlag[flag]
		if !isKnown {
			return nil, fmt.Errorf("the regular expression /%s/ has the unknown flag %q", source, flag)
		}
		options |= option
	}
	compiled, err := regexp2.Compile(source, options,
		regexp2.OptionMaintainCaptureOrder(), regexp2.OptionMaxBacktrackingStackSize(maxStackSlots))
	if err != nil {
		cause := strings.TrimPrefix(err.Error(), "error parsing regexp: ")
		cause = strings.TrimSuffix(cause, " in `"+source+"`")
		return nil, fmt.Errorf("the regular expression /%s/ is invalid: %s", source, cause)
	}
	compiled.MatchTimeout = matchTimeout
	return &Pattern{regexp: compiled, isSticky: strings.Contains(flags, "y")}, nil
}

// Escape returns the source of a pattern that matches text literally.
func Escape(text string) string { return regexp2.Escape(text) }

// GetGroupIndex returns the index of the group called name, or -1.
func (p *Pattern) GetGroupIndex(name string) int { return p.regexp.GroupNumberFromName(name) }

// Match reports whether text contains a match.
func (p *Pattern) Match(text string) (bool, error) {
	if p.isSticky || p.isOverLimit.Load() {
		matches, err := p.FindAll(text, 1)
		return len(matches) > 0, err
	}
	isMatch, err := p.regexp.MatchString(text)
	if err != nil {
		return false, p.recordLimit()
	}
	return isMatch, nil
}

// FindAll returns the byte offsets of at most limit matches and of their groups, or of all if limit is negative,
// in the form of regexp.FindAllStringSubmatchIndex.
func (p *Pattern) FindAll(text string, limit int) (matches [][]int, err error) {
	if p.isOverLimit.Load() {
		return nil, p.recordLimit()
	}
	deadline := time.Now().Add(matchTimeout)
	previousEnd := 0
	match, err := p.regexp.FindStringMatch(text)
	for ; match != nil && limit != 0; match, err = p.regexp.FindNextMatch(match) {
		offsets := listGroupOffsets(match)
		if p.isSticky && offsets[0] != previousEnd {
			break
		}
		previousEnd = offsets[1]
		matches = append(matches, offsets)
		if len(matches) == limit {
			break
		}
		if time.Now().After(deadline) {
			return nil, p.recordLimit()
		}
	}
	if err != nil {
		return nil, p.recordLimit()
	}
	return matches, nil
}

func listGroupOffsets(match *regexp2.Match) (offsets []int) {
	for _, group := range match.Groups() {
		if len(group.Captures) == 0 {
			offsets = append(offsets, -1, -1)
			continue
		}
		start, length := group.ByteRange()
		offsets = append(offsets, start, start+length)
	}
	return offsets
}

// recordLimit returns the error of a failed match. The library's own is dropped, since it may quote the text.
func (p *Pattern) recordLimit() error {
	p.isOverLimit.Store(true)
	return fmt.Errorf("the regular expression /%s/ %w", p.regexp, ErrLimit)
}
