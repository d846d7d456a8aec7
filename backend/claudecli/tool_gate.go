package claudecli

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"sidenote/backend/agent"
	"sidenote/backend/errcode"
	"sidenote/backend/events"
)

// The callback IDs of the host's hooks.
const (
	beforeToolCallback          = "before"
	afterToolCallback           = "after"
	afterFailureCallback        = "failed"
	beforeInlineCommandCallback = "inline"
	rejectedCallback            = "refused" // its requests name no tool call, so they fail, which blocks the event
)

// The hook events whose result can deny a call.
const (
	preToolUseEvent      = "PreToolUse"
	preSkillCommandEvent = "PreSkillShellCommand"
)

var crlfConverter = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")

// toolGate blocks each tool call of one turn until the host has authorized it, and reports its end to the host.
type toolGate struct {
	ctx     context.Context
	cancel  context.CancelFunc
	session *Session
	host    agent.Host
	workers sync.WaitGroup

	// These two are used only on the goroutine of RunTurn.
	decoder        *decoder
	inlineCommands map[string]string // the result of getSkillCallID, by call ID

	mu              sync.Mutex
	pendingRequests map[string]context.CancelFunc // the CLI's unanswered control requests, by request ID
	runningCalls    map[string]bool               // allowed and not yet finished, by call ID
	denialReasons   map[string]string             // by call ID
	baselinePIDs    []int                         // the processes that predate this turn's first shell command
}

func newToolGate(ctx context.Context, session *Session, decoder *decoder, host agent.Host) *toolGate {
	ctx, cancel := context.WithCancel(ctx)
	return &toolGate{
		ctx: ctx, cancel: cancel, session: session, decoder: decoder, host: host,
		inlineCommands:  map[string]string{},
		pendingRequests: map[string]context.CancelFunc{},
		runningCalls:    map[string]bool{},
		denialReasons:   map[string]string{},
	}
}

func (g *toolGate) withLock(f func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	f()
}

// handleLine must receive each output line of the turn before the decoder does.
func (g *toolGate) handleLine(line *outputLine) {
	g.finishInlineCommands(line)
	switch line.Type {
	case "control_request":
		g.handleRequest(line.RequestID, line.Request)
	case "control_cancel_request":
		g.withLock(func() {
			if cancel := g.pendingRequests[line.RequestID]; cancel != nil {
				cancel()
			}
		})
	case "user":
		for _, content := range line.Message.Content {
			callID := content.ToolUseID
			g.finishCall(callID, content.IsError) // a call that the CLI itself rejected has no hook
			if reason := g.getDenialReason(callID); reason != "" && g.decoder.calls[callID] != nil {
				g.decoder.finishCall(callID, events.ToolDenied, reason)
			}
		}
	}
}

func (g *toolGate) getDenialReason(callID string) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.denialReasons[callID]
}

// handleRequest emits the events of a hook callback or a permission request, and answers it on a new goroutine.
func (g *toolGate) handleRequest(requestID string, request cliRequest) {
	callID := request.ToolUseID
	input := hookInput{ToolName: request.ToolName, ToolInput: request.Input, AgentID: request.AgentID}
	if request.Subtype == "hook_callback" {
		input = hookInput{}
		_ = json.Unmarshal(request.Input, &input) // without a tool name it is rejected below
	}
	if callID == "" || input.ToolName == "" || g.session.spec.hooks == nil {
		g.session.sendError(requestID, "Sidenote does not take this request")
		return
	}
	parentCallID := g.decoder.agentCallIDs[input.AgentID]
	if request.CallbackID == beforeInlineCommandCallback {
		parentCallID = g.getSkillCallID(callID)
		g.inlineCommands[callID] = parentCallID
	}
	g.decoder.setCallInput(callID, input.ToolName, parentCallID, input.ToolInput)
	if input.ToolName == "ExitPlanMode" && parseToolInput(input.ToolInput).Plan == "" {
		input.ToolInput = g.decoder.calls[callID].input // the model wrote no plan file
	}
	isPlanning := g.session.isPlanning.Load()

	ctx, cancel := context.WithCancel(g.ctx)
	g.withLock(func() { g.pendingRequests[requestID] = cancel })
	g.workers.Go(func() {
		defer cancel()
		call := g.buildCall(callID, input, isPlanning)
		call.IsInline = request.CallbackID == beforeInlineCommandCallback
		if call.Kind == agent.KindExecute && !isAfterCallback(request.CallbackID) {
			call.SupportDirectories = g.getSupportFiles(input).listDirectories()
			g.session.describeSandbox(ctx, &call)
		}
		result := g.answerRequest(ctx, request.CallbackID, call)
		g.withLock(func() { delete(g.pendingRequests, requestID) })
		g.session.sendResult(requestID, result)
	})
}

