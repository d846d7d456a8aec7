package chat

import "sidenote/backend/events"

const (
	openTag  = "<use_tools>"
	closeTag = "</use_tools>"
)

// splitter separates a streamed reply into its text and the bodies of its blocks, however the reply is chunked.
type splitter struct {
	bodies []string

	buffer       []byte // outside a block, a possible prefix of openTag; inside, the body so far
	isInBlock    bool
	isInString   bool // a closeTag inside a JSON string is part of the string
	isEscaped    bool
	lastTextByte byte // zero while the text has had only leading white space, which is dropped
}

// writeChunk consumes chunk, and returns the text that is now known to be outside a block.
func (s *splitter) writeChunk(chunk string) string {
	var text []byte
	for i := range len(chunk) {
		c := chunk[i]
		if s.isInBlock && len(s.buffer) == 0 && c == '`' && s.lastTextByte == '`' { // the tag is a code span
			s.isInBlock = false
			text = s.appendText(text, []byte(openTag))
		}
		if s.isInBlock {
			s.appendBodyByte(c)
			continue
		}
		if c == '<' {
			text = s.flushBuffer(text)
		}
		s.buffer = append(s.buffer, c)
		switch {
		case string(s.buffer) == openTag:
			s.isInBlock = true
			s.buffer = s.buffer[:0]
		case string(s.buffer) != openTag[:len(s.buffer)]:
			text = s.flushBuffer(text)
		}
	}
	return string(text)
}

// flushBuffer moves the buffer to the end of text.
func (s *splitter) flushBuffer(text []byte) []byte {
	text = s.appendText(text, s.buffer)
	s.buffer = s.buffer[:0]
	return text
}

func (s *splitter) appendText(text, data []byte) []byte {
	for _, c := range data {
		if s.lastTextByte != 0 || c != '\n' && c != '\r' && c != ' ' {
			text = append(text, c)
			s.lastTextByte = max(c, 1)
		}
	}
	return text
}

func (s *splitter) appendBodyByte(c byte) {
	s.buffer = append(s.buffer, c)
	bodyLength := len(s.buffer) - len(closeTag)
	switch {
	case s.isEscaped:
		s.isEscaped = false
	case s.isInString:
		s.isInString = c != '"'
		s.isEscaped = c == '\\'
	case c == '"':
		s.isInString = true
	case c == '>' && bodyLength >= 0 && string(s.buffer[bodyLength:]) == closeTag:
		s.closeBlock(bodyLength)
	}
}

func (s *splitter) closeBlock(bodyLength int) {
	s.bodies = append(s.bodies, string(s.buffer[:bodyLength]))
	s.isInBlock = false
	s.buffer = s.buffer[:0]
}

// flush ends the reply, and returns the remaining text. It closes a block that is still open.
func (s *splitter) flush() string {
	if s.isInBlock {
		s.closeBlock(len(s.buffer))
	}
	return string(s.flushBuffer(nil))
}

func splitReply(reply string) (text string, bodies []string) {
	var s splitter
	text = s.writeChunk(reply)
	text += s.flush()
	return text, s.bodies
}

// blockFilter forwards the events of a reply to emit, with the blocks removed from its text.
type blockFilter struct {
	emit     func(events.Body)
	splitter splitter
	deltas   []events.TextDelta
}

func (f *blockFilter) handleEvent(body events.Body) {
	switch event := body.(type) {
	case events.TextDelta:
		f.deltas = append(f.deltas, event)
		f.emitText(f.splitter.writeChunk(event.Text))
		return
	case events.Retract:
		// Rebuild the state that the splitter would have without the retracted text.
		f.deltas = deleteRetracted(f.deltas, event)
		f.splitter = splitter{}
		for _, delta := range f.deltas {
			f.splitter.writeChunk(delta.Text)
		}
	}
	f.emit(body)
}

func (f *blockFilter) emitText(text string) {
	if text != "" {
		f.emit(events.TextDelta{Block: f.deltas[len(f.deltas)-1].Block, Text: text})
	}
}

func (f *blockFilter) flush() { f.emitText(f.splitter.flush()) }
