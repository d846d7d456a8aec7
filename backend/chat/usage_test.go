package chat

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/events"
)

func TestUsageSumsByDayAndModel(t *testing.T) {
	var log []byte
	appendEvents := func(day int, bodies ...events.Body) {
		for _, body := range bodies {
			header := events.Header{
				Type: strings.TrimPrefix(fmt.Sprintf("%T", body), "events."),
				Time: time.Date(2027, 1, day, 23, 30, 0, 0, time.Local).UTC(),
			}
			line, err := events.Event{Header: header, Body: body}.MarshalJSON()
			if err != nil {
				t.Fatal(err)
			}
			log = append(append(log, line...), '\n')
		}
	}
	spent := events.TokenCost{Usage: events.Usage{
		InputTokens: 1e6, OutputTokens: 1e6, CacheReadTokens: 1e6, CacheWriteTokens: 1e6,
	}}
	sonnetInit := events.Init{Model: "claude-sonnet-5"}
	appendEvents(1, sonnetInit, events.Result{TokenCost: spent}, events.Forked{})
	appendEvents(1, sonnetInit, events.Result{TokenCost: spent}, events.Done{})
	appendEvents(2, sonnetInit, events.Result{Usage: spent.Usage, CostUSD: new(0.5)}, events.Done{})
	log = append(log, `{"type":"Result","usage":{"input_tok`+"\n"...)
	appendEvents(2, sonnetInit, events.Done{TokenCost: &spent}, events.Init{Model: "custom"}, events.Result{TokenCost: spent})

	var tally UsageAggregator
	tally.AddLog(log)
	report := tally.BuildReport()
	var actual []string
	for _, row := range append(report.Days, DayUsage{Amount: report.Total}) {
		cost := math.NaN()
		if row.CostUSD != nil {
			cost = *row.CostUSD
		}
		actual = append(actual, fmt.Sprintf("%s %s %d %d $%.2f %d",
			row.Day, row.Model, row.Turns, row.CacheWriteTokens/1e6, cost, row.Unpriced))
	}
	expected := []string{
		"2027-01-02 claude-sonnet-5 2 2 $15.20 0",
		"2027-01-02 custom 1 1 $NaN 1",
		"2027-01-01 claude-sonnet-5 1 1 $14.70 0",
		"  4 4 $29.90 1",
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("actual   %q\nexpected %q", actual, expected)
	}
}
