package conventions

import (
	"fmt"
	"path"
	"strings"
	"time"

	"sidenote/backend/moment"
	"sidenote/backend/note"
)

// maxSearchDays is how far from its starting day FindDay and FindAdjacentDay look.
const maxSearchDays = 50 * 366

// ParseDay returns the day that text names, at the time of day of now. "" is today.
func ParseDay(text string, now time.Time) (time.Time, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if offset, isWord := map[string]int{"": 0, "today": 0, "yesterday": -1, "tomorrow": 1}[text]; isWord {
		return AddDays(now, offset), nil
	}
	date, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return now, fmt.Errorf("%q is not a date; give one such as %s, or today, yesterday or tomorrow",
			text, now.Format(time.DateOnly))
	}
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	const secondsPerDay = 24 * 60 * 60
	return AddDays(now, int((date.Unix()-today.Unix())/secondsPerDay)), nil
}

// AddDays is time.Time.AddDate, except that a time of day which daylight saving skips stays on the requested date.
func AddDays(t time.Time, count int) time.Time {
	result := t.AddDate(0, 0, count)
	noon := time.Date(t.Year(), t.Month(), t.Day()+count, 12, 0, 0, 0, t.Location())
	if result.Day() != noon.Day() {
		return noon
	}
	return result
}

// GetPath returns the path of the note of day.
func (s DailySettings) GetPath(day time.Time) string {
	name := strings.TrimSuffix(moment.Format(day, s.Format), ".md")
	return path.Join(s.Directory, name+".md")
}

// FindDay returns the day nearest to start whose note is rel. It needs no parser, so it works for every format.
func (s DailySettings) FindDay(rel string, start time.Time) (day time.Time, isFound bool) {
	key := note.NormalizeName(rel)
	if s.Directory != "" && !strings.HasPrefix(key, note.NormalizeName(s.Directory)+"/") {
		return start, false
	}
	for distance := range maxSearchDays {
		for _, day := range []time.Time{AddDays(start, -distance), AddDays(start, distance)} {
			if note.NormalizeName(s.GetPath(day)) == key {
				return day, true
			}
		}
	}
	return start, false
}

// FindAdjacentDay returns the first day after start, in steps of 1 or -1, that has another note for which exists
// is true. If there is none, it returns the next day in that direction.
func (s DailySettings) FindAdjacentDay(start time.Time, step int, exists func(rel string) bool) time.Time {
	startPath := s.GetPath(start)
	for distance := 1; distance <= maxSearchDays; distance++ {
		day := AddDays(start, step*distance)
		if rel := s.GetPath(day); rel != startPath && exists(rel) {
			return day
		}
	}
	return AddDays(start, step)
}
