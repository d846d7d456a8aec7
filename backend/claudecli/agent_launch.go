package claudecli

import (
	"encoding/json"
	"maps"
	"strings"
	"uuid"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// AgentTools lists the CLI's tools that the page can display. The CLI's default list has others, and lacks Glob and
// Grep. It offers PowerShell only on Windows, where there may be no Bash.
var AgentTools = []string{
	"Read", "Glob", "Grep", "Edit", "Write", "Bash", "PowerShell", "WebFetch", "WebSearch", "AskUserQuestion",
	"EnterPlanMode", "ExitPlanMode", "Agent", "Skill", "TaskCreate", "TaskUpdate", "TaskList", "ToolSearch",
}

// bareModeVariable would make the CLI drop the host's hooks, while it still reports that it has applied them.
const bareModeVariable = "CLAUDE_CODE_SIMPLE"

// hookTimeoutSeconds is 20 days: an approval may stay pending, and the CLI's timers overflow at 24 days.
const hookTimeoutSeconds = 20 * 24 * 60 * 60

// vaultServerConfig declares the MCP server that is tunnelled over the CLI's pipes.
var vaultServerConfig = json.RawMessage(`{"type":"sdk","name":"vault"}`)

// agentConfig configures a CLI that works in a vault.
type agentConfig struct {
	vaultRoot       string
	vaultServer     *mcp.Server // served as "vault"
	otherServers    map[string]json.RawMessage
	isTrusted       bool     // the vault's own settings, hooks and skills apply
	denyRules       []string // the vault's own, which apply even if it is not trusted
	privatePatterns []string // see listPrivatePatterns
	systemPrompt    string
	model, effort   string // empty for the CLI's defaults
	resumeSessionID string // the ID of the session to continue
	forkAnchor      string // with resumeSessionID: the anchor at which a new session branches off
	noSandbox       bool   // every command runs unconfined
	shouldPrime     bool   // prepare for the first message while waiting for it
}

// startAgent starts the CLI and returns without waiting for it to be ready.
func (in Installation) startAgent(config agentConfig) (*Session, error) {
	var newSessionID string
	if config.resumeSessionID == "" || config.forkAnchor != "" {
		newSessionID = uuid.NewV4().String()
	}
	in.Env = in.Env.Without(bareModeVariable, projectDirectoryVariable)
	return in.startSession(launchSpec{
		directory:         config.vaultRoot,
		server:            config.vaultServer,
		isResumed:         config.resumeSessionID != "",
		newSessionID:      newSessionID,
		shouldPrime:       config.shouldPrime,
		formatFailure:     failure.formatAgentMessage,
		flags:             config.buildFlags(newSessionID),
		configDirectories: in.listConfigDirectories(config),
		buildSettings:     config.buildSettings,
		usesSandbox:       !config.noSandbox,
		fileFlags: map[string]string{
			"append-system-prompt-file": config.systemPrompt,
			mcpConfigFlag:               string(mustMarshal(config.buildMCPConfig())),
		},
		env: []string{
			// The CLI would run `git status` for its system prompt, and with it the commands in .git/config.
			"CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS=1",
			// They are about programming, or need tools that are not offered, and every request would list them.
			"CLAUDE_CODE_DISABLE_BUNDLED_SKILLS=1",
		},
		hooks: map[string][]hookMatcher{
			// This hook authorizes calls: unlike a permission request, no user setting can skip it.
			preToolUseEvent:      newBlockingHook(beforeToolCallback),
			preSkillCommandEvent: newBlockingHook(beforeInlineCommandCallback),
			"PostToolUse":        newBlockingHook(afterToolCallback),
			"PostToolUseFailure": newBlockingHook(afterFailureCallback),
			// Settings that change while the CLI runs must wait for the user's trust.
			"ConfigChange": newBlockingHook(rejectedCallback),
			// A subagent's worktree would be written into the vault, by git with the vault's configuration.
			"WorktreeCreate": newBlockingHook(rejectedCallback),
		},
	})
}

// newBlockingHook returns a hook that blocks its event unless the callback callbackID succeeds.
func newBlockingHook(callbackID string) []hookMatcher {
	return []hookMatcher{{CallbackIDs: []string{callbackID}, TimeoutSeconds: hookTimeoutSeconds, OnFailure: "block"}}
}

func (config agentConfig) buildFlags(newSessionID string) []string {
	settingSources := "user" // --print shows no trust dialog, and would run a downloaded vault's hooks
	if config.isTrusted {
		settingSources = "user,project,local"
	}
	flags := []string{
		"--permission-prompt-tool=stdio", "--permission-mode=default", "--thinking-display=summarized",
		"--system-prompt-snapshot=off", "--forward-subagent-text",
		"--tools=" + strings.Join(AgentTools, ","), "--setting-sources=" + settingSources,
	}
	addOptionalFlag := func(name, value string) {
		if value != "" {
			flags = append(flags, "--"+name+"="+value)
		}
	}
	addOptionalFlag("session-id", newSessionID)
	addOptionalFlag("resume", config.resumeSessionID)
	addOptionalFlag("resume-session-at", config.forkAnchor)
	addOptionalFlag("model", config.model)
	addOptionalFlag("effort", config.effort)
	if config.forkAnchor != "" {
		flags = append(flags, "--fork-session")
	}
	return flags
}

// buildSettings returns a second guard, for a CLI whose hooks are disabled: an ask rule overrides the user's allow
// rules. One for Read would make the CLI reject every Edit of a note that came through get_note, or that has changed
// since. One for the shell would abort a skill's inline commands before their hook, so only hooks guard the shell.
func (config agentConfig) buildSettings(shellPrefix string) launchSettings {
	askRules := []string{"Edit", "Write", "WebFetch", "WebSearch", "mcp__vault"}
	for name := range config.otherServers {
		askRules = append(askRules, "mcp__"+name)
	}
	plugins := map[string]bool{"cc-plugin-plugin-authoring@builtin": false}
	if !config.isTrusted {
		plugins["cc-plugin-agents-md@builtin"] = false // it has nothing to read there, yet runs before each prompt
	}
	settings := launchSettings{
		EnabledPlugins:        plugins,
		UseAutoModeDuringPlan: false,
		Sandbox:               sandboxSettings{AutoAllowBashIfSandboxed: false},
		Permissions: permissionSettings{
			Ask:   askRules,
			Allow: []string{"Bash", "PowerShell"},
			Deny:  append(formatDenyRules(config.privatePatterns), config.denyRules...),
		},
		ExcludedInstructions: formatInstructionExclusions(config.privatePatterns),
		// It overrides the env of the user's and the vault's settings.
		Env: map[string]string{bareModeVariable: "0"},
		// The default. Any other is in the vault, which nothing may change before the plan is approved.
		PlansDirectory: "",
	}
	if shellPrefix != "" {
		settings.Env[shellPrefixVariable] = shellPrefix
		settings.Sandbox.Enabled = new(false) // the CLI's own sandbox cannot nest with this one
	}
	return settings
}

func (config agentConfig) buildMCPConfig() mcpConfig {
	servers := map[string]json.RawMessage{}
	maps.Copy(servers, config.otherServers)
	servers["vault"] = vaultServerConfig
	return mcpConfig{Servers: servers}
}
