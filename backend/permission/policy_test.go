package permission

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"sidenote/backend/access"
	"sidenote/backend/agent"
)

var outcomeLetters = map[Outcome]string{Allow: "A", Ask: "?", Deny: "D"}

func newVaultPath(relative string) Path {
	absolute := "/vault/" + relative
	isNote := strings.HasSuffix(relative, ".md")
	return Path{Location: InVault, Requested: absolute, Resolved: absolute, Relative: relative, IsNote: isNote}
}

func newRequest(kind agent.ToolKind, paths ...Path) Request {
	return Request{Call: agent.ToolCall{Name: "Tool", Kind: kind}, Paths: paths}
}

func newPolicy(mode Mode, grants ...string) Policy {
	rules := access.RuleSet{BaseDirectory: "/vault", Deny: []string{"Read(Secret/**)"}, Ask: []string{"Read(Diary/**)"}}
	policy := Policy{Mode: mode, VaultRoot: "/vault", Filter: access.New("/vault", "/home", rules)}
	for _, text := range grants {
		grant, err := ParseGrant(text)
		if err != nil {
			panic(err)
		}
		policy.Grants = append(policy.Grants, grant)
	}
	return policy
}

func TestEvaluate(t *testing.T) {
	note := newVaultPath("A.md")
	outside := Path{Requested: "/other/a.md", Resolved: "/other/a.md"}
	hidden := Path{Location: Hidden, Requested: "/vault/.git/a", Resolved: "/vault/.git/a", Relative: ".git/a"}
	supportFile := outside
	supportFile.IsSupportFile = true
	oversized := note
	oversized.ExceedsLimits = true
	vaultCall := agent.ToolCall{Name: agent.VaultToolPrefix + "tool", Kind: agent.KindVault}
	instructionsMove := Request{Call: vaultCall, VaultToolWrites: true, ChangedPaths: []string{"In/claude.md."}}

	// expected has one letter (Allow, ? for Ask, Deny) for each of policies.
	policies := []Policy{
		newPolicy(ModeAsk), newPolicy(ModeEdit), newPolicy(ModePlan),
		newPolicy(ModeAsk, "tool"), newPolicy(ModePlan, "tool"), newPolicy(ModeAuto),
	}
	for name, test := range map[string]struct {
		request  Request
		expected string
		warning  string
	}{
		"read a note":         {newRequest(agent.KindRead, note), "AAAAAA", ""},
		"read outside":        {newRequest(agent.KindRead, outside), "??????", "outside"},
		"read a support file": {newRequest(agent.KindRead, supportFile), "AAAAAA", ""},
		"search hidden":       {newRequest(agent.KindSearch, hidden), "??????", "hidden"},
		"deny rule":           {newRequest(agent.KindRead, newVaultPath("Secret/a.md")), "DDDDDD", ""},
		"ask rule":            {newRequest(agent.KindEdit, newVaultPath("Diary/a.md")), "??D?D?", "Read(Diary/**)"},
		"edit a note":         {newRequest(agent.KindEdit, note), "?ADADA", ""},
		"edit a script too":   {newRequest(agent.KindEdit, note, newVaultPath("a.sh")), "??DADA", ""},
		"edit a support file": {newRequest(agent.KindEdit, supportFile), "??D?D?", "cannot be undone"},
		"edit oversized":      {newRequest(agent.KindEdit, oversized), "??D?DD", "size limits"},
		"command":             {newCommandRequest("ls"), "??DADA", ""},
		"unknown kind":        {newRequest("new"), "??DAD?", ""},
		"fetch":               {newRequest(agent.KindFetch), "???AA?", ""},
		"question":            {newRequest(agent.KindQuestion), "??????", ""},
		"plan":                {newRequest(agent.KindPlan), "??????", ""},
		"subagent":            {newRequest(agent.KindDelegate), "AAAAAA", ""},
		"agent is planning":   {Request{Call: agent.ToolCall{Kind: agent.KindExecute, Planning: true}}, "DDDDDD", ""},
		"vault read":          {Request{Call: vaultCall}, "AAAAAA", ""},
		"vault write":         {Request{Call: vaultCall, VaultToolWrites: true}, "?ADADA", ""},
		"unreadable rules":    {Request{Call: vaultCall, VaultRuleErr: errors.New("bad JSON")}, "DDDDDD", ""},
		"instructions":        {instructionsMove, "??D?D?", "instructions"},
	} {
		actual := ""
		for _, policy := range policies {
			verdict := policy.Evaluate(test.request)
			actual += outcomeLetters[verdict.Outcome]
			hasWarning := strings.Contains(verdict.Warning, test.warning) &&
				(verdict.Warning == "") == (test.warning == "")
			if verdict.Outcome == Ask && !hasWarning || verdict.Outcome == Deny && verdict.Reason == "" {
				t.Errorf("%s: verdict = %+v, expected warning %q", name, verdict, test.warning)
			}
		}
		if actual != test.expected {
			t.Errorf("%s: outcomes = %s, expected %s", name, actual, test.expected)
		}
	}
}

func TestAddingAnOperandNeverRelaxesTheOutcome(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	kinds := []agent.ToolKind{agent.KindRead, agent.KindSearch, agent.KindEdit}
	paths := []Path{
		newVaultPath("A.md"), newVaultPath("a.sh"), newVaultPath("Secret/a.md"), newVaultPath("Diary/a.md"),
		{Requested: "/other/a", Resolved: "/other/a"},
	}
	policies := []Policy{
		newPolicy(ModeAsk), newPolicy(ModeEdit), newPolicy(ModeAuto), newPolicy(ModePlan), newPolicy(ModeAsk, "Tool"),
		newPolicy(ModeAsk, "read:/other"),
	}
	for range 500 {
		policy := policies[random.IntN(len(policies))]
		request := newRequest(kinds[random.IntN(len(kinds))])
		previous := Allow
		for range 4 {
			request.Paths = append(request.Paths, paths[random.IntN(len(paths))])
			current := policy.Evaluate(request).Outcome
			if current > previous {
				t.Fatalf("outcome rose from %d to %d in mode %s for %+v", previous, current, policy.Mode, request)
			}
			previous = current
		}
	}
}