func (g *toolGate) buildCall(callID string, input hookInput, isPlanning bool) agent.ToolCall {
	call := parseToolCall(input.ToolName, input.ToolInput)
	call.ID = callID
	call.Directory = input.WorkingDirectory
	call.Planning = isPlanning
	call.IsSupportFile = g.getSupportFiles(input).containsPath
	if call.Kind == agent.KindExecute {
		call.ProcessTree = g.session.tree
	}
	return call
}

func (g *toolGate) getSupportFiles(input hookInput) supportFiles {
	return newSupportFiles(g.session.spec.configDirectories, input.TranscriptPath)
}

func isAfterCallback(callbackID string) bool {
	return callbackID == afterToolCallback || callbackID == afterFailureCallback
}

// answerRequest returns the result of a hook callback, or of a permission request if callbackID is empty.
func (g *toolGate) answerRequest(ctx context.Context, callbackID string, call agent.ToolCall) hostResult {
	g.session.recordInstructionDirectories(call)
	if err := g.session.syncPrivatePatterns(ctx); err != nil && ctx.Err() == nil {
		slog.Warn("update the CLI's private paths", "code", errcode.Get(err)) // the host checks each call itself
	}
	switch {
	case callbackID == "":
		return g.answerPermissionRequest(ctx, call)
	case isAfterCallback(callbackID):
		g.finishCall(call.ID, callbackID == afterFailureCallback)
		return hookResult{}
	case callbackID == beforeToolCallback && (call.Kind == agent.KindQuestion || call.Kind == agent.KindPlan):
		return hookResult{} // only the permission request that follows can carry the user's answer
	}
	eventName := preToolUseEvent
	if callbackID == beforeInlineCommandCallback {
		eventName = preSkillCommandEvent
	}
	decision := g.authorizeCall(ctx, call)
	switch {
	case !decision.Allow:
		return hookResult{Output: hookOutput{EventName: eventName, Decision: "deny", Reason: decision.Reason}}
	case decision.CRLF && callbackID == beforeToolCallback:
		content := crlfConverter.Replace(parseToolInput(call.Input).Content)
		updatedInput := setInputField(call.Input, "content", mustMarshal(content))
		return hookResult{Output: hookOutput{EventName: eventName, UpdatedInput: updatedInput}}
	default:
		return hookResult{}
	}
}

func (g *toolGate) answerPermissionRequest(ctx context.Context, call agent.ToolCall) permissionResult {
	decision := g.authorizeCall(ctx, call)
	if !decision.Allow {
		return permissionResult{Behavior: "deny", Message: &decision.Reason}
	}
	result := permissionResult{Behavior: "allow"}
	if call.Kind == agent.KindQuestion {
		result.UpdatedInput = setInputField(call.Input, "answers", mustMarshal(decision.Answers))
	}
	if call.Kind == agent.KindPlan {
		g.session.isPlanning.Store(false)
		result.UpdatedPermissions = []permissionUpdate{{Type: "setMode", Mode: "default", Destination: "session"}}
	}
	return result
}

