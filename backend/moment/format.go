// Package moment formats dates and durations, and adds months, as Moment.js does in its English locale.
// Obsidian uses its patterns in Bases, templates and the names of daily notes.
package moment

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// DefaultPattern is the pattern that Format uses in place of an empty one.
const DefaultPattern = "YYYY-MM-DDTHH:mm:ssZ"

// maxTokenLength is that of SSSSSSSSS.
const maxTokenLength = 9

// Format returns t as pattern describes it. Text in [brackets], after a backslash or that is no token is literal.
func Format(t time.Time, pattern string) string {
	if pattern == "" {
		pattern = DefaultPattern
	}
	var out strings.Builder
	for pattern != "" {
		var text string
		text, pattern = formatNextToken(t, pattern)
		out.WriteString(text)
	}
	return out.String()
}

func formatNextToken(t time.Time, pattern string) (text, rest string) {
	if pattern[0] == '[' {
		if end := 1 + strings.IndexAny(pattern[1:], "[]"); pattern[end] == ']' {
			return pattern[1:end], pattern[end+1:]
		}
	}
	pattern, isEscaped := strings.CutPrefix(pattern, `\`)
	for length := min(maxTokenLength, len(pattern)); length > 0; length-- {
		token := pattern[:length]
		if text, isToken := formatToken(t, token); isToken && !isEscaped {
			return text, pattern[length:]
		} else if isToken || length == 1 {
			return token, pattern[length:]
		}
	}
	return "", ""
}

// goLayouts are the tokens that package time can format.
var goLayouts = map[string]string{
	"YY": "06", "YYYY": "2006", "MMM": "Jan", "MMMM": "January", "ddd": "Mon", "dddd": "Monday",
	"A": "PM", "a": "pm", "Z": "-07:00", "ZZ": "-0700",
	"hmm": "304", "hmmss": "30405",
	"LT": "3:04 PM", "LTS": "3:04:05 PM", "L": "01/02/2006", "l": "1/2/2006",
	"LL": "January 2, 2006", "LLL": "January 2, 2006 3:04 PM", "LLLL": "Monday, January 2, 2006 3:04 PM",
	"ll": "Jan 2, 2006", "lll": "Jan 2, 2006 3:04 PM", "llll": "Mon, Jan 2, 2006 3:04 PM",
}

func formatToken(t time.Time, token string) (text string, isToken bool) {
	if layout, found := goLayouts[token]; found {
		return t.Format(layout), true
	}
	switch token {
	case "Y", "Q", "M", "D", "DDD", "d", "e", "E", "w", "W", "H", "h", "k", "m", "s":
		return strconv.Itoa(getNumber(t, token)), true
	case "MM", "DD", "ww", "WW", "HH", "hh", "kk", "mm", "ss":
		return fmt.Sprintf("%02d", getNumber(t, token[:1])), true
	case "Qo", "Mo", "Do", "DDDo", "do", "wo", "Wo":
		return formatOrdinal(getNumber(t, strings.TrimSuffix(token, "o"))), true
	case "DDDD":
		return fmt.Sprintf("%03d", t.YearDay()), true
	case "gg", "GG":
		return fmt.Sprintf("%02d", getNumber(t, token[:1])%100), true
	case "gggg", "GGGG":
		return fmt.Sprintf("%04d", getNumber(t, token[:1])), true
	case "YYYYYY":
		return fmt.Sprintf("%+07d", t.Year()), true
	case "dd":
		return t.Weekday().String()[:2], true
	case "X":
		return strconv.FormatInt(t.Unix(), 10), true
	case "x":
		return strconv.FormatInt(t.UnixMilli(), 10), true
	}
	if strings.Trim(token, "S") == "" {
		return fmt.Sprintf("%03d000000", t.Nanosecond()/1e6)[:len(token)], true
	}
	return "", false
}

func getNumber(t time.Time, token string) int {
	isoYear, isoWeek := t.ISOWeek()
	// An English week starts on Sunday, and belongs to the year of its Saturday.
	saturday := time.Date(t.Year(), t.Month(), t.Day()+int(time.Saturday-t.Weekday()), 0, 0, 0, 0, time.UTC)
	switch token {
	case "Y":
		return t.Year()
	case "Q":
		return (int(t.Month()) + 2) / 3
	case "M":
		return int(t.Month())
	case "D":
		return t.Day()
	case "DDD":
		return t.YearDay()
	case "d", "e":
		return int(t.Weekday())
	case "E":
		return (int(t.Weekday())+6)%7 + 1
	case "w":
		return (saturday.YearDay() + 6) / 7
	case "g":
		return saturday.Year()
	case "W":
		return isoWeek
	case "G":
		return isoYear
	case "H":
		return t.Hour()
	case "h":
		return (t.Hour()+11)%12 + 1
	case "k":
		return (t.Hour()+23)%24 + 1
	case "m":
		return t.Minute()
	}
	return t.Second()
}

func formatOrdinal(n int) string {
	suffix := "th"
	if lastDigit := n % 10; 1 <= lastDigit && lastDigit <= 3 && n%100/10 != 1 {
		suffix = []string{"st", "nd", "rd"}[lastDigit-1]
	}
	return strconv.Itoa(n) + suffix
}
