package index

import "time"

// Date is an instant in the local time zone. Without HasTime it is a day, and Time is its start.
type Date struct {
	Time    time.Time
	HasTime bool
}

// timeLayouts follow the day and one separator. When it parses, package time also accepts a fraction of a second.
var timeLayouts = []string{
	"15:04", "15:04:05", "15:04:05Z07:00", "15:04Z07:00", "15:04:05Z0700", "15:04:05 Z07:00", "15:04:05 Z0700",
}

// ParseDate parses an ISO 8601 day, with an optional time after a T or a space. A time without a zone is local.
func ParseDate(text string) (Date, bool) {
	const dayLength = len(time.DateOnly)
	if len(text) < dayLength || text[4] != '-' || text[7] != '-' {
		return Date{}, false
	}
	if len(text) == dayLength {
		day, err := time.Parse(time.DateOnly, text)
		return NewDay(day.Date()), err == nil
	}
	if separator := text[dayLength : dayLength+1]; separator == "T" || separator == " " {
		for _, layout := range timeLayouts {
			if instant, err := time.ParseInLocation(time.DateOnly+separator+layout, text, time.Local); err == nil {
				return Date{instant.Local(), true}, true
			}
		}
	}
	return Date{}, false
}

// NewDay returns a Date without a time. It normalises its arguments as time.Date does.
func NewDay(year int, month time.Month, day int) Date {
	start := time.Date(year, month, day, 0, 0, 0, 0, time.Local)
	if start.Hour() == 23 { // daylight saving time skips this midnight
		start = start.Add(time.Hour)
	}
	return Date{Time: start}
}

func (d Date) String() string {
	if d.HasTime {
		return d.Time.Format("2006-01-02T15:04:05")
	}
	return d.Time.Format(time.DateOnly)
}
