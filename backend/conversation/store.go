package conversation

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"sidenote/backend/agent"
	"sidenote/backend/errcode"
	"sidenote/backend/events"
	"sidenote/backend/vault"
)

var logBufferPool = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (m *Manager) getLogDirectory() string { return filepath.Join(m.vault.DataDir(), "conversations") }

func newNotFoundError(id string) error {
	return errcode.Errorf(errcode.NotFound,
		"this vault has no conversation %q; `sidenote conversations` lists them", id)
}

func (m *Manager) createLog() *events.Log {
	id := time.Now().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
	return events.Create(filepath.Join(m.getLogDirectory(), id+events.Ext))
}

// openLog calls open with the path of the log of the conversation id.
func (m *Manager) openLog(id string, open func(path string) (*events.Log, error)) (*events.Log, error) {
	if id == "" || strings.ContainsAny(id, `/\.:`) {
		return nil, newNotFoundError(id)
	}
	log, err := open(filepath.Join(m.getLogDirectory(), id+events.Ext))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, newNotFoundError(id)
	}
	return log, err
}

// VisitLogs passes the bytes of every stored log to visit, concurrently. They are valid until visit returns.
func (m *Manager) VisitLogs(ctx context.Context, visit func(id string, modified time.Time, log []byte)) error {
	entries, err := os.ReadDir(m.getLogDirectory())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	visitLog := func(id string) error {
		file, err := os.Open(filepath.Join(m.getLogDirectory(), id+events.Ext))
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		buffer := logBufferPool.Get().(*bytes.Buffer)
		defer logBufferPool.Put(buffer)
		buffer.Reset()
		_, err = buffer.ReadFrom(file)
		visit(id, info.ModTime(), buffer.Bytes())
		return err
	}
	var group errgroup.Group
	for batch := range slices.Chunk(entries, len(entries)/runtime.GOMAXPROCS(0)+1) {
		group.Go(func() error {
			for _, entry := range batch {
				if id, isLog := strings.CutSuffix(entry.Name(), events.Ext); isLog && ctx.Err() == nil {
					if err := visitLog(id); err != nil && !errors.Is(err, fs.ErrNotExist) {
						return err
					}
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// List returns the conversations that contain every word of query, most recently updated first.
func (m *Manager) List(ctx context.Context, query string) ([]events.Summary, error) {
	words := strings.Fields(strings.ToLower(query))
	var summariesMu sync.Mutex
	var summaries []events.Summary
	err := m.VisitLogs(ctx, func(id string, modified time.Time, log []byte) {
		if summary, matches := events.Summarise(log, words); matches {
			summary.ID = id
			summary.Updated = cmp.Or(summary.Updated, modified)
			summariesMu.Lock()
			defer summariesMu.Unlock()
			summaries = append(summaries, summary)
		}
	})
	slices.SortFunc(summaries, func(a, b events.Summary) int { return b.Updated.Compare(a.Updated) })
	return summaries, err
}

// ReadEvents returns every event of the conversation id, even if another process has it open.
func (m *Manager) ReadEvents(id string) ([]events.Event, error) {
	log, err := m.openLog(id, events.OpenReadOnly)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	return log.Read(0, math.MaxInt)
}

// Rename sets the title of the conversation id.
func (m *Manager) Rename(id, title string) error {
	title = events.FormatHeadline(title)
	if title == "" {
		return errors.New("the title is empty")
	}
	if c, err := m.Get(id); err == nil {
		c.updateState(func() {
			c.state.Title = title
			err = c.log.Append(events.Renamed{Title: title})
		})
		return errors.Join(err, c.log.Err())
	}
	log, err := m.openLog(id, events.Open)
	if err != nil {
		return err
	}
	return errors.Join(log.Append(events.Renamed{Title: title}), log.Err(), log.Close())
}

// Delete stops a conversation and removes its log. The vault and its history stay as they are.
func (m *Manager) Delete(id string) error {
	if c, err := m.Get(id); err == nil {
		c.Close()
	}
	_, err := m.openLog(id, func(path string) (*events.Log, error) { return nil, events.Remove(path) })
	if err != nil {
		return err
	}
	return m.removeState(id)
}

// Export saves a conversation's prompts and answers as a new note, and returns its path.
func (m *Manager) Export(ctx context.Context, id string) (string, error) {
	history, err := m.ReadEvents(id)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	var title string
	for _, exchange := range events.GroupExchanges(history) {
		if title == "" {
			title = events.FormatHeadline(exchange.Prompt.Text)
		}
		fmt.Fprintf(&text, "\n## You\n\n%s\n\n## %s\n\n%s\n",
			exchange.Prompt.Text, m.getAgentDisplayName(exchange.Prompt), exchange.Answer)
	}
	for _, event := range history {
		if renamed, ok := event.Body.(events.Renamed); ok {
			title = renamed.Title
		}
	}
	return m.SaveAsNote(ctx, title, "# "+title+"\n"+text.String())
}

// getAgentDisplayName names the provider that answered prompt, which may no longer be registered.
func (m *Manager) getAgentDisplayName(prompt events.Prompt) string {
	provider, _, err := m.findProvider(prompt.Kind, prompt.Agent)
	if err != nil {
		return cmp.Or(prompt.Agent, "Agent")
	}
	return provider.Capabilities().DisplayName
}

// SaveAsNote writes text to a new note in the vault's root, under an unused name derived from title.
func (m *Manager) SaveAsNote(ctx context.Context, title, text string) (string, error) {
	words := strings.FieldsFunc(title, func(r rune) bool {
		return r <= ' ' || strings.ContainsRune(`\/:*?"<>|#^[].…`, r)
	})
	name, _ := events.TruncateText(strings.Join(words, " "), 120)
	name = strings.TrimSpace(name)
	if name == "" {
		name = "Conversation"
	}
	created, err := m.vault.ApplyOperation(ctx, vault.CreateNumbered(name, text))
	return created.Path, err
}

// Fork opens a new conversation that has the first turnCount turns of c, and a title of its own. If text is not
// empty, it is sent in place of the next turn's prompt, with that prompt's attachments.
func (c *Conversation) Fork(turnCount int, text string) (*Conversation, error) {
	history, err := c.log.Read(0, math.MaxInt)
	if err != nil {
		return nil, err
	}
	state := c.State()
	if turnCount == 0 {
		state.Title = events.FormatHeadline(text)
	}
	title := c.manager.chooseForkTitle(c.ctx, state.Title)
	log := c.manager.createLog()
	nextMessage := Message{Text: text}
	for _, event := range history {
		if prompt, isPrompt := event.Body.(events.Prompt); isPrompt && event.Turn > turnCount {
			nextMessage = c.rebuildMessage(prompt, text)
			break
		}
		switch body := event.Body.(type) {
		case nil, events.Allowed: // grants are not inherited
		case events.Changes:
			if body.Origin == "" {
				body.Origin = c.ID()
			}
			logError("copy event to fork", log.AppendAt(event.Time, body))
		default:
			logError("copy event to fork", log.AppendAt(event.Time, body)) // fails after a damaged line
		}
	}
	if lineCount, _, _ := log.State(); lineCount > 0 {
		err := errors.Join(log.Append(events.Forked{From: c.ID()}), log.Append(events.Renamed{Title: title}), log.Err())
		if err != nil {
			return nil, errors.Join(err, log.Close())
		}
	}
	state.Setup.Agent = c.agentName
	fork, err := c.manager.addConversation(log, state.Kind, savedState{Setup: state.Setup})
	if err != nil {
		return nil, err
	}
	if text == "" {
		fork.saveState()
		return fork, nil
	}
	if err := fork.submitMessage(fork.reloadAttachments(nextMessage)); err != nil || fork.State().Title == title {
		return fork, err
	}
	return fork, c.manager.Rename(fork.ID(), title) // its log had no Prompt for a Renamed to follow
}

// rebuildMessage returns the message that repeats prompt with text, which the user may have edited.
func (c *Conversation) rebuildMessage(prompt events.Prompt, text string) Message {
	message := Message{Text: text, Context: prompt.Context}
	name := parseCommandName(text)
	recordsCommand := prompt.Mode != "" // older logs have neither field
	if recordsCommand && name == parseCommandName(prompt.Text) {
		message.Command = prompt.Command
	} else if cli := c.State().CLI; cli != nil {
		message.Command = slices.ContainsFunc(cli.Commands,
			func(command agent.Command) bool { return command.Name == name })
	}
	return message
}

// parseCommandName returns "compact" for "/compact now", and "" unless text starts with a slash.
func parseCommandName(text string) string {
	if !strings.HasPrefix(text, "/") {
		return ""
	}
	return strings.Fields(text)[0][1:]
}

// ResendLastMessage repeats the latest message, with its attachments as they are now. It does nothing during a turn.
func (c *Conversation) ResendLastMessage() error {
	header, prompt := events.FindLast[events.Prompt](c.log)
	if header.Seq == 0 {
		return errors.New("nothing has been sent yet")
	}
	message := c.reloadAttachments(c.rebuildMessage(prompt, prompt.Text))
	c.updateState(func() {
		if c.turn == nil && c.ctx.Err() == nil {
			c.startTurn(message)
		}
	})
	return nil
}
