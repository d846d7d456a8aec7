package window

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"sidenote/backend/demo"
	"sidenote/test/harness"
)

func TestPlansQuestionsSubagentsAndPermissions(t *testing.T) {
	vault := createSampleVault(t)
	w, model, _ := startWithAgent(t, vault)
	model.OnPlan("Tidy", func(planFile string) []demo.Reply {
		return []demo.Reply{
			harness.CallTool("AskUserQuestion", "questions", []demo.Input{{
				"question": "Which folder first?", "header": "Folder", "multiSelect": false,
				"options": []demo.Input{
					{"label": "Inbox", "description": "One note"}, {"label": "Archive", "description": "Old notes"},
				},
			}}),
			harness.CallTool("Write", "file_path", planFile, "content", "1. Delete **everything**"),
			harness.CallTool("ExitPlanMode"),
			harness.CallTool("Write", "file_path", planFile, "content", "1. Read the inbox\n2. File each note"),
			harness.CallTool("ExitPlanMode"),
			demo.NewReply(demo.NewToolCallBlock("TaskCreate", demo.Input{
				"subject": "Read the inbox", "description": "All of it",
			}), demo.NewToolCallBlock("TaskCreate", demo.Input{"subject": "File each note", "description": "By topic"})),
			harness.CallTool("Agent", "description", "Read the inbox", "prompt", "Look at the ideas",
				"subagent_type", "general-purpose"),
			harness.CallTool("TaskUpdate", "taskId", "1", "status", "completed"),
		}
	})
	model.On("Look at the ideas", harness.CallTool("Read", "file_path", vault+"/Inbox/Ideas.md"))
	model.On("List", harness.CallTool("Bash", "command", "ls Inbox"))

	w.selectMenuItem("Mode", "Plan first")
	w.sendMessage("Tidy up")
	w.ClickText(".ask label", "Archive")
	w.SaveScreenshot("panel-question")
	w.ClickText(".ask button", "Answer")
	w.WaitForText(".ask strong", "everything")
	w.pressApprovalKey("ctrl+period")
	w.Type("Keep it all\n")
	w.WaitForText(".ask", "File each note")
	w.SaveScreenshot("panel-plan")
	w.ClickText(".ask button", "Approve")
	w.waitForTurn(1, "completed")
	assertSent(t, model, `=\"Archive\"`, "Keep it all")
	w.WaitForText(".chooser", "Ask first")
	w.WaitForTexts(".tasks [data-status=completed]", "Read the inbox")
	w.ClickText(".step-line", "Delegated")
	w.WaitForText(".step-detail .step-line", "Read Ideas")

	w.sendMessage("List it")
	w.selectMenuItem("Always allow", "Every ")
	w.waitForTurn(2, "completed")
	w.ClickText(".step-line", "Ran")
	w.WaitForText(".step-detail", "Ideas.md")
	w.SaveScreenshot("panel-steps")
	w.sendMessage("List again")
	w.waitForTurn(3, "completed")
	w.selectMenuItem("More for", "Allowed without asking")
	w.Click(`[aria-label="Ask again for Bash"]`)
	w.WaitForText(".dialog", "Nothing beyond")
	w.PressKeys("Escape")
	w.sendMessage("List once more")
	w.ClickText(".ask button", "Deny…")
	w.ClickText(".ask button", "Deny and stop")
	w.waitForTurn(4, "cancelled")
}

func TestTrustAndMCPServers(t *testing.T) {
	vault := harness.CreateDir(t, map[string]string{
		"Note.md": "Text\n",
		".claude/settings.json": `{"hooks":{"UserPromptSubmit":[{"hooks":[` +
			`{"type":"command","command":"touch hooked.txt"}]}]}}`,
	})
	w, _, home := startWithAgent(t, vault)
	w.WaitForText(".trust", "touch hooked.txt")
	w.SaveScreenshot("panel-trust")
	w.sendMessage("One")
	w.waitForTurn(1, "completed")
	if harness.FileExists(vault, "hooked.txt") {
		t.Fatal("the vault's hook ran before it was trusted")
	}
	w.ClickText(".trust button", "Trust them")
	w.WaitForTexts(".trust")
	w.sendMessage("Two")
	w.waitForTurn(2, "completed")
	if !harness.FileExists(vault, "hooked.txt") {
		t.Error("the trusted hook did not run")
	}
	harness.WriteFile(t, vault, ".mcp.json", `{"mcpServers":{"extra":{"command":"surprise"}}}`)
	w.sendMessage("Three")
	w.WaitForText(".trust", "surprise")
	w.waitForTurn(3, "completed")

	harness.WriteFile(t, home.Dir, ".claude.json",
		`{"mcpServers":{"archive":{"command":"`+harness.BuildCLI(t)+`","args":["mcp"]}}}`)
	w.selectMenuItem("More for", "MCP servers")
	w.WaitForText(".dialog-row", "archive off")
	w.ClickText(".dialog-row", "archive")
	w.WaitForText(".dialog-row", "archive connected")
	w.SaveScreenshot("panel-servers")
}

func TestFailuresShowARecoveryAction(t *testing.T) {
	vault := createSampleVault(t)
	model := harness.NewModel(t)
	w := Start(t, harness.NewHome(t, "").WithEnv("ANTHROPIC_BASE_URL="+model.URL, "CLAUDE_CODE_OAUTH_TOKEN=scripted"),
		vault)
	model.On("Busy", demo.Reply{Status: 529})
	model.On("Limit", demo.Reply{Status: 429, Header: http.Header{
		"Anthropic-Ratelimit-Unified-Status":               {"rejected"},
		"Anthropic-Ratelimit-Unified-Reset":                {strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10)},
		"Anthropic-Ratelimit-Unified-Representative-Claim": {"five_hour"},
		"Retry-After": {"3600"},
	}})
	w.sendMessage("Busy")
	w.WaitForText(".notice", "Trying again")
	w.WaitForText(".failure", "overloaded")
	model.On("Busy")
	w.ClickText(".failure button", "Send again")
	w.waitForTurn(2, "completed")
	w.sendMessage("Limit")
	w.WaitForText(".failure", "It resets at")
	w.SaveScreenshot("panel-limit")
	w.Quit()

	w = Start(t, harness.NewHome(t, ""), vault)
	w.WaitForText(".status-bar", "signed out")
	w.SaveScreenshot("panel-signed-out")
	w.WaitForText(".failure button", "Sign in")
}

func TestWebSourcesAndTheCommandsThatThePanelRuns(t *testing.T) {
	w, model, _ := startWithAgent(t, createSampleVault(t))
	model.On("Look it up", harness.CallTool("WebSearch", "query", "seat prices"))
	model.On("seat prices", demo.NewReply(demo.NewSearchResultsBlock("https://example.com/plans", "https://example.org/seats")))
	w.sendMessage("/model haiku")
	w.WaitForText(".chooser", "Haiku")
	w.sendMessage("Look it up")
	w.ClickText(".ask button", "Allow")
	w.waitForTurn(1, "completed")
	w.WaitForTexts(".sources a", "example.com", "example.org")
	assertSent(t, model, `"model":"claude-haiku`)
	w.SaveScreenshot("panel-sources")

	w.sendMessage("/effort much")
	w.WaitForText(".toast", "auto, low")
	w.PressKeys("ctrl+a")
	w.Type("/rename Prices\n")
	w.WaitForText(".panel-header h2", "Prices")
	w.sendMessage("/clear ")
	w.WaitForText(".panel .empty", "Ask about your notes")
}
