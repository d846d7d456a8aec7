package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sidenote/backend/agent"
	"sidenote/backend/chat"
	"sidenote/backend/claudecli"
	"sidenote/backend/conversation"
	"sidenote/backend/process"
	"sidenote/backend/tools"
	"sidenote/backend/vault"
)

// defaultAgent is the name of Claude Code in Prompt events.
const defaultAgent = "claude"

// providerState holds what the providers of one Workspace share.
type providerState struct {
	claude *claudecli.Provider
}

// Trust describes the vault's own configuration of the CLI, and the user's decision about it.
type Trust = claudecli.Trust

// New returns a workspace for the open vault v. It starts no process. Workspace.Close also closes v.
func New(v *vault.Vault, options Options) *Workspace {
	w := &Workspace{Vault: v, options: options}
	w.Conversations = w.openConversations()
	return w
}

// openConversations registers the providers. A new agent is one more entry in Agents.
func (w *Workspace) openConversations() *conversation.Manager {
	w.claude = claudecli.NewProvider(w.Vault, w.options.Env, w.options.Launched)
	return conversation.New(w.Vault, conversation.Options{
		Agents:       map[string]agent.Provider{defaultAgent: w.claude},
		DefaultAgent: defaultAgent,
		Chat:         chat.NewProvider(w.newChatDependencies()),
		LoadFilter:   w.claude.LoadFilter,
		KeepWarm:     w.options.KeepWarm,
		Interactive:  w.options.Interactive,
		ShowNote:     w.options.ShowNote,
	})
}

// CheckToolName returns an error if no tool is called name, since a grant for it would have no effect.
func CheckToolName(name string) error {
	var vaultTools []string
	for _, tool := range tools.New(nil, tools.Options{Show: func(string, string) {}}).All() {
		vaultTools = append(vaultTools, tool.Name)
	}
	slices.Sort(vaultTools)
	names := slices.Concat(claudecli.AgentTools, vaultTools)
	isKnown := slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
	if isKnown || strings.HasPrefix(name, "mcp__") {
		return nil
	}
	return fmt.Errorf("there is no tool %q; the tools are %s, and mcp__SERVER__TOOL", name, strings.Join(names, ", "))
}

func (w *Workspace) findCLI(ctx context.Context) (claudecli.Installation, error) {
	return w.claude.FindInstall(ctx)
}

func (w *Workspace) loadEnvironment(ctx context.Context) (process.Env, error) {
	return w.claude.LoadEnvironment(ctx)
}

func (w *Workspace) newChatDependencies() chat.Dependencies {
	return chat.Dependencies{
		FindCLI: w.findCLI,
		Getenv: func(name string) string {
			env, _ := w.loadEnvironment(context.Background()) // CheckEnv reports the error before a request
			return env.Get(name)
		},
		CheckEnv: func(ctx context.Context) error {
			_, err := w.loadEnvironment(ctx)
			return err
		},
	}
}

// ChooseCLI stores path as the CLI's path, after checking that it is Claude Code. "" restores the search.
func (w *Workspace) ChooseCLI(ctx context.Context, path string) error {
	if err := w.claude.ChooseCLI(ctx, path); err != nil {
		return err
	}
	w.Conversations.RestartSessions()
	return nil
}

// GetUsage sums the tokens and the nominal cost of the vault's conversations.
func (w *Workspace) GetUsage(ctx context.Context) (chat.UsageReport, error) {
	var aggregator chat.UsageAggregator
	err := w.Conversations.VisitLogs(ctx, func(_ string, _ time.Time, log []byte) { aggregator.AddLog(log) })
	return aggregator.BuildReport(), err
}

// GetTrust returns the vault's configuration and whether the user trusts it.
func (w *Workspace) GetTrust() (Trust, error) { return w.claude.LoadTrust() }

// SetTrust records the user's decision about the configuration that has fingerprint.
func (w *Workspace) SetTrust(fingerprint string, trusted bool) error {
	defer w.Conversations.RestartSessions()
	return w.claude.SetTrust(fingerprint, trusted)
}
