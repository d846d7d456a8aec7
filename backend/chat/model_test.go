package chat

import (
	"math"
	"os"
	"strings"
	"testing"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

func TestParseModel(t *testing.T) {
	for text, expected := range map[string]string{
		"":                      "claude-cli:claude-sonnet-5-6",
		"anthropic:sonnet":      "anthropic:claude-sonnet-5-6",
		" Claude-CLI : Haiku ":  "claude-cli:claude-haiku-5-5",
		"anthropic:Own-model:2": "anthropic:Own-model:2",
		"openai:gpt":            `unknown recipe "openai"; the recipes are claude-cli and anthropic`,
		"sonnet":                `"sonnet" is not recipe:model`,
		"anthropic:":            `"anthropic:" is not recipe:model`,
	} {
		model, err := ParseModel(text)
		if err == nil && model.String() != expected || err != nil && !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("ParseModel(%q) = %v, %v; expected %s", text, model, err, expected)
		}
	}
	for _, choice := range ListModelChoices("") {
		if model, err := ParseModel(choice.Value); err != nil || model.estimateCost(events.Usage{}) == nil {
			t.Errorf("%s is offered, but has no price: %v", choice.Value, err)
		}
	}
}

// runCLITurn has the pinned CLI resolve and price modelID by its own tables.
func runCLITurn(t *testing.T, modelID string) (resolvedID string, spent events.TokenCost) {
	f := newFixture(t, ClaudeCLI)
	s, err := openSession(t.Context(), f.dependencies, Options{Model: Model{ClaudeCLI, modelID}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	result, err := s.RunTurn(t.Context(), agent.Message{Text: "Hello"}, allowingHost{})
	if err != nil {
		t.Fatal(err)
	}
	return f.model.LastRequest().Model, result.TokenCost
}

func TestAliasesAndPricesMatchPinnedCLI(t *testing.T) {
	if os.Getenv("SIDENOTE_TEST_CLAUDE") != "" {
		t.Skip("another release has other aliases")
	}
	for _, alias := range aliases {
		t.Run(alias.name, func(t *testing.T) {
			resolvedID, spent := runCLITurn(t, alias.name)
			cost := Model{Anthropic, alias.id}.estimateCost(spent.Usage)
			if resolvedID != alias.id || math.Abs(*cost-*spent.CostUSD) > 1e-9 {
				t.Errorf("the tables have %s for $%g; the CLI has %s for $%g",
					alias.id, *cost, resolvedID, *spent.CostUSD)
			}
		})
	}
}

func TestHaikuCostsMoreForLongPrompt(t *testing.T) {
	model := Model{Anthropic, "claude-haiku-5-5"}
	for cachedTokens, expected := range map[int]float64{10_000: 0.0091, 20_000: 0.046} {
		cost := model.estimateCost(events.Usage{InputTokens: 90_000, CacheReadTokens: cachedTokens})
		if math.Abs(*cost-expected) > 1e-9 {
			t.Errorf("with %d cached tokens the cost is $%g, expected $%g", cachedTokens, *cost, expected)
		}
	}
}
