package claudecli

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"sidenote/backend/agent"
	"sidenote/backend/agent/agenttest"
	"sidenote/backend/demo"
	"sidenote/backend/tools"
	"sidenote/backend/vault"
	"sidenote/test/harness"
)

// The CLI authorizes a vault tool by a hook and then a permission request, and a shell command by the hook alone.
func TestProviderContract(t *testing.T) {
	for name, toolCall := range map[string]demo.Block{
		"VaultTool": demo.NewToolCallBlock(agent.VaultToolPrefix+"append_to_note",
			demo.Input{"path": "A.md", "text": "marker"}),
		"Shell": demo.NewToolCallBlock("Bash", demo.Input{"command": "echo marker >> A.md"}),
	} {
		t.Run(name, func(t *testing.T) {
			if name == "Shell" {
				harness.RequireUnix(t)
			}
			agenttest.RunContract(t, func(t *testing.T) agenttest.ContractSubject {
				return newContractSubject(t, toolCall)
			})
		})
	}
}

func newContractSubject(t *testing.T, toolCall demo.Block) agenttest.ContractSubject {
	t.Setenv("SIDENOTE_HOME", t.TempDir())
	model := harness.NewModel(t)
	vaultRoot := harness.CreateDir(t, map[string]string{"A.md": "old\n"})
	v, err := vault.Open(vaultRoot, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { v.Close() })
	subject := agenttest.ContractSubject{
		Provider: NewProvider(v, harness.NewHome(t, model.URL).Env, false),
		Config:   agent.SessionConfig{Tools: tools.New(v, tools.Options{}), KeepWarm: true},
		ScriptTurn: func(prompt string, turn agenttest.ScriptedTurn) {
			model.OnFunc(prompt, turn.ToAPIScript(toolCall))
		},
		CountToolRuns:   func() int { return strings.Count(harness.ReadFile(t, vaultRoot, "A.md"), "marker") },
		ReadLastRequest: func() string { return model.LastRequest().Body },
	}
	if runtime.GOOS != "windows" {
		subject.CountProcesses = func() int { return len(harness.ListChildren(os.Getpid())) }
	}
	return subject
}
