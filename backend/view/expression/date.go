package expression

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"sidenote/backend/index"
	"sidenote/backend/moment"
)

// Duration is a length of time. Months and days are those of the calendar, so they have no fixed length.
type Duration struct {
	months, days, milliseconds float64
	start                      time.Time // of a difference of dates, which makes its months exact; else zero
}

// CountMilliseconds returns the length of d, with a mean month and a day of 24 hours.
func (d Duration) CountMilliseconds() float64 {
	return d.months*moment.MillisecondsPerMonth + d.days*moment.MillisecondsPerDay + d.milliseconds
}

func (d Duration) String() string { return moment.Humanize(d.CountMilliseconds()) }

func (d Duration) scaleBy(factor float64) Duration {
	return Duration{months: d.months * factor, days: d.days * factor, milliseconds: d.milliseconds * factor}
}

func (d Duration) addDuration(other Duration) Duration {
	return Duration{
		months:       d.months + other.months,
		days:         d.days + other.days,
		milliseconds: d.milliseconds + other.milliseconds,
	}
}

// durationUnits has each unit by its letter and by its singular name.
var durationUnits = map[string]Duration{
	"y": {months: 12}, "year": {months: 12},
	"M": {months: 1}, "month": {months: 1},
	"w": {days: 7}, "week": {days: 7},
	"d": {days: 1}, "day": {days: 1},
	"h": {milliseconds: 3_600_000}, "hour": {milliseconds: 3_600_000},
	"m": {milliseconds: 60_000}, "minute": {milliseconds: 60_000},
	"s": {milliseconds: 1000}, "second": {milliseconds: 1000},
	"ms": {milliseconds: 1}, "millisecond": {milliseconds: 1},
}

// countUnits returns the field name of d, such as days, with its fraction.
func (d Duration) countUnits(name string) (count float64, found bool) {
	singular, isPlural := strings.CutSuffix(name, "s")
	unit, found := durationUnits[singular]
	if !found || !isPlural || len(singular) <= 2 {
		return 0, false
	}
	if unit.months > 0 && !d.start.IsZero() {
		return moment.CountMonths(d.start, d.addToTime(d.start)) / unit.months, true
	}
	return d.CountMilliseconds() / unit.CountMilliseconds(), true
}

var durationTerm = regexp.MustCompile(`^\s*([-+]?\d+(?:\.\d+)?)\s*([A-Za-z]+)[\s,]*`)

// ParseDuration parses one or more terms such as "1M" or "2 weeks".
func ParseDuration(text string) (total Duration, ok bool) {
	for ok = text != ""; ok && text != ""; {
		term := durationTerm.FindStringSubmatch(text)
		if term == nil {
			return Duration{}, false
		}
		name := term[2]
		if len(name) > 2 {
			name = strings.TrimSuffix(strings.ToLower(name), "s")
		}
		var unit Duration
		unit, ok = durationUnits[name]
		count, _ := strconv.ParseFloat(term[1], 64) // a count out of range is infinite, which AddTo rejects
		total = total.addDuration(unit.scaleBy(count))
		text = text[len(term[0]):]
	}
	return total, ok
}

// getDuration returns a duration, or the duration that a string spells.
func getDuration(value Value) (Duration, bool) {
	if text, ok := value.(string); ok {
		return ParseDuration(text)
	}
	duration, ok := value.(Duration)
	return duration, ok
}

// GetDate returns a date, or the date that a string or the target of a link spells.
func GetDate(value Value) (index.Date, bool) {
	if text, ok := getText(value); ok {
		return index.ParseDate(strings.TrimSpace(text))
	}
	date, ok := value.(index.Date)
	return date, ok
}

func newInstant(t time.Time) index.Date {
	return index.Date{Time: time.UnixMilli(t.UnixMilli()), HasTime: true}
}

// maxDateMilliseconds is the range of a JavaScript date on each side of 1970.
const maxDateMilliseconds = 8.64e15

// AddTo returns the date that is d after date, or an *Error if that is out of range.
func (d Duration) AddTo(date index.Date) Value {
	magnitude := Duration{months: math.Abs(d.months), days: math.Abs(d.days), milliseconds: math.Abs(d.milliseconds)}
	isInRange := math.Abs(float64(date.Time.UnixMilli()))+magnitude.CountMilliseconds() <= maxDateMilliseconds
	if !isInRange { // also for NaN
		return newError("The date is out of range")
	}
	if date.HasTime || d.milliseconds != 0 || d.days != math.Trunc(d.days) {
		return newInstant(d.addToTime(date.Time))
	}
	year, month, day := date.Time.Date() // counted in UTC, where no midnight is skipped
	return index.NewDay(d.addToTime(time.Date(year, month, day, 0, 0, 0, 0, time.UTC)).Date())
}

