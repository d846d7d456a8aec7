package moment

import (
	"fmt"
	"math"
	"time"
)

// Conversions between units. A month is the Gregorian calendar's mean.
const (
	MillisecondsPerDay   = 24 * 60 * 60 * 1000
	MillisecondsPerMonth = MillisecondsPerDay * 146097.0 / 4800
)

// Humanize returns the approximate magnitude of a duration, such as "a minute" or "14 days".
func Humanize(milliseconds float64) string {
	milliseconds = math.Abs(milliseconds)
	if math.Round(milliseconds/1000) < 45 {
		return "a few seconds"
	}
	for _, unit := range []struct {
		singular, plural    string
		milliseconds, limit float64
	}{
		{"a minute", "minutes", 60 * 1000, 45},
		{"an hour", "hours", 60 * 60 * 1000, 22},
		{"a day", "days", MillisecondsPerDay, 26},
		{"a month", "months", MillisecondsPerMonth, 11},
		{"a year", "years", 12 * MillisecondsPerMonth, math.Inf(1)},
	} {
		count := math.Round(milliseconds / unit.milliseconds)
		if count <= 1 {
			return unit.singular
		}
		if count < unit.limit {
			return fmt.Sprintf("%.0f %s", count, unit.plural)
		}
	}
	return "Invalid date"
}

// FormatRelative describes t as seen from now, such as "3 days ago" or "in a year".
func FormatRelative(t, now time.Time) string {
	milliseconds := float64(t.UnixMilli() - now.UnixMilli())
	if milliseconds > 0 {
		return "in " + Humanize(milliseconds)
	}
	return Humanize(milliseconds) + " ago"
}

// AddMonths is time.Time.AddDate, except that a day past the end of the new month becomes its last day.
func AddMonths(t time.Time, count int) time.Time {
	lastDay := time.Date(t.Year(), t.Month()+time.Month(count)+1, 0, 0, 0, 0, 0, time.UTC).Day()
	return t.AddDate(0, count, min(lastDay-t.Day(), 0))
}

// CountMonths returns the calendar months from start to end, with the fraction of the last one.
func CountMonths(start, end time.Time) float64 {
	if end.Before(start) {
		return -CountMonths(end, start)
	}
	count := (end.Year()-start.Year())*12 + int(end.Month()-start.Month())
	if AddMonths(start, count).After(end) {
		count--
	}
	monthStart := AddMonths(start, count)
	return float64(count) + float64(end.Sub(monthStart))/float64(AddMonths(start, count+1).Sub(monthStart))
}
