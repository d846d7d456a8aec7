package chat

import (
	"os"
	"strings"
	"testing"

	"sidenote/backend/agent/agenttest"
	"sidenote/backend/demo"
	"sidenote/test/harness"
)

func TestProviderContract(t *testing.T) {
	for _, recipe := range recipes {
		t.Run(recipe.Name, func(t *testing.T) {
			agenttest.RunContract(t, func(t *testing.T) agenttest.ContractSubject { return newSubject(t, recipe) })
		})
	}
}

func newSubject(t *testing.T, recipe *Recipe) agenttest.ContractSubject {
	f := newFixture(t, recipe)
	appendCall := demo.NewToolCallBlock("append_to_note", demo.Input{"path": "A.md", "text": "marker"})
	subject := agenttest.ContractSubject{
		Provider: NewProvider(f.dependencies),
		Config:   f.config,
		ScriptTurn: func(prompt string, turn agenttest.ScriptedTurn) {
			f.model.OnFunc(prompt, turn.ToAPIScript(appendCall))
		},
		CountToolRuns:   func() int { return strings.Count(harness.ReadFile(t, f.vaultRoot, "A.md"), "marker") },
		ReadLastRequest: func() string { return f.model.LastRequest().Body },
	}
	if recipe == ClaudeCLI {
		subject.CountProcesses = func() int { return len(harness.ListChildren(os.Getpid())) }
	}
	return subject
}
