package conversation

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"sync"

	"sidenote/backend/events"
	"sidenote/backend/settings"
)

// savedState is what an interactive manager stores of a conversation besides its log.
type savedState struct {
	Setup Setup     `json:"setup"`
	Queue []Message `json:"queue,omitempty"`
}

// stateWriter serialises the writes of one conversation's state file.
type stateWriter struct {
	mu      sync.Mutex
	written savedState
	failed  bool // the latest write failed, which has been reported
	closed  bool // the log's lock, which also covers the state file, has been released
}

func (m *Manager) getStatePath(id string) string {
	return filepath.Join(m.getLogDirectory(), id+".state.json")
}

// loadState returns the state in which to reopen the conversation of log. The non-zero fields of override win.
// Only an interactive manager reads the state file; without one, the setup is that of the latest prompt.
func (m *Manager) loadState(log *events.Log, override Setup) (savedState, error) {
	var state savedState
	var err error
	if m.options.Interactive {
		state, err = settings.LoadState[savedState](m.getStatePath(log.ID()))
	}
	setup := &state.Setup
	if setup.Mode == "" {
		_, last := events.FindLast[events.Prompt](log)
		*setup = Setup{Mode: Mode(last.Mode), Model: last.Model, Effort: last.Effort, System: last.System}
	}
	if setup.Mode.Validate() != nil { // never the default mode, which may allow more than this conversation did
		setup.Mode = ModeAsk
	}
	setup.Mode = cmp.Or(override.Mode, setup.Mode)
	setup.Model = cmp.Or(override.Model, setup.Model)
	setup.Effort = cmp.Or(override.Effort, setup.Effort)
	setup.System = cmp.Or(override.System, setup.System)
	setup.Tools = override.Tools || setup.Tools
	setup.Allow = override.Allow
	setup.NoSandbox = override.NoSandbox
	return state, err
}

// saveState writes the state file if the setup or the queue has changed. c.mu must not be held.
// A failure is reported once, as a notice, and the next call tries again.
func (c *Conversation) saveState() {
	if lineCount, _, _ := c.log.State(); lineCount == 0 || !c.manager.options.Interactive {
		return
	}
	writer := &c.stateWriter
	writer.mu.Lock()
	defer writer.mu.Unlock()
	state := c.State().toSaved()
	if writer.closed || reflect.DeepEqual(state, writer.written) {
		return
	}
	err := settings.SaveState(c.manager.getStatePath(c.ID()), state)
	if err == nil {
		writer.written = state
	} else if !writer.failed {
		text := "This conversation's mode and waiting messages are not being saved: " + err.Error()
		appendNotice(c.log, "log_failed", text)
	}
	writer.failed = err != nil
}

func (s State) toSaved() savedState {
	saved := savedState{Setup: s.Setup}
	for _, queued := range s.Queue {
		saved.Queue = append(saved.Queue, queued.message)
	}
	return saved
}

func (w *stateWriter) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
}

func (m *Manager) removeState(id string) error {
	err := os.Remove(m.getStatePath(id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