func (d Duration) addToTime(t time.Time) time.Time {
	months, monthFraction := math.Modf(d.months)
	days, dayFraction := math.Modf(d.days + math.Round(monthFraction*30))
	t = moment.AddMonths(t, int(months)).AddDate(0, 0, int(days))
	return time.UnixMilli(t.UnixMilli() + int64(d.milliseconds+dayFraction*moment.MillisecondsPerDay)).In(t.Location())
}

// subtractDates counts whole days between dates without a time, even across a change of daylight saving time.
func subtractDates(end, start index.Date) Duration {
	milliseconds := float64(end.Time.UnixMilli() - start.Time.UnixMilli())
	if end.HasTime || start.HasTime {
		return Duration{milliseconds: milliseconds, start: start.Time}
	}
	return Duration{days: math.Round(milliseconds / moment.MillisecondsPerDay), start: start.Time}
}

// applyTemporal applies an arithmetic operator whose left operand is a date or a duration.
func applyTemporal(operator byte, left, right Value) (result Value, ok bool) {
	date, isDate := left.(index.Date)
	duration, isDuration := left.(Duration)
	if !isDate && !isDuration {
		return nil, false
	}
	if operator == '*' || operator == '/' {
		factor, isNumber := right.(float64)
		if divisor, isRatio := right.(Duration); isRatio && operator == '/' {
			return duration.CountMilliseconds() / divisor.CountMilliseconds(), isDuration
		}
		return duration.scaleBy(applyNumeric(operator, 1, factor)), isDuration && isNumber
	}
	if other, isOtherDate := GetDate(right); isOtherDate && isDate && operator == '-' {
		return subtractDates(date, other), true
	}
	offset, isOffset := getDuration(right)
	if text, _ := right.(string); !isOffset && durationTerm.MatchString(text) { // a misspelled unit, not text to join
		return convertToDuration(nil, []Value{text}), true
	}
	if !isOffset || operator == '%' {
		return nil, false
	}
	offset = offset.scaleBy(applyNumeric(operator, 0, 1))
	if isDate {
		return offset.AddTo(date), true
	}
	return duration.addDuration(offset), true
}

func convertToDate(_ *Evaluator, arguments []Value) Value {
	if IsEmpty(arguments[0]) {
		return nil
	}
	if milliseconds, ok := arguments[0].(float64); ok {
		return Duration{milliseconds: milliseconds}.AddTo(newInstant(time.UnixMilli(0)))
	}
	if date, ok := GetDate(arguments[0]); ok {
		return date
	}
	return newError("Unable to parse %q as a date; use YYYY-MM-DD or YYYY-MM-DD HH:mm:ss",
		truncateText(ToString(arguments[0])))
}

func convertToDuration(_ *Evaluator, arguments []Value) Value {
	if IsEmpty(arguments[0]) {
		return nil
	}
	if duration, ok := getDuration(arguments[0]); ok {
		return duration
	}
	return newError(`Unable to parse %q as a duration; use a form such as "1M" or "2 weeks"`,
		truncateText(ToString(arguments[0])))
}

func getDateField(t time.Time, name string) (value float64, found bool) {
	var number int
	switch name {
	case "year":
		number = t.Year()
	case "month":
		number = int(t.Month())
	case "day":
		number = t.Day()
	case "hour":
		number = t.Hour()
	case "minute":
		number = t.Minute()
	case "second":
		number = t.Second()
	case "millisecond":
		number = t.Nanosecond() / 1e6
	default:
		return 0, false
	}
	return float64(number), true
}

var dateMethods = map[string]function{
	"date": newGetter(func(date index.Date) index.Date { return index.NewDay(date.Time.Date()) }),
	"time": newGetter(func(date index.Date) string { return date.Time.Format(time.TimeOnly) }),
	"format": newMethod(func(e *Evaluator, date index.Date, a []Value) Value {
		pattern := getOptional(a, 0, "")
		if err := e.chargeSteps(4 * len(pattern)); err != nil {
			return err
		}
		return moment.Format(date.Time, pattern)
	}, textParameter|optional),
	"relative": newMethod(func(e *Evaluator, date index.Date, _ []Value) Value {
		return moment.FormatRelative(date.Time, e.Now)
	}),
}
