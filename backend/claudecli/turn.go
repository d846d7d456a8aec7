package claudecli

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"time"

	"sidenote/backend/agent"
	"sidenote/backend/agent/watchdog"
	"sidenote/backend/events"
)

const (
	// interruptInterval is how often an interrupt is repeated: one that overtakes its message has no effect.
	interruptInterval = 50 * time.Millisecond
	// interruptTimeout is how long an interrupted CLI may take to send its result line before it is killed.
	interruptTimeout = 2 * time.Second
)

// turn is the state of one Session.RunTurn.
type turn struct {
	session      *Session
	decoder      *decoder
	gate         *toolGate
	subscription *subscription
}

// RunTurn implements agent.Session.
func (s *Session) RunTurn(ctx context.Context, message agent.Message, host agent.Host) (agent.TurnResult, error) {
	if err := s.acquireTurnLock(ctx, host.EmitEvent); err != nil {
		return agent.TurnResult{}, err
	}
	decoder := newDecoder(message.BlockPrefix, cmp.Or(s.info.getCredential(), "none"), host.EmitEvent)
	t := &turn{session: s, decoder: decoder, gate: newToolGate(ctx, s, decoder, host), subscription: s.subscribe()}
	defer t.gate.close()

	s.setPlanning(message.Plan)
	line := newUserLine(buildContent(message))
	line.IsLiteral = !message.Command
	s.sendLine(line)

	resultLine, err := t.readUntilResult(ctx)
	if ctx.Err() != nil && resultLine == nil {
		return t.interruptAgent(), ctx.Err()
	}
	defer s.unsubscribeAndUnlock(t.subscription)
	if err != nil {
		return t.buildPartialResult(), err
	}
	result := t.buildResult(resultLine)
	if resultLine.IsError {
		return result, cmp.Or(ctx.Err(), s.newError(classifyResult(resultLine, decoder)))
	}
	decoder.retractAbandoned()
	return result, nil
}

// setPlanning switches the CLI's permission mode, if it differs.
func (s *Session) setPlanning(isPlanning bool) {
	wasPlanning := s.isPlanning.Swap(isPlanning)
	if wasPlanning == isPlanning {
		return
	}
	mode := "default"
	if isPlanning {
		mode = "plan"
	}
	s.sendRequest(hostRequest{Subtype: "set_permission_mode", Mode: mode})
}

func buildContent(message agent.Message) inputContent {
	if len(message.Parts) == 0 {
		return plainText(message.Text)
	}
	var blocks inputBlocks
	for _, part := range message.Parts {
		data := base64.StdEncoding.EncodeToString(part.Data)
		source := base64Source{Type: "base64", MediaType: part.MediaType, Data: data}
		switch part.MediaType {
		case "":
			blocks = append(blocks, newTextBlock(part.Text))
		case "application/pdf":
			blocks = append(blocks, inputBlock{Type: "document", Source: source})
		default:
			blocks = append(blocks, inputBlock{Type: "image", Source: source})
		}
	}
	return append(blocks, newTextBlock(message.Text))
}

// acquireTurnLock waits until the CLI has started, and has finished the previous message.
func (s *Session) acquireTurnLock(ctx context.Context, emit func(events.Body)) error {
	s.hasTurnRequested.Store(true)
	if !s.turnLock.TryAcquire(1) {
		watchedCtx, stopWatching := watchdog.New(&s.idleLimits).Watch(ctx, emit)
		err := s.turnLock.Acquire(watchedCtx, 1)
		stopWatching()
		if err != nil && errors.Is(context.Cause(watchedCtx), watchdog.ErrIdle) {
			return s.terminateOnTimeout()
		}
		if err != nil {
			return err
		}
	}
	if err := cmp.Or(ctx.Err(), s.startErr); err != nil {
		s.turnLock.Release(1)
		return err
	}
	return nil
}

// terminateOnTimeout ends a CLI whose idle timeout has expired, and returns the turn's error.
func (s *Session) terminateOnTimeout() error {
	s.Terminate()
	return s.newError(failure{code: events.Timeout})
}

// readUntilResult decodes output lines, and returns the result line.
func (t *turn) readUntilResult(ctx context.Context) (*outputLine, error) {
	idleWatchdog := watchdog.New(&t.session.idleLimits)
	for {
		select {
		case line := <-t.subscription.lines:
			if line.Type == "result" {
				return line, nil
			}
			t.gate.handleLine(line)
			t.decoder.decodeLine(line)
			idleWatchdog.Reset()
		case <-idleWatchdog.Due():
			if t.gate.isBusy() {
				idleWatchdog.Reset()
			} else if err := idleWatchdog.Check(t.decoder.emit); err != nil {
				return nil, t.session.terminateOnTimeout()
			}
		case <-t.session.exited:
			return nil, t.session.newError(t.session.classifyExit())
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// buildResult converts the result line, and advances the session's total cost.
func (t *turn) buildResult(line *outputLine) agent.TurnResult {
	costUSD := max(0, line.TotalCostUSD-t.session.totalCostUSD)
	t.session.totalCostUSD = line.TotalCostUSD
	return agent.TurnResult{
		Anchor:        t.decoder.anchor,
		Refused:       line.StopReason == "refusal",
		Incomplete:    t.decoder.hasRefusal || line.StopReason != "end_turn",
		Text:          cmp.Or(t.decoder.joinAnswer(), line.Result),
		Usage:         line.Usage.toEventUsage(),
		CostUSD:       &costUSD,
		ContextTokens: t.decoder.contextTokens,
		ContextWindow: line.ModelUsage[t.decoder.model].ContextWindow,
	}
}

func (t *turn) buildPartialResult() agent.TurnResult {
	return agent.TurnResult{Anchor: t.decoder.anchor, Usage: t.decoder.streamedUsage}
}

// interruptAgent returns when the agent can no longer change a file. Unless a tool was running, that is
// immediate: the remaining output is then drained in the background. turnLock is released after the drain.
func (t *turn) interruptAgent() agent.TurnResult {
	for _, call := range t.decoder.calls {
		call.errorStatus = events.ToolCancelled
	}
	isToolRunning := t.gate.cancelPending()
	t.session.sendRequest(hostRequest{Subtype: "interrupt"})
	t.gate.killCommands()
	if !isToolRunning {
		t.decoder.emit = discardEvent
		result := t.buildPartialResult()
		go t.drainOutput()
		return result
	}
	result := t.drainOutput()
	t.gate.killCommands() // one may have been about to start
	return result
}

// drainOutput decodes the output of an interrupted turn up to its result line, and then releases turnLock.
func (t *turn) drainOutput() agent.TurnResult {
	defer t.session.unsubscribeAndUnlock(t.subscription)
	ticker := time.NewTicker(interruptInterval)
	defer ticker.Stop()
	killTimer := time.AfterFunc(interruptTimeout, func() { t.session.tree.Stop(0) })
	defer killTimer.Stop()
	for {
		select {
		case line := <-t.subscription.lines:
			if line.Type == "result" {
				return t.buildResult(line)
			}
			t.session.rejectIfRequest(line)
			t.decoder.decodeLine(line)
		case <-ticker.C:
			t.session.sendRequest(hostRequest{Subtype: "interrupt"})
		case <-t.session.exited:
			return t.buildPartialResult()
		}
	}
}

func discardEvent(events.Body) {}
