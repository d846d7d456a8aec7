package conversation

import (
	"errors"
	"slices"

	"sidenote/backend/events"
)

// enqueueMessage adds message to the end of the queue. c.mu is held.
func (c *Conversation) enqueueMessage(message Message) {
	c.lastQueueID++
	c.state.Queue = append(c.state.Queue, QueuedMessage{ID: c.lastQueueID, Text: message.Text, message: message})
}

// RemoveQueued removes the queued message id, and returns it.
func (c *Conversation) RemoveQueued(id int) (message Message, err error) {
	c.updateState(func() {
		index := slices.IndexFunc(c.state.Queue, func(queued QueuedMessage) bool { return queued.ID == id })
		if index < 0 {
			err = errors.New("that message has already been sent")
			return
		}
		message = c.state.Queue[index].message
		c.state.Queue = slices.Delete(c.state.Queue, index, index+1)
	})
	return message, err
}

// ResumeQueue starts the first queued message, if a failed turn or a restart has paused the queue.
func (c *Conversation) ResumeQueue() {
	c.advanceQueue(func() bool { return c.turn == nil })
}

// finishTurn emits done and starts the first queued message in one step, so that the conversation never looks idle
// in between. A failure would probably repeat, so an interactive manager pauses the queue instead. Otherwise each
// message needs a Done, and those queued behind a rate limit fail with it, unsent.
func (c *Conversation) finishTurn(t *turn, done events.Done) {
	c.advanceQueue(func() bool {
		t.writer.emitDone(done)
		c.turn = nil
		if done.Error == nil {
			return true
		}
		if done.Error.Code == events.RateLimited && !c.manager.options.Interactive {
			c.failQueue(done.Error)
		}
		return !c.manager.options.Interactive
	})
}

// failQueue logs each queued message as a turn that failed with cause. c.mu is held.
func (c *Conversation) failQueue(cause *events.Error) {
	for _, queued := range c.state.Queue {
		writer := &eventWriter{log: c.log}
		writer.emitEvent(c.newPrompt(queued.message))
		writer.emitDone(events.Done{Reason: events.Failed, Error: cause})
	}
	c.state.Queue = nil
}

// advanceQueue calls prepare once, with c.mu held, and starts the first queued message if it returns true.
// That message's attachments are reloaded beforehand, without the lock.
func (c *Conversation) advanceQueue(prepare func() bool) {
	for prepared := false; !prepared; {
		head := findQueueHead(c.State().Queue)
		message := c.reloadAttachments(head.message)
		c.updateState(func() {
			prepared = findQueueHead(c.state.Queue).ID == head.ID // else the queue changed during the reload
			if !prepared {
				return
			}
			canStart := prepare()
			if canStart && len(c.state.Queue) > 0 && c.ctx.Err() == nil {
				c.state.Queue = slices.Delete(c.state.Queue, 0, 1)
				c.startTurn(message)
			}
		})
	}
}

// findQueueHead returns the first message of queue, or the zero value.
func findQueueHead(queue []QueuedMessage) QueuedMessage {
	if len(queue) == 0 {
		return QueuedMessage{}
	}
	return queue[0]
}

// reloadAttachments returns message with its attachments as they are now: the model is told that they are current.
// One that can no longer be attached is left out, and the turn reports it.
func (c *Conversation) reloadAttachments(message Message) Message {
	stale := message.Context
	message.Context = nil
	for _, item := range stale {
		current, err := c.Attach(c.ctx, item)
		if err != nil {
			message.attachErrors = append(message.attachErrors, err)
			continue
		}
		message.Context = append(message.Context, current)
	}
	return message
}
