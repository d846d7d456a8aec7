package index

import (
	"iter"
	"path"
	"slices"
	"strings"

	"sidenote/backend/note"
)

// A verdict is a value of three-valued logic. A query runs in two passes: the first reads only the index, under its
// lock, and the second, with a textLoader, decides the files that the first left undecided.
type verdict int8

const (
	isFalse verdict = iota
	isUndecided
	isTrue
)

func toVerdict(value bool) verdict {
	if value {
		return isTrue
	}
	return isFalse
}

// A condition is a node of a parsed query.
type condition interface {
	// evaluate returns isUndecided only if s.loader is nil.
	evaluate(s subject) verdict
}

// A subject is what a condition is tested on: a file, or a segment of it such as a line or a property's values.
// It is small enough to be passed in registers.
type subject struct {
	file   *File
	loader *textLoader // nil in the first pass

	isSegment     bool
	folded, exact string // of the segment; exact is set only if a condition reads it
	task          *Task  // set if the segment is a task that is being listed
}

// A field is the part of a subject that a term is compared with.
type field uint8

const (
	anyField     field = iota // the text and the labels
	contentField              // the text
	pathField
	fileField
	tagField
	typeField
	keyField   // of a property
	valueField // of a property
)

func (f field) isText() bool     { return f == anyField || f == contentField }
func (f field) isPath() bool     { return f == pathField || f == fileField }
func (f field) isProperty() bool { return f == keyField || f == valueField }

type (
	allOf    []condition // true if it is empty
	anyOf    []condition
	negation struct{ operand condition }
)

func (c allOf) evaluate(s subject) verdict {
	result := isTrue
	for i := 0; i < len(c) && result != isFalse; i++ {
		result = min(result, c[i].evaluate(s))
	}
	return result
}

func (c anyOf) evaluate(s subject) verdict {
	result := isFalse
	for i := 0; i < len(c) && result != isTrue; i++ {
		result = max(result, c[i].evaluate(s))
	}
	return result
}

func (c negation) evaluate(s subject) verdict { return isTrue - c.operand.evaluate(s) }

// A term is a word or a phrase, compared with folded text.
type term struct {
	field field
	needle
	grams []gram
}

func newTerm(field field, text string) *term {
	text = note.Fold(text)
	t := &term{field: field, needle: newNeedle(text)}
	if !field.isPath() { // the Bloom filters do not cover paths
		t.grams = splitGrams(text)
	}
	return t
}

func (t *term) evaluate(s subject) verdict { return toVerdict(t.matches(s)) }

func (t *term) matches(s subject) bool {
	f := s.file
	switch t.field {
	case anyField:
		if !s.isSegment {
			return t.index(f.getParts(textPart, labelsPart)) >= 0
		}
		return t.index(s.folded) >= 0 || s.task != nil && t.index(f.getPart(labelsPart)) >= 0
	case contentField:
		return t.index(s.getFoldedText()) >= 0
	case pathField:
		return strings.Contains(f.getPart(pathPart), t.text)
	case fileField:
		return strings.Contains(path.Base(f.getPart(pathPart)), t.text)
	case typeField:
		return f.Type != "" && note.Fold(f.Type) == t.text
	case tagField:
		return s.hasTag(func(tag string) bool {
			rest, hasPrefix := strings.CutPrefix(note.Fold(tag), t.text)
			return hasPrefix && (rest == "" || rest[0] == '/')
		})
	case keyField:
		return s.folded == t.text
	default:
		return strings.Contains(s.folded, t.text)
	}
}

func (s subject) getFoldedText() string {
	if s.isSegment {
		return s.folded
	}
	return s.file.getPart(textPart)
}

// hasTag reports whether isMatch accepts a tag of s, as the note spells it. A segment has the tags in its own text.
// A task that is being listed also has those that its note has outside any task.
func (s subject) hasTag(isMatch func(tag string) bool) bool {
	for tag := range s.file.listLines(tagsPart) {
		if !isMatch(tag) {
			continue
		}
		if !s.isSegment {
			return true
		}
		tag = note.Fold(tag)
		if strings.Contains(s.folded, "#"+tag) && slices.Contains(note.Parse(strings.TrimSpace(s.folded)).Tags, tag) {
			return true
		}
		if s.task != nil && slices.Contains(s.loader.listTagsOutsideTasks(s.file), tag) {
			return true
		}
	}
	return false
}

// A scope is true if its operand is true of one segment of the text.
type scope struct {
	split          func(text string) iter.Seq[note.Span]
	taskStatus     TaskStatus // "" unless the segments are tasks
	operand        condition
	needsExactText bool
}

func newTaskScope(status TaskStatus) scope {
	split := func(text string) iter.Seq[note.Span] {
		return func(yield func(note.Span) bool) {
			for _, task := range note.ParseTasks(text) {
				if status.includes(task.IsDone) && !yield(task.Span) {
					return
				}
			}
		}
	}
	return scope{split: split, taskStatus: status}
}

func (c *scope) evaluate(s subject) verdict {
	isTaskScope := c.taskStatus != ""
	operands, isGroup := c.operand.(allOf)
	switch {
	case s.task != nil && isTaskScope && !c.taskStatus.includes(s.task.IsDone):
		return isFalse
	case s.task != nil:
		return c.operand.evaluate(s)
	case isTaskScope && !s.file.hasTask(c.taskStatus):
		return isFalse
	case isTaskScope && !s.isSegment && isGroup && len(operands) == 0:
		return isTrue
	case s.loader == nil:
		return isUndecided
	}
	text := s.getFoldedText()
	if c.needsExactText {
		text = s.getExactText()
	}
	for range c.findMatchingSpans(s, text, c.needsExactText) {
		return isTrue
	}
	return isFalse
}

// findMatchingSpans yields the segments of text, which is the exact or the folded text of s, that match the operand.
func (c *scope) findMatchingSpans(s subject, text string, isExact bool) iter.Seq[note.Span] {
	return func(yield func(note.Span) bool) {
		for span := range c.split(text) {
			if c.operand.evaluate(s.newSegment(text[span.Start:span.End], isExact)) == isTrue && !yield(span) {
				return
			}
		}
	}
}

func (s subject) newSegment(text string, isExact bool) subject {
	segment := subject{file: s.file, loader: s.loader, isSegment: true, folded: text}
	if isExact {
		segment.exact = text
		segment.folded = note.Fold(text)
	}
	return segment
}

// narrowCandidates returns the subset of the files in set that may match c.
// filter does that for one term or scope, without regard to a scope's operand.
func narrowCandidates(c condition, set uint64, filter func(condition, uint64) uint64) uint64 {
	if set == 0 {
		return 0
	}
	switch c := c.(type) {
	case allOf:
		for _, operand := range c {
			set = narrowCandidates(operand, set, filter)
		}
	case anyOf:
		var union uint64
		for _, operand := range c {
			union |= narrowCandidates(operand, set&^union, filter)
		}
		return union
	case *term:
		return filter(c, set)
	case *patternTerm:
		return narrowCandidates(c.requiredText, set, filter)
	case *scope:
		return narrowCandidates(c.operand, filter(c, set), filter)
	case *property:
		return narrowCandidates(c.value, narrowCandidates(c.key, set, filter), filter)
	}
	return set
}
