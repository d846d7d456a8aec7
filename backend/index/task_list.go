package index

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"
)

// TaskLocation identifies a task.
type TaskLocation struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// TaskSelection says which tasks to list.
type TaskSelection struct {
	Status TaskStatus
	Pinned []TaskLocation // listed in any status

	// Query, if not nil, is tested on each task. Its words match the task's text or its note's name, a tag is in
	// the task or in its note outside any task, and the other filters apply to the note.
	Query *Query
}

// TaskList holds the notes that may have a selected task. Its methods need no lock.
type TaskList struct {
	TaskSelection
	notes []taskNote
}

// FindTasks returns the list of the selected tasks. TaskList.ApplyQuery completes it.
func (v View) FindTasks(selection TaskSelection) *TaskList {
	blocks := &v.index.blocks
	candidates := make([]uint64, len(blocks.all))
	for i, block := range blocks.all {
		if block.withTasks != 0 {
			candidates[i] = block.withTasks & v.selectVisible(block)
		}
		if selection.Query != nil {
			candidates[i] = narrowCandidates(selection.Query.root, candidates[i], block.filterLeaf)
		}
	}
	pinnedLines := map[*File][]int{}
	for _, location := range selection.Pinned {
		f := v.index.files[location.Path]
		pinnedLines[f] = append(pinnedLines[f], location.Line)
	}
	allNotes := v.index.tasks.getCurrentNotes(blocks)
	list := &TaskList{selection, make([]taskNote, 0, len(allNotes))}
	for _, n := range allNotes {
		if candidates[n.slot/64]&(1<<(n.slot%64)) == 0 {
			continue
		}
		if lines := pinnedLines[n.file]; lines != nil {
			n.updateTasks(func(summary *taskSummary, task *Task) {
				summary.isPinned = slices.Contains(lines, task.Line)
			})
		}
		list.notes = append(list.notes, n)
	}
	return list
}

// updateTasks gives n its own copy of its summaries, and calls update for each.
func (n *taskNote) updateTasks(update func(*taskSummary, *Task)) {
	n.tasks = slices.Clone(n.tasks)
	var task Task // one variable, since it escapes
	for i := range n.tasks {
		task, _ = n.file.decodeTask(int(n.tasks[i].offset))
		update(&n.tasks[i], &task)
	}
}

// ApplyQuery tests each task with the selection's query, if it has one.
func (l *TaskList) ApplyQuery(ctx context.Context, readText TextReader) error {
	if l.Query == nil {
		return nil
	}
	return l.Query.runSecondPass(ctx, readText, len(l.notes), func(loader *textLoader, i int) {
		l.notes[i].updateTasks(func(summary *taskSummary, task *Task) {
			if l.isSelected(*summary) {
				s := subject{file: task.File, loader: loader}.newSegment(norm.NFC.String(task.Text), true)
				s.task = task
				summary.isRejected = l.Query.root.evaluate(s) != isTrue
			}
		})
	})
}

func (l *TaskList) isSelected(summary taskSummary) bool {
	return !summary.isRejected && (summary.isPinned || l.Status.includes(summary.isDone))
}

// iterateTasks yields the selected tasks by path and line.
func (l *TaskList) iterateTasks(yield func(*File, taskSummary) bool) {
	for _, n := range l.notes {
		for _, summary := range n.tasks {
			if l.isSelected(summary) && !yield(n.file, summary) {
				return
			}
		}
	}
}

// GetPageByNote returns at most limit tasks from offset on, by path and line, and the number of all.
func (l *TaskList) GetPageByNote(offset, limit int) (page []Task, total int) {
	for f, summary := range l.iterateTasks {
		if total >= offset && len(page) < limit {
			task, _ := f.decodeTask(int(summary.offset))
			page = append(page, task)
		}
		total++
	}
	return page, total
}

// GetPageByDue is GetPageByNote with the earliest due date first, and the tasks without one last.
// It is a counting sort that stores only the page.
func (l *TaskList) GetPageByDue(offset, limit int) (page []Task, total int) {
	positions := map[int32]int{} // by dueKey: first the count, then the position of the next task
	for _, summary := range l.iterateTasks {
		positions[summary.dueKey]++
	}
	for _, dueKey := range slices.Sorted(maps.Keys(positions)) {
		count := positions[dueKey]
		positions[dueKey] = total
		total += count
	}
	page = make([]Task, min(max(total-offset, 0), limit))
	for f, summary := range l.iterateTasks {
		if i := positions[summary.dueKey] - offset; 0 <= i && i < len(page) {
			page[i], _ = f.decodeTask(int(summary.offset))
		}
		positions[summary.dueKey]++
	}
	return page, total
}
