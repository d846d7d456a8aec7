package chat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"sidenote/backend/events"
)

// Amount is the total usage of some turns. Its cost is nominal, and absent when no turn's price is known.
type Amount struct {
	Turns int `json:"turns"`
	events.Usage
	CostUSD  *float64 `json:"cost_usd,omitempty"`
	Unpriced int      `json:"unpriced_turns,omitempty"` // the number of turns that the cost omits
}

func (a *Amount) addTurn(spent events.TokenCost) {
	total := events.TokenCost{Usage: a.Usage, CostUSD: a.CostUSD}
	addTokenCost(&total, spent)
	a.Usage = total.Usage
	a.CostUSD = total.CostUSD
	a.Turns++
	if spent.CostUSD == nil {
		a.Unpriced++
	}
}

func addTokenCost(total *events.TokenCost, spent events.TokenCost) {
	total.Usage.Add(spent.Usage)
	if spent.CostUSD == nil {
		return
	}
	if total.CostUSD == nil {
		total.CostUSD = new(0.0)
	}
	*total.CostUSD += *spent.CostUSD
}

// DayUsage is one model's usage on one local day.
type DayUsage struct {
	Day   string `json:"day"`
	Model string `json:"model"`
	Amount
}

// UsageReport holds usage totals. Days starts with the latest day.
type UsageReport struct {
	Total Amount     `json:"total"`
	Days  []DayUsage `json:"days"`
}

// UsageAggregator sums the turns of agent and chat conversations. The zero value is empty.
// AddLog is safe for concurrent use.
type UsageAggregator struct {
	mu    sync.Mutex
	total Amount
	days  map[dayKey]DayUsage
}

type dayKey struct{ day, model string }

// AddLog adds the turns in the bytes of a conversation's log.
func (t *UsageAggregator) AddLog(log []byte) {
	turns := parseTurnUsages(log)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.days == nil {
		t.days = map[dayKey]DayUsage{}
	}
	for _, turn := range turns {
		spent := turn.spent
		spent.CostUSD = cmp.Or(spent.CostUSD, Model{Recipe: Anthropic, ID: turn.model}.estimateCost(spent.Usage))
		key := dayKey{day: turn.time.Local().Format(time.DateOnly), model: cmp.Or(turn.model, "unknown")}
		day := DayUsage{Day: key.day, Model: key.model, Amount: t.days[key].Amount}
		day.addTurn(spent)
		t.days[key] = day
		t.total.addTurn(spent)
	}
}

// BuildReport returns the totals. It must not overlap a call of AddLog.
func (t *UsageAggregator) BuildReport() UsageReport {
	report := UsageReport{Total: t.total, Days: slices.AppendSeq([]DayUsage{}, maps.Values(t.days))}
	if t.total.Turns == 0 {
		report.Total.CostUSD = new(0.0)
	}
	slices.SortFunc(report.Days, func(a, b DayUsage) int {
		return cmp.Or(strings.Compare(b.Day, a.Day), strings.Compare(a.Model, b.Model))
	})
	return report
}

type turnUsage struct {
	time  time.Time
	model string
	spent events.TokenCost
}

// usageLine has the fields of the Init, Result and Done events that usage depends on.
type usageLine struct {
	Time             time.Time         `json:"time"`
	Model            string            `json:"model"` // of Init
	events.TokenCost                   // of Result
	PartialTokenCost *events.TokenCost `json:"spent"` // of a Done that follows no Result
}

// parseTurnUsages decodes only the lines of log that name a model or report usage. It skips corrupt lines.
func parseTurnUsages(log []byte) (turns []turnUsage) {
	var model string
	for data := range bytes.Lines(log) {
		eventType := events.ParseType(data)
		if eventType == events.TypeForked { // the earlier turns count in the conversation that ran them
			turns = nil
		}
		if eventType != events.TypeInit && eventType != events.TypeResult && eventType != events.TypeDone {
			continue
		}
		var line usageLine
		if err := json.Unmarshal(data, &line); err != nil {
			continue
		}
		switch {
		case eventType == events.TypeInit:
			model = line.Model
		case eventType == events.TypeResult:
			turns = append(turns, turnUsage{time: line.Time, model: model, spent: line.TokenCost})
		case line.PartialTokenCost != nil:
			turns = append(turns, turnUsage{time: line.Time, model: model, spent: *line.PartialTokenCost})
		}
	}
	return turns
}
