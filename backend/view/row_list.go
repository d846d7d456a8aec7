package view

import (
	"math/rand/v2"
	"slices"
	"strings"

	"sidenote/backend/index"
	"sidenote/backend/view/expression"
)

// A row is a file that passes the filter.
type row struct {
	file     *index.File
	sortKey  string // see expression.AppendSortKey
	groupKey string
	values   []expression.Value // parallel to plan.inputs
}

// compareRows is a total order.
func compareRows(a, b *row) int {
	if order := strings.Compare(a.sortKey, b.sortKey); order != 0 {
		return order
	}
	return strings.Compare(a.file.Path, b.file.Path)
}

// minSortedCount is how far a list is sorted at least, so that scrolling and changes seldom sort further.
const minSortedCount = 256

// A rowList is sorted only as far as it has been read, so its first page takes linear time.
type rowList struct {
	rows        []*row
	sortedCount int // rows[:sortedCount] are in order, and precede all others
}

// sortPrefix returns the first count rows in order, or all if there are fewer.
func (l *rowList) sortPrefix(count int) []*row {
	count = min(count, len(l.rows))
	if count > l.sortedCount {
		end := min(max(2*count, minSortedCount), len(l.rows))
		selectLeast(l.rows[l.sortedCount:], end-l.sortedCount)
		slices.SortFunc(l.rows[l.sortedCount:end], compareRows)
		l.sortedCount = end
	}
	return l.rows[:count]
}

// selectLeast moves the count least of rows to the front, in any order. It is quickselect.
func selectLeast(rows []*row, count int) {
	for 0 < count && count < len(rows) {
		pivot := rows[rand.IntN(len(rows))]
		lessCount := 0
		for i, candidate := range rows {
			if compareRows(candidate, pivot) < 0 {
				rows[i], rows[lessCount] = rows[lessCount], candidate
				lessCount++
			}
		}
		if count <= lessCount {
			rows = rows[:lessCount]
		} else {
			rows = rows[lessCount:]
			count -= lessCount
		}
	}
}

func (l *rowList) insertRow(added *row) {
	i, _ := slices.BinarySearchFunc(l.rows[:l.sortedCount], added, compareRows)
	if i == l.sortedCount {
		l.rows = append(l.rows, added)
		return
	}
	l.rows = slices.Insert(l.rows, i, added)
	l.sortedCount++
}

// removeRow removes a row that is in the list.
func (l *rowList) removeRow(removed *row) {
	if i, found := slices.BinarySearchFunc(l.rows[:l.sortedCount], removed, compareRows); found {
		l.rows = slices.Delete(l.rows, i, i+1)
		l.sortedCount--
		return
	}
	last := len(l.rows) - 1
	l.rows[slices.Index(l.rows, removed)] = l.rows[last]
	l.rows = slices.Delete(l.rows, last, last+1)
}

// countPreceding returns the index that member has once the list is sorted.
func (l *rowList) countPreceding(member *row) int {
	count, found := slices.BinarySearchFunc(l.rows[:l.sortedCount], member, compareRows)
	if found {
		return count
	}
	for _, other := range l.rows[l.sortedCount:] {
		if compareRows(other, member) < 0 {
			count++
		}
	}
	return count
}
