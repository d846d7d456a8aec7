// Package conversation runs the conversations of one vault: their turns, queues, sessions and stored logs.
// It reaches every agent through package agent. The window and the commands share it.
//
// The lock order is Conversation.reconcileMu, sessionRunner.turnLock, stateWriter.mu, Conversation.mu, the turn's
// approver, eventWriter.mu. Manager.mu guards only the manager's maps, and is never held across I/O or another lock.
package conversation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"sidenote/backend/access"
	"sidenote/backend/agent"
	"sidenote/backend/errcode"
	"sidenote/backend/events"
	"sidenote/backend/notify"
	"sidenote/backend/settings"
	"sidenote/backend/vault"
)

// CodeNotOpen is the code of an error about a conversation that is not open.
const CodeNotOpen errcode.Code = "conversation_not_open"

var errClosed = errcode.Errorf(CodeNotOpen, "the conversation is closed")

// Options configure a Manager.
type Options struct {
	Agents       map[string]agent.Provider // by the name that Prompt.Agent records
	DefaultAgent string                    // for a new conversation, and for a log that names no agent
	Chat         agent.Provider            // answers conversations of the kind chat, and rewords selections

	// LoadFilter returns the current permission rules. If it is nil, there are none.
	LoadFilter func(context.Context) (*access.Filter, error)

	KeepWarm bool // several turns are likely, so a session starts ahead of each
	// Interactive means that a user operates the window. Each conversation's setup and queue are then stored,
	// and a failed turn pauses the queue.
	Interactive bool
	ShowNote    func(path, heading string) // opens a note in the window; nil without one
}

// Manager owns the open conversations of a vault. It is safe for concurrent use.
type Manager struct {
	vault   *vault.Vault
	options Options
	changes notify.Notifier

	cancelRewording atomic.Pointer[context.CancelFunc]

	mu      sync.Mutex
	open    map[string]*Conversation
	loading map[string]chan struct{} // by ID; closed when that conversation's load and recovery have ended
	closed  bool
}

// New returns a manager with no open conversation.
func New(v *vault.Vault, options Options) *Manager {
	if options.KeepWarm {
		v.StartHistory()
	}
	if options.LoadFilter == nil {
		options.LoadFilter = func(context.Context) (*access.Filter, error) { return nil, nil }
	}
	return &Manager{vault: v, options: options, open: map[string]*Conversation{}, loading: map[string]chan struct{}{}}
}

// findProvider returns the provider for kind and agentName, and the name that prompts record for it.
func (m *Manager) findProvider(kind events.Kind, agentName string) (agent.Provider, string, error) {
	if kind == events.KindChat && m.options.Chat != nil {
		return m.options.Chat, "", nil
	}
	if kind != events.KindAgent {
		return nil, "", fmt.Errorf("unknown kind of conversation %q", kind)
	}
	agentName = cmp.Or(agentName, m.options.DefaultAgent)
	provider := m.options.Agents[agentName]
	if provider == nil {
		names := slices.Sorted(maps.Keys(m.options.Agents))
		return nil, "", fmt.Errorf("unknown agent %q; the agents are %s", agentName, strings.Join(names, ", "))
	}
	return provider, agentName, nil
}

// Create opens a new conversation. It is stored once it has a first message.
// An empty mode or model in setup comes from the settings.
func (m *Manager) Create(kind events.Kind, setup Setup) (*Conversation, error) {
	preferences, err := settings.Load()
	if err != nil {
		return nil, err
	}
	setup.Mode = cmp.Or(setup.Mode, Mode(preferences.Mode))
	if kind == events.KindChat {
		setup.Model = cmp.Or(setup.Model, preferences.ChatModel)
	} else if setup.Agent == "" || setup.Agent == m.options.DefaultAgent {
		setup.Model = cmp.Or(setup.Model, preferences.Model)
	}
	return m.addConversation(m.createLog(), kind, savedState{Setup: setup})
}

// Open opens a stored conversation to continue it, or returns it if it is open. It ends a turn that a crash left
// open, which delays only calls for the same id. Empty fields of setup come from the conversation, not the settings.
func (m *Manager) Open(id string, setup Setup) (*Conversation, error) {
	for {
		c, release := m.getOrReserve(id)
		if c == nil {
			defer release()
			return m.loadConversation(id, setup)
		}
		if c.setHidden(false) {
			return c, nil
		}
		<-c.closed // it holds the log's lock until then
	}
}

