package conversation

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"sidenote/backend/events"
)

// deltaFlushInterval is how long the deltas after a block's first are coalesced: one display frame.
const deltaFlushInterval = 16 * time.Millisecond

// eventWriter appends the events of one turn to a log, and coalesces deltas. It is safe for concurrent use.
type eventWriter struct {
	log *events.Log

	mu          sync.Mutex
	blockID     string                        // of the latest delta
	pendingText strings.Builder               // that block's text that is not yet in the log
	buildDelta  func(text string) events.Body // returns a delta of that block
	lastFlush   time.Time
	flushTimer  *time.Timer
}

// emitEvent appends body. A block's first delta is appended at once, and later ones once per deltaFlushInterval.
func (w *eventWriter) emitEvent(body events.Body) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch delta := body.(type) {
	case events.TextDelta:
		w.bufferDelta(delta.Block, delta.Text, func(text string) events.Body {
			delta.Text = text
			return delta
		})
	case events.ThinkingDelta:
		w.bufferDelta(delta.Block, delta.Text, func(text string) events.Body {
			delta.Text = text
			return delta
		})
	default:
		w.flushDeltas()
		w.appendEvent(body)
	}
}

func (w *eventWriter) bufferDelta(blockID, text string, buildDelta func(string) events.Body) {
	if blockID != w.blockID || w.buildDelta == nil {
		w.flushDeltas()
		w.blockID = blockID
		w.buildDelta = buildDelta
		w.lastFlush = time.Time{}
	}
	w.pendingText.WriteString(text)
	delay := deltaFlushInterval - time.Since(w.lastFlush)
	if delay <= 0 {
		w.flushDeltas()
	} else if w.flushTimer == nil {
		w.flushTimer = time.AfterFunc(delay, func() {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.flushDeltas()
		})
	}
}

func (w *eventWriter) flushDeltas() {
	if w.flushTimer != nil {
		w.flushTimer.Stop()
		w.flushTimer = nil
	}
	if w.pendingText.Len() > 0 {
		w.appendEvent(w.buildDelta(w.pendingText.String()))
		w.pendingText.Reset()
		w.lastFlush = time.Now()
	}
}

// appendEvent keeps the log valid whatever a session emits: an event that is out of order becomes a notice.
func (w *eventWriter) appendEvent(body events.Body) {
	if err := w.log.Append(body); err != nil {
		appendNotice(w.log, "skipped", "An event was left out: "+err.Error())
	}
}

func (w *eventWriter) emitNotice(code, format string, args ...any) {
	w.emitEvent(events.Notice{Code: code, Text: fmt.Sprintf(format, args...)})
}

// closePendingCalls ends the tool calls and approval requests that are still open.
func (w *eventWriter) closePendingCalls() {
	for _, body := range w.log.ListClosingEvents() {
		w.emitEvent(body)
	}
}

// emitDone is the only function that emits a Done event.
func (w *eventWriter) emitDone(done events.Done) {
	if err := w.log.Err(); err != nil {
		w.emitNotice("log_failed", "This conversation is not being saved: %v", err)
	}
	w.emitEvent(done)
}

// appendNotice appends a notice, which is valid anywhere after a first Prompt.
func appendNotice(log *events.Log, code, text string) {
	logError("append notice", log.Append(events.Notice{Code: code, Text: text}))
}
