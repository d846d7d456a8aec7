package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sidenote/backend/claudecli"
	"sidenote/backend/events"
)

// DefaultModel is the model that applies when neither the user nor the settings name one.
const DefaultModel = "claude-cli:sonnet"

// Recipe is one way to reach a model.
type Recipe struct {
	Name         string
	BillingLabel string // what is billed, as a menu shows it
	Features     Features
	ProbeTimeout time.Duration
	Prices       []Price

	openClient func(context.Context, Dependencies, Options) (modelClient, error)
}

// Features lists what a recipe supports.
type Features struct {
	Streaming, Tools, Images, CacheControl, Embeddings bool
}

// Price is the nominal price, in dollars per million tokens, of the models whose ID starts with Prefix.
type Price struct {
	Prefix                               string
	Input, Output, CacheRead, CacheWrite float64
	// LongPromptFactor, if not 0, multiplies every price of a request whose prompt exceeds longPromptTokens.
	LongPromptFactor float64
}

const longPromptTokens = 100_000

// The recipes. The CLI also caches prompts, but its caller controls neither the breakpoints nor the lifetime.
var (
	ClaudeCLI = &Recipe{
		Name: "claude-cli", BillingLabel: "subscription", ProbeTimeout: claudecli.ProbeTimeout, Prices: listPrices,
		Features:   Features{Streaming: true, Tools: true, Images: true},
		openClient: openCLIClient,
	}
	Anthropic = &Recipe{
		Name: "anthropic", BillingLabel: "API key", ProbeTimeout: 5 * time.Second, Prices: listPrices,
		Features:   Features{Streaming: true, Tools: true, Images: true, CacheControl: true},
		openClient: openAPIClient,
	}

	recipes = []*Recipe{ClaudeCLI, Anthropic}
)

// listPrices is searched in order.
var listPrices = []Price{
	{"claude-sonnet-5-6", 2, 10, 0.10, 2.50, 0},
	{"claude-sonnet-5-5", 2, 10, 0.10, 2.50, 0},
	{"claude-sonnet-5", 2, 10, 0.20, 2.50, 0},
	{"claude-sonnet-4", 3, 15, 0.30, 3.75, 0},
	{"claude-opus-5-6", 4, 20, 0.20, 5, 0},
	{"claude-opus-5-5", 4, 20, 0.20, 5, 0},
	{"claude-opus-5", 5, 25, 0.50, 6.25, 0},
	{"claude-haiku-5-5", 0.10, 0.50, 0.01, 0.125, 5},
	{"claude-haiku-4-5", 1, 5, 0.10, 1.25, 0},
}

// aliases resolve to the same models as the pinned CLI's.
var aliases = []struct{ name, id string }{
	{"sonnet", "claude-sonnet-5-6"},
	{"opus", "claude-opus-5-6"},
	{"haiku", "claude-haiku-5-5"},
}

// Model is a model ID and the recipe that reaches it.
type Model struct {
	Recipe *Recipe
	ID     string
}

// ParseModel parses text of the form recipe:model. The empty string stands for DefaultModel.
func ParseModel(text string) (Model, error) {
	recipeName, id, _ := strings.Cut(cmp.Or(strings.TrimSpace(text), DefaultModel), ":")
	recipeName = strings.TrimSpace(recipeName)
	id = strings.TrimSpace(id)
	for _, alias := range aliases {
		if strings.EqualFold(id, alias.name) {
			id = alias.id
		}
	}
	var recipeNames []string
	for _, recipe := range recipes {
		if strings.EqualFold(recipeName, recipe.Name) && id != "" {
			return Model{Recipe: recipe, ID: id}, nil
		}
		recipeNames = append(recipeNames, recipe.Name)
	}
	reason := fmt.Sprintf("unknown recipe %q", recipeName)
	if id == "" {
		reason = fmt.Sprintf("%q is not recipe:model", text)
	}
	return Model{}, fmt.Errorf("%s; the recipes are %s, as in %s",
		reason, strings.Join(recipeNames, " and "), DefaultModel)
}

func (m Model) String() string { return m.Recipe.Name + ":" + m.ID }

// estimateCost returns the nominal cost of usage in dollars, or nil if the model's price is unknown.
func (m Model) estimateCost(usage events.Usage) *float64 {
	for _, price := range m.Recipe.Prices {
		if !strings.HasPrefix(m.ID, price.Prefix) {
			continue
		}
		cost := (price.Input*float64(usage.InputTokens) + price.Output*float64(usage.OutputTokens) +
			price.CacheRead*float64(usage.CacheReadTokens) + price.CacheWrite*float64(usage.CacheWriteTokens)) / 1e6
		if usage.InputTokens+usage.CacheReadTokens+usage.CacheWriteTokens > longPromptTokens {
			cost *= cmp.Or(price.LongPromptFactor, 1)
		}
		return &cost
	}
	return nil
}

// ModelChoice is one item of the model menu.
type ModelChoice struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// ListModelChoices returns every alias under every recipe, and then customModel unless that is empty or one of them.
func ListModelChoices(customModel string) (choices []ModelChoice) {
	for _, recipe := range recipes {
		for _, alias := range aliases {
			label := strings.ToUpper(alias.name[:1]) + alias.name[1:] + " · " + recipe.BillingLabel
			choices = append(choices, ModelChoice{Value: recipe.Name + ":" + alias.name, Label: label})
		}
	}
	isListed := slices.ContainsFunc(choices, func(choice ModelChoice) bool { return choice.Value == customModel })
	if customModel != "" && !isListed {
		choices = append(choices, ModelChoice{Value: customModel, Label: customModel})
	}
	return choices
}