// getOrReserve waits for any load of id, and returns the open conversation. If there is none, it reserves id
// until release is called.
func (m *Manager) getOrReserve(id string) (c *Conversation, release func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for m.loading[id] != nil {
		loaded := m.loading[id]
		m.mu.Unlock()
		<-loaded
		m.mu.Lock()
	}
	if c := m.open[id]; c != nil {
		return c, nil
	}
	loaded := make(chan struct{})
	m.loading[id] = loaded
	return nil, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.loading, id)
		close(loaded)
	}
}

func (m *Manager) loadConversation(id string, setup Setup) (*Conversation, error) {
	log, err := m.openLog(id, events.Open)
	if err != nil {
		return nil, err
	}
	_, lastPrompt := events.FindLast[events.Prompt](log)
	state, err := m.loadState(log, setup)
	if err != nil { // a damaged state file must not make the conversation unreadable
		state.Setup.Mode = ModeAsk
		appendNotice(log, "damaged_log",
			"This conversation's mode and waiting messages could not be restored: "+err.Error())
	}
	state.Setup.Agent = lastPrompt.Agent
	return m.addConversation(log, cmp.Or(lastPrompt.Kind, events.KindAgent), state)
}

// addConversation opens the conversation of log, and takes ownership of log even if it fails.
func (m *Manager) addConversation(log *events.Log, kind events.Kind, state savedState) (*Conversation, error) {
	c, err := newConversation(m, log, kind, state)
	if err != nil {
		return nil, errors.Join(err, log.Close())
	}
	m.mu.Lock()
	m.open[c.ID()] = c
	isClosed := m.closed
	m.mu.Unlock()
	if isClosed {
		c.Close()
		return nil, errClosed
	}
	m.changes.Notify()
	c.prewarmSession()
	return c, nil
}

func (m *Manager) removeConversation(c *Conversation) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.open[c.ID()] == c {
		delete(m.open, c.ID())
	}
	m.changes.Notify()
}

// Get returns the open conversation id.
func (m *Manager) Get(id string) (*Conversation, error) {
	c, release := m.getOrReserve(id)
	if c == nil {
		release()
		return nil, errcode.Errorf(CodeNotOpen, "the conversation %q is not open", id)
	}
	return c, nil
}

func (m *Manager) listOpen() []*Conversation {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.SortedFunc(maps.Values(m.open), func(a, b *Conversation) int { return cmp.Compare(a.ID(), b.ID()) })
}

// SetShown records which conversations the window shows. Each other one is closed, which ends its session and lets
// a command continue it: at once if it is idle, and otherwise hiddenCloseDelay after its last turn.
func (m *Manager) SetShown(ids ...string) {
	for _, c := range m.listOpen() {
		c.setHidden(!slices.Contains(ids, c.ID()))
		c.closeIfHiddenAndIdle()
	}
}

// States is the state of every open conversation.
type States struct {
	Revision      int     `json:"revision"`
	Conversations []State `json:"conversations"`
}

// WaitForStates waits until any conversation's state differs from that at revision. The first call passes -1.
func (m *Manager) WaitForStates(ctx context.Context, revision int) (States, error) {
	var states States
	err := m.changes.WaitUntil(ctx, func(current int) bool {
		states.Revision = current
		return current != revision
	})
	for _, c := range m.listOpen() {
		states.Conversations = append(states.Conversations, c.State())
	}
	return states, err
}

// Close stops every turn, ends every session, and waits for that. No conversation can be opened afterwards.
func (m *Manager) Close() {
	m.mu.Lock()
	m.closed = true
	loads := slices.Collect(maps.Values(m.loading))
	m.mu.Unlock()
	var group sync.WaitGroup
	for _, c := range m.listOpen() {
		group.Go(c.Close)
	}
	group.Wait()
	for _, loaded := range loads {
		<-loaded
	}
}

// logError logs a failure that the caller cannot act on. It logs only the code, since err may quote a prompt.
func logError(operation string, err error) {
	if err != nil {
		slog.Warn(operation, "code", errcode.Get(err))
	}
}
