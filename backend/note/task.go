package note

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// maxTaskBytes bounds the size of results that list a task which is one very long line.
const maxTaskBytes = 1000

// Task is a list item that starts with a checkbox and has text.
type Task struct {
	Span          // from after the checkbox to the end of the item's paragraph, without nested items
	Line   int    // 1-based
	Text   string // the rest of the checkbox's line
	IsDone bool   // the checkbox holds any character but a space, as in Obsidian
	Due    string // YYYY-MM-DD, or ""

	mark Span // the character in the checkbox
}

// ParseTasks returns the tasks of text in source order, except those in frontmatter, code and comments.
func ParseTasks(text string) (tasks []Task) {
	if !containsCheckbox(text) {
		return nil
	}
	s := scanner{text: text, line: 1}
	lineNumber := 1
	countedOffset := 0
	for b := range iterateBlocks(text, splitFrontmatter(text).Body) {
		isHidden := b.isBase || b.start < max(s.commentEnd, s.scanned)
		if task, isTask := parseTask(text, b); isTask && !isHidden {
			lineNumber += strings.Count(text[countedOffset:b.start], "\n")
			countedOffset = b.start
			task.Line = lineNumber
			tasks = append(tasks, task)
		}
		if mayHideLaterBlocks(text[b.start:b.end]) {
			s.scanBlock(b)
		}
	}
	return tasks
}

// mayHideLaterBlocks reports whether blockText may open a comment or a formula.
func mayHideLaterBlocks(blockText string) bool {
	return strings.Contains(blockText, "%%") || strings.Contains(blockText, "<!--") || strings.Contains(blockText, "$$")
}

// containsCheckbox is a fast test that is true for every text with a task.
func containsCheckbox(text string) bool {
	for {
		n := strings.IndexByte(text, '[')
		if n < 0 {
			return false
		}
		if n > 0 && isSpaceOrTab(text[n-1]) && measureCheckboxMark(text[n:]) > 0 {
			return true
		}
		text = text[n+1:]
	}
}

func isSpaceOrTab(c byte) bool { return c == ' ' || c == '\t' }

// measureCheckboxMark returns the size of the character in the checkbox that begins text, or 0.
func measureCheckboxMark(text string) int {
	if len(text) < len("[x] ") || text[0] != '[' {
		return 0
	}
	_, size := utf8.DecodeRuneInString(text[1:])
	if len(text) < size+3 || text[size+1] != ']' || !isSpaceOrTab(text[size+2]) {
		return 0
	}
	return size
}

func parseTask(text string, b block) (task Task, isTask bool) {
	line, _ := readLine(text, b.start)
	prefix := parseLinePrefix(line)
	markSize := measureCheckboxMark(prefix.rest)
	if !prefix.isListItem || markSize == 0 {
		return task, false
	}
	markStart := b.start + len(line) - len(prefix.rest) + 1
	task.mark = Span{markStart, markStart + markSize}
	task.Span = Span{task.mark.End + len("] "), b.end}
	task.Text = strings.TrimSpace(prefix.rest[markSize+len("[]"):])
	if len(task.Text) > maxTaskBytes {
		task.Text = task.Text[:findRuneStart(task.Text, maxTaskBytes)] + "…"
	}
	task.IsDone = strings.TrimSpace(text[task.mark.Start:task.mark.End]) != ""
	task.Due = findDueDate(text[task.Start:task.End])
	return task, task.Text != ""
}

// dueMarkers precede a due date: the Tasks plug-in's signs, and Dataview's inline field.
var dueMarkers = []string{"📅", "📆", "🗓", "[due::", "(due::", "[Due::", "(Due::", "[DUE::"}

func findDueDate(text string) string {
	for _, marker := range dueMarkers {
		_, rest, _ := strings.Cut(text, marker)
		rest = strings.TrimLeft(rest, " \t[\u00a0\ufe0f")
		if len(rest) < len(time.DateOnly) {
			continue
		}
		if date := rest[:len(time.DateOnly)]; isDate(date) {
			return date
		}
	}
	return ""
}

// SetTaskDone returns text with one character changed, in the checkbox of the task whose Text is taskText: the one on
// lineNumber or, if lines have moved, the only one. It returns text itself if the task already has that state.
func SetTaskDone(text string, lineNumber int, taskText string, isDone bool) (string, error) {
	tasks := slices.DeleteFunc(ParseTasks(text), func(task Task) bool { return task.Text != taskText })
	i := slices.IndexFunc(tasks, func(task Task) bool { return task.Line == lineNumber })
	if i < 0 && len(tasks) != 1 {
		return "", fmt.Errorf(
			"the task on line %d was edited or removed after it was listed, so nothing was changed", lineNumber)
	}
	task := tasks[max(i, 0)]
	if task.IsDone == isDone {
		return text, nil
	}
	mark := " "
	if isDone {
		mark = "x"
	}
	return text[:task.mark.Start] + mark + text[task.mark.End:], nil
}
