package review

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"sidenote/backend/history"
	"sidenote/backend/note"
)

// maxSuspended is how many suspended reviews one file keeps, such as one for each git branch.
const maxSuspended = 8

// applyEntry is foldEntry that suspends a review when another program removes its changes, as git stash and git switch
// do, and resumes it when another program applies them again.
func (rv *Reviewer) applyEntry(r review, e history.Entry) review {
	suspended := r.suspended
	r.suspended = nil
	updated := rv.foldEntry(r, e)
	if e.By == history.External {
		losesChanges := r.isPending() && (!updated.isPending() || updated.countMarkedBytes() < r.countMarkedBytes())
		updated, suspended = rv.resumeReview(updated, suspended, e)
		if losesChanges {
			suspended = slices.Insert(suspended[:min(len(suspended), maxSuspended-1)], 0, r)
		}
	}
	updated.suspended = suspended
	return updated
}

func (r review) countMarkedBytes() (count int) {
	for _, m := range r.marks {
		count += len(m.Old) + m.To - m.From
	}
	return count
}

// resumeReview returns r, which includes e, with the changes of suspended that e applies again, and the reviews
// that stay suspended.
func (rv *Reviewer) resumeReview(r review, suspended []review, e history.Entry) (review, []review) {
	index := slices.IndexFunc(suspended, func(s review) bool {
		return s.current.Path == e.New.Path && s.current.HasSameContent(e.New)
	})
	if index >= 0 {
		r = suspended[index]
		if e.New.Exists() {
			r = rv.foldEntry(r, history.Entry{Author: e.Author, Old: r.current, New: e.New}) // adopts the file's mode
		}
		return r, slices.Delete(suspended, index, index+1)
	}
	var remaining []review
	for _, s := range suspended {
		marks := rv.findReappliedMarks(s, e)
		if len(marks) == 0 || r.isBinary {
			remaining = append(remaining, s)
			continue
		}
		if !r.isPending() {
			r = review{base: e.Old, current: e.New, lastAuthor: s.lastAuthor}
		}
		marks = slices.DeleteFunc(marks, func(m note.Mark) bool { return len(findOverlapping(r.marks, m)) > 0 })
		r.marks = slices.Concat(r.marks, marks)
		slices.SortStableFunc(r.marks, func(a, b note.Mark) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	}
	return r, remaining
}

// findReappliedMarks returns the marks of suspended whose change e makes again, as marks on the text of e.New.
func (rv *Reviewer) findReappliedMarks(suspended review, e history.Entry) []note.Mark {
	var texts [3]string
	for i, state := range []history.State{suspended.current, e.Old, e.New} {
		text, isText := rv.journal.ReadNoteText(state)
		if !isText || !state.Exists() || !suspended.base.Exists() {
			return nil
		}
		texts[i] = text
	}
	changes := note.ComputeMarks(texts[1], texts[2])
	return slices.DeleteFunc(note.RebaseMarks(suspended.marks, texts[0], texts[2]), func(m note.Mark) bool {
		return !slices.ContainsFunc(findOverlapping(changes, m), func(change note.Mark) bool {
			return strings.Contains(change.Old, strings.TrimSpace(m.Old))
		})
	})
}

// findOverlapping returns those of marks, which are in order, that share a byte with m or, if m is empty, touch it.
func findOverlapping(marks []note.Mark, m note.Mark) []note.Mark {
	if m.From == m.To {
		m.From--
		m.To++
	}
	first := sort.Search(len(marks), func(i int) bool { return marks[i].To > m.From })
	end := sort.Search(len(marks), func(i int) bool { return marks[i].From >= m.To })
	return marks[first:max(first, end)]
}