// authorizeCall asks the host once for each call, although a permission request may follow the call's hook.
func (g *toolGate) authorizeCall(ctx context.Context, call agent.ToolCall) agent.Decision {
	var isAuthorized bool
	g.withLock(func() { isAuthorized = g.runningCalls[call.ID] })
	if isAuthorized || call.Planning && g.isOwnPlanFile(ctx, getOperandPath(call)) {
		return agent.Decision{Allow: true}
	}
	decision := g.requestDecision(ctx, call)

	g.mu.Lock()
	defer g.mu.Unlock()
	if !decision.Allow {
		g.denialReasons[call.ID] = decision.Reason
		return decision
	}
	g.runningCalls[call.ID] = true
	if ctx.Err() != nil {
		return agent.Decision{Reason: "The user stopped this turn."}
	}
	if call.Kind == agent.KindExecute && g.baselinePIDs == nil {
		g.baselinePIDs = g.session.tree.Members()
	}
	return decision
}

// requestDecision returns the host's decision, or a denial if the CLI could not enforce that.
func (g *toolGate) requestDecision(ctx context.Context, call agent.ToolCall) agent.Decision {
	if call.Kind == agent.KindDelegate && parseToolInput(call.Input).Isolation != "" {
		return agent.Decision{Reason: "A subagent works in the vault itself here; leave out isolation."}
	}
	decision := g.host.AuthorizeToolCall(ctx, call)
	var err error
	if decision.Allow && call.Kind == agent.KindSearch {
		err = g.session.beginSearch(ctx, call.ID, decision.Exclusions)
	} else if decision.Allow && call.Kind == agent.KindExecute {
		err = g.session.beginCommand(call, decision.Sandbox)
	}
	if err != nil {
		g.notifyFinished(call.ID, true)
		return agent.Decision{Reason: err.Error()}
	}
	return decision
}

// isOwnPlanFile reports whether path is the file in which the model drafts this session's plan.
// The same directory holds the plans of other projects.
func (g *toolGate) isOwnPlanFile(ctx context.Context, path string) bool {
	plansDirectory := filepath.Join(g.session.install.getConfigDirectory(), "plans")
	if filepath.Ext(path) != ".md" || filepath.Dir(path) != plansDirectory {
		return false
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return true
	}
	var plan planResult
	err := g.session.roundTrip(ctx, hostRequest{Subtype: "get_plan"}, &plan)
	return err == nil && plan.Path == filepath.Clean(path) // after an error, the host decides
}

// finishCall reports the end of callID to the host, if the call is running.
func (g *toolGate) finishCall(callID string, failed bool) {
	g.mu.Lock()
	isRunning := g.runningCalls[callID]
	delete(g.runningCalls, callID)
	g.mu.Unlock()
	if isRunning {
		g.session.endSearch(callID)
		g.session.wrapper.endCommand(callID)
		g.notifyFinished(callID, failed)
	}
}

func (g *toolGate) notifyFinished(callID string, failed bool) {
	_ = g.host.FinishToolCall(g.ctx, callID, failed) // the host has reported the error to the user
}

// isBusy reports whether the CLI is waiting for the user or a tool, and not for the API.
func (g *toolGate) isBusy() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.pendingRequests)+len(g.runningCalls) > 0
}

// cancelPending denies every pending request, and reports whether a tool may be running.
func (g *toolGate) cancelPending() (isToolRunning bool) {
	g.cancel()
	g.workers.Wait()
	return g.isBusy()
}

// killCommands kills every process that this turn's shell commands started, including detached ones.
func (g *toolGate) killCommands() {
	if g.baselinePIDs != nil {
		g.session.tree.KillAllExcept(g.baselinePIDs)
	}
}

// close denies every pending request, and reports each running call as failed.
func (g *toolGate) close() {
	g.cancelPending()
	for callID := range g.runningCalls {
		g.finishCall(callID, true)
	}
}
