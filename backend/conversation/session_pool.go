package conversation

import (
	"slices"
	"time"
)

// An idle CLI holds about 180 MB, so the number and the lifetime of idle sessions are limited.
const (
	maxIdleSessions = 3
	idleTimeout     = 10 * time.Minute
)

// Prewarm signals that a message is likely, so that a session that was stopped for idleness starts now.
func (c *Conversation) Prewarm() { c.prewarmSession() }

func (c *Conversation) prewarmSession() {
	if !c.manager.options.KeepWarm {
		return
	}
	c.idleTimer.Reset(idleTimeout)
	c.setLastUsed(time.Now())
	c.startWorker(c.manager.evictIdleSessions)
}

func (c *Conversation) markIdle() { c.setLastUsed(time.Time{}) }

// setLastUsed records when a session was requested, or with the zero time that none should run, and reconciles it.
func (c *Conversation) setLastUsed(lastUsed time.Time) {
	c.mu.Lock()
	c.lastUsed = lastUsed
	c.mu.Unlock()
	c.startWorker(c.reconcileSession)
}

func (c *Conversation) getActivity() (lastUsed time.Time, isRunning bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lastUsed, c.turn != nil
}

// reconcileSession starts or stops the session, according to the latest c.lastUsed.
func (c *Conversation) reconcileSession() {
	c.reconcileMu.Lock()
	defer c.reconcileMu.Unlock()
	lastUsed, isRunning := c.getActivity()
	switch {
	case isRunning: // the end of the turn calls prewarmSession
	case lastUsed.IsZero():
		c.runner.stopSession()
	default:
		c.runner.prepareSession(c.ctx)
	}
}

// evictIdleSessions stops all but the maxIdleSessions most recently used idle sessions.
func (m *Manager) evictIdleSessions() {
	var idle []*Conversation
	lastUsedTimes := map[*Conversation]time.Time{}
	for _, c := range m.listOpen() {
		lastUsed, isRunning := c.getActivity()
		if !isRunning && !lastUsed.IsZero() {
			idle = append(idle, c)
			lastUsedTimes[c] = lastUsed
		}
	}
	slices.SortFunc(idle, func(a, b *Conversation) int { return lastUsedTimes[b].Compare(lastUsedTimes[a]) })
	for _, c := range idle[min(len(idle), maxIdleSessions):] {
		c.markIdle()
	}
}

// RestartSessions replaces each conversation's session once it is idle: after a sign-in, or a change of settings.
func (m *Manager) RestartSessions() {
	for _, c := range m.listOpen() {
		c.startWorker(func() {
			c.runner.stopSession()
			c.reconcileSession()
		})
	}
}
