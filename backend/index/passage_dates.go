package index

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const monthAbbreviations = "jan feb mar apr may jun jul aug sep oct nov dec"

var writtenDatePattern = regexp.MustCompile(strings.NewReplacer(
	"MONTH", `\b(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|`+
		`sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`,
	"DAY", `\b(?P<day>\d\d?)(?:st|nd|rd|th)?\b`,
	"YEAR", `(?P<year>\d{4})\b`,
).Replace(`DAY (?:of )?MONTH(?:,? YEAR)?|MONTH DAY(?:,? YEAR)?|MONTH,? YEAR|` +
	`(?:YEAR ?年 ?)?(?P<month>\d\d?) ?月(?: ?DAY ?[日号])?`))

// findWrittenDates returns the ISO form, in which daily notes are named, of each date that folded text spells
// out: "2026-03-04" for "4 march 2026" or "2026年3月4日", "-03-04" without the year, and "2026-03" without the day.
func findWrittenDates(text string) (dates []string) {
	for _, match := range writtenDatePattern.FindAllStringSubmatch(text, -1) {
		fields := map[string]string{}
		for i, name := range writtenDatePattern.SubexpNames() {
			fields[name] = cmp.Or(fields[name], match[i])
		}
		month, err := strconv.Atoi(fields["month"])
		if err != nil {
			month = strings.Index(monthAbbreviations, fields["month"][:3])/len("jan ") + 1
		}
		date := fmt.Sprintf("%s-%02d", fields["year"], month)
		if fields["day"] != "" {
			dates = append(dates, fmt.Sprintf("%s-%02s", date, fields["day"]))
		} else if fields["year"] != "" {
			dates = append(dates, date)
		}
	}
	return dates
}
