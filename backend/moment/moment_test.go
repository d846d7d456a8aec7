package moment

import (
	"testing"
	"time"
)

func TestFormat(t *testing.T) {
	sunday := time.Date(2027, 1, 3, 0, 5, 9, 42e6, time.FixedZone("", -5*3600))
	for pattern, expected := range map[string]string{
		"":                          "2027-01-03T00:05:09-05:00",
		"YYYY/MM/YYYY-MM-DD dddd":   "2027/01/2027-01-03 Sunday",
		"YY M Mo MMM MMMM Q Qo":     "27 1 1st Jan January 1 1st",
		"D Do DDD DDDD d dd ddd E":  "3 3rd 3 003 0 Su Sun 7",
		"gggg-[W]ww GGGG-[W]WW":     "2027-W02 2026-W53",
		"H HH h hh k kk A a":        "0 00 12 12 24 24 AM am",
		"m mm s ss S SS SSS SSSS":   "5 05 9 09 0 04 042 0420",
		"YYYYMMDDHHmm Z ZZ X":       "202701030005 -05:00 -0500 1798952709",
		"L, LL, LT, llll":           "01/03/2027, January 3, 2027, 12:05 AM, Sun, Jan 3, 2027 12:05 AM",
		`[Day] \YYYY YYYY年M月D日 [ \`: "Day YYYY 2027年1月3日 [ ",
	} {
		if actual := Format(sunday, pattern); actual != expected {
			t.Errorf("%q: actual %q, expected %q", pattern, actual, expected)
		}
	}
	if actual := Format(time.Date(2024, 12, 31, 0, 0, 0, 0, time.UTC), "gggg ww Do"); actual != "2025 01 31st" {
		t.Errorf("the last day of 2024 is %q", actual)
	}
}

func TestFormatRelative(t *testing.T) {
	const day = 24 * time.Hour
	now := time.Unix(1e9, 0)
	for offset, expected := range map[time.Duration]string{
		0: "a few seconds ago", 45 * time.Second: "in a minute", -90 * time.Second: "2 minutes ago",
		45 * time.Minute: "in an hour", 21 * time.Hour: "in 21 hours", 22 * time.Hour: "in a day",
		25 * day: "in 25 days", 26 * day: "in a month", 319 * day: "in 10 months", 320 * day: "in a year",
		-548 * day: "2 years ago",
	} {
		if actual := FormatRelative(now.Add(offset), now); actual != expected {
			t.Errorf("%v: actual %q, expected %q", offset, actual, expected)
		}
	}
}
