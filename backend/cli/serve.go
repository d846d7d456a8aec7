package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"sidenote/backend/conversation"
	"sidenote/backend/events"
	"sidenote/backend/permission"
)

type serveCommand struct {
	agentFlags `embed:""`
}

func (*serveCommand) Help() string {
	return `Reads one JSON object a line, and prints the conversation's events:

	{"type":"Send","text":"…"}
	{"type":"Answer","id":"…","choice":"allow"}
	{"type":"Cancel"}

When standard input closes, it finishes what was sent, denies what that asks, and exits.`
}

// maxLineSize fits the largest image, or the largest prompt with every character escaped.
const maxLineSize = 32 << 20

func (cmd *serveCommand) Run(ctx context.Context, inv *invocation) error {
	config := cmd.newConfig()
	config.options.KeepWarm = true
	return inv.withConversation(config, func(conv *conversation.Conversation) error {
		server := &stdioServer{
			invocation:   inv,
			conversation: conv,
			pendingAsks:  map[string]events.Ask{},
			drained:      make(chan struct{}, 1),
		}
		return server.Run(ctx)
	})
}

// stdioServer connects a conversation to stdin and stdout.
type stdioServer struct {
	*invocation
	conversation *conversation.Conversation
	drained      chan struct{} // receives once input is closed and no turn is pending

	mu               sync.Mutex
	pendingAsks      map[string]events.Ask // by ID
	inputClosed      bool                  // by EOF or a signal
	pendingTurnCount int                   // messages whose Done is not yet printed
}

func (s *stdioServer) Run(ctx context.Context) error {
	position, _, _ := s.conversation.Log().State()
	outputErr := make(chan error, 1)
	go func() { outputErr <- s.printEvents(ctx, position) }()
	go func() {
		s.readRequests(ctx)
		s.updateState(ctx, func() { s.inputClosed = true })
	}()
	cancelled := ctx.Done()
	for {
		select {
		case <-cancelled:
			cancelled = nil
			s.updateState(ctx, func() {
				s.inputClosed = true
				s.pendingTurnCount -= len(s.conversation.Stop())
			})
		case <-s.drained:
			return ctx.Err()
		case err := <-outputErr:
			return err
		}
	}
}

// updateState calls update under mu. Once input is closed, it also denies the pending requests, and signals drained
// after the last turn.
func (s *stdioServer) updateState(ctx context.Context, update func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	update()
	if !s.inputClosed {
		return
	}
	for _, ask := range s.pendingAsks {
		_ = s.conversation.Answer(permission.Unattended{}.Approve(ctx, ask)) // fails only if already answered
	}
	if s.pendingTurnCount == 0 && len(s.drained) == 0 {
		s.drained <- struct{}{}
	}
}

func (s *stdioServer) printEvents(ctx context.Context, position int) error {
	for event, err := range tailLog(s.conversation.Log(), position) {
		if err == nil {
			err = s.printJSON(event)
		}
		if err != nil {
			return err
		}
		switch body := event.Body.(type) {
		case events.Ask:
			s.updateState(ctx, func() { s.pendingAsks[body.ID] = body })
		case events.Answer:
			s.updateState(ctx, func() { delete(s.pendingAsks, body.ID) })
		case events.Done:
			s.updateState(ctx, func() { s.pendingTurnCount-- })
		}
	}
	return nil
}

// readRequests handles each line of stdin until EOF. It reports an invalid line on stderr and continues.
func (s *stdioServer) readRequests(ctx context.Context) {
	reader := bufio.NewReader(s.Stdin)
	for lineNumber := 1; ; lineNumber++ {
		line, readErr := readLine(reader, maxLineSize)
		if err := s.handleLine(ctx, line); err != nil {
			fmt.Fprintf(s.Stderr, "sidenote: line %d: %v\n", lineNumber, err)
		}
		if readErr != nil {
			return
		}
	}
}

// readLine consumes a whole line, but returns at most limit bytes of it plus one buffer.
func readLine(reader *bufio.Reader, limit int) (line []byte, err error) {
	for {
		chunk, err := reader.ReadSlice('\n')
		if len(line) <= limit {
			line = append(line, chunk...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (s *stdioServer) handleLine(ctx context.Context, line []byte) error {
	if len(line) > maxLineSize {
		return fmt.Errorf("it is over the limit of %d MiB", maxLineSize>>20)
	}
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	if len(line) == 0 {
		return nil
	}
	var request struct {
		events.Answer
		Type    string
		Context []events.Context
		Command bool
	}
	if err := json.Unmarshal(line, &request); err != nil {
		return err
	}
	switch request.Type {
	case "Send":
		message := conversation.Message{Text: request.Text, Context: request.Context, Command: request.Command}
		return s.sendMessage(ctx, message)
	case "Answer":
		return s.conversation.Answer(request.Answer)
	case "Cancel":
		s.conversation.Cancel()
		return nil
	default:
		return fmt.Errorf("unknown type %q; the types are Send, Answer and Cancel", request.Type)
	}
}

// sendMessage sends under mu, so that the turn is counted before its Done is.
func (s *stdioServer) sendMessage(ctx context.Context, message conversation.Message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inputClosed {
		return io.ErrClosedPipe
	}
	if err := s.conversation.Send(ctx, message); err != nil {
		return err
	}
	s.pendingTurnCount++
	return nil
}
