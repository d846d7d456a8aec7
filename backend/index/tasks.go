package index

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"time"

	"sidenote/backend/note"
)

// TaskStatus selects tasks by their checkbox.
type TaskStatus string

// The values of TaskStatus.
const (
	OpenTasks TaskStatus = "open"
	DoneTasks TaskStatus = "done"
	AllTasks  TaskStatus = "all"
)

func (s TaskStatus) includes(isDone bool) bool { return s == AllTasks || isDone == (s == DoneTasks) }

// Task is a note.Task in the index. Its strings are part of its file's data.
type Task struct {
	File   *File
	Line   int
	Text   string
	Due    string // YYYY-MM-DD, or ""
	IsDone bool
}

// The layout of a task in tasksPart: a header, then the due date if it has one, then the text.
const (
	taskHeaderSize = 4 + 2 + 1 // the line number, the text's size, and the flags
	taskDoneFlag   = 1
	taskDueFlag    = 2
)

func appendTasks(data []byte, tasks []note.Task) []byte {
	for _, task := range tasks {
		var flags byte
		if task.IsDone {
			flags |= taskDoneFlag
		}
		if task.Due != "" {
			flags |= taskDueFlag
		}
		data = binary.LittleEndian.AppendUint32(data, uint32(task.Line))
		data = binary.LittleEndian.AppendUint16(data, uint16(len(task.Text)))
		data = append(data, flags)
		data = append(data, task.Due...)
		data = append(data, task.Text...)
	}
	return data
}

// decodeTask returns the task at offset in tasksPart, and the offset of the next.
func (f *File) decodeTask(offset int) (task Task, nextOffset int) {
	record := f.getPart(tasksPart)[offset:]
	header := []byte(record[:taskHeaderSize])
	flags := header[taskHeaderSize-1]
	textStart := taskHeaderSize
	if flags&taskDueFlag != 0 {
		textStart += len(time.DateOnly)
	}
	end := textStart + int(binary.LittleEndian.Uint16(header[4:]))
	return Task{
		File:   f,
		Line:   int(binary.LittleEndian.Uint32(header)),
		Text:   record[textStart:end],
		Due:    record[taskHeaderSize:textStart],
		IsDone: flags&taskDoneFlag != 0,
	}, offset + end
}

// listTasks yields the tasks of f in source order, each with its offset.
func (f *File) listTasks() iter.Seq2[int, Task] {
	return func(yield func(int, Task) bool) {
		for offset := 0; offset < len(f.getPart(tasksPart)); {
			task, nextOffset := f.decodeTask(offset)
			if !yield(offset, task) {
				return
			}
			offset = nextOffset
		}
	}
}

func (f *File) hasTask(status TaskStatus) bool {
	for _, task := range f.listTasks() {
		if status.includes(task.IsDone) {
			return true
		}
	}
	return false
}

// A taskTable has the notes with tasks in order, and what selects and sorts their tasks in contiguous memory:
// to read that from each File would cost several cache misses a note. Each query first brings it up to date.
type taskTable struct {
	mu    sync.Mutex // also guards bloomBlock.inTaskTable, since queries run concurrently
	notes []taskNote // by path; replaced, never modified
}

type taskNote struct {
	file  *File
	slot  slot
	tasks []taskSummary
}

type taskSummary struct {
	offset uint32 // in tasksPart
	dueKey int32  // sorts as the due date does, with none last
	isDone bool

	isPinned, isRejected bool // set only in the copy that a TaskList owns
}

// getCurrentNotes merges the changes of blocks into the table, and returns its notes.
func (t *taskTable) getCurrentNotes(blocks *blockList) []taskNote {
	t.mu.Lock()
	defer t.mu.Unlock()
	var added []*File
	noteCount := 0
	for _, block := range blocks.all {
		added = slices.AppendSeq(added, block.selectFiles(block.withTasks&^block.inTaskTable))
		noteCount += bits.OnesCount64(block.withTasks)
	}
	if len(added) == 0 && noteCount == len(t.notes) {
		return t.notes
	}
	slices.SortFunc(added, comparePaths)
	notes := make([]taskNote, 0, noteCount)
	rest := t.notes
	appendUnchanged := func(count int) {
		for _, n := range rest[:count] {
			if blocks.all[n.slot/64].inTaskTable&(1<<(n.slot%64)) != 0 {
				notes = append(notes, n)
			}
		}
		rest = rest[count:]
	}
	for _, f := range added {
		count, _ := slices.BinarySearchFunc(rest, f, func(n taskNote, f *File) int { return comparePaths(n.file, f) })
		appendUnchanged(count)
		notes = append(notes, taskNote{f, f.slot, summarizeTasks(f)})
	}
	appendUnchanged(len(rest))
	for _, block := range blocks.all {
		block.inTaskTable = block.withTasks
	}
	t.notes = notes
	return notes
}

func comparePaths(a, b *File) int {
	if order := strings.Compare(a.key, b.key); order != 0 {
		return order
	}
	return strings.Compare(a.Path, b.Path)
}

func summarizeTasks(f *File) []taskSummary {
	summaries := make([]taskSummary, 0, 32)
	for offset, task := range f.listTasks() {
		var dueKey int32
		for _, c := range cmp.Or(task.Due, "9999-99-99") {
			if c != '-' {
				dueKey = dueKey*10 + c - '0'
			}
		}
		summaries = append(summaries, taskSummary{offset: uint32(offset), dueKey: dueKey, isDone: task.IsDone})
	}
	return slices.Clone(summaries)
}
