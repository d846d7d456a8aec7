package events

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"sidenote/backend/errcode"
	"sidenote/backend/notify"
)

// Ext is the file extension of a log. The rest of the file name is the conversation's ID.
const Ext = ".ndjson"

// The codes of this package's errors.
const (
	CodeLogLocked errcode.Code = "log_locked"
	CodeLogTooNew errcode.Code = "log_too_new"
)

// ErrLocked means that another process holds the log's write lock.
var ErrLocked = errcode.Errorf(CodeLogLocked,
	"this conversation is open in another Sidenote window or command; close it there first")

// Log is a conversation's file, with one event per line, one writer and any number of readers. It is safe for
// concurrent use. A position is a count of lines, which equals the Seq of the last of them in an intact log.
type Log struct {
	path    string
	lock    *flock.Flock
	changed notify.Notifier // notified at each append and at Close

	mu        sync.Mutex
	file      *os.File // nil until there is something to read or write
	index     lineIndex
	unflushed []byte // the tail of the log that could not be written yet
	writeErr  error
	order     Order
	seq       int
	turn      int
	closed    bool
}

// Create returns a new log. The file is created at the first Append.
func Create(path string) *Log {
	return &Log{path: path, lock: flock.New(path + ".lock")}
}

// Open opens an existing log for appending. If its last writer crashed, Open truncates
// the torn line; the turn stays open (see State) for the caller to close.
func Open(path string) (*Log, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	l := Create(path)
	err := l.lockAndOpen()
	if err == nil {
		err = l.loadIndex()
	}
	if err == nil {
		err = l.trimTornLine()
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// trimTornLine leaves an intact file untouched, since even a truncation to the same size sets its mtime.
func (l *Log) trimTornLine() error {
	info, err := l.file.Stat()
	if err != nil || info.Size() == l.index.getSize() {
		return err
	}
	return l.file.Truncate(l.index.getSize())
}

// OpenReadOnly opens a snapshot of a log, which another process may be writing.
func OpenReadOnly(path string) (*Log, error) {
	l := Create(path)
	var err error
	l.file, err = os.Open(path)
	if err == nil {
		err = l.loadIndex()
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (l *Log) lockAndOpen() error {
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	locked, err := l.lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return ErrLocked
	}
	l.file, err = os.OpenFile(l.path, os.O_RDWR|os.O_CREATE, 0o600)
	return err
}

// loadIndex indexes the lines and replays only the last turn.
func (l *Log) loadIndex() error {
	if err := l.index.scanLines(l.file); err != nil {
		return err
	}
	if l.index.maxVersion > Version {
		return errcode.Errorf(CodeLogTooNew,
			"this conversation was written by a newer Sidenote (format %d); update Sidenote to open it",
			l.index.maxVersion)
	}
	lastTurn, err := l.readLocked(l.index.findTurnsStart(len(l.index.lines), 1), len(l.index.lines))
	for _, e := range lastTurn {
		_ = l.order.Add(e.Body) // the preceding event may be on a corrupt line
		l.seq = max(l.seq, e.Seq)
		l.turn = max(l.turn, e.Turn)
	}
	return err
}

// ID returns the conversation's id.
func (l *Log) ID() string { return strings.TrimSuffix(filepath.Base(l.path), Ext) }

// Append adds an event with body and a new header. It fails if the log is closed or body is out of order,
// but not if the write fails: readers then still get the event, and Err reports the cause.
func (l *Log) Append(body Body) error { return l.AppendAt(time.Now(), body) }

// AppendAt is Append with an explicit timestamp.
func (l *Log) AppendAt(timestamp time.Time, body Body) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return fs.ErrClosed
	}
	e := Event{
		Type:         body.storedType(),
		Conversation: l.ID(),
		Seq:          l.seq + 1,
		Turn:         max(l.turn, 1),
		Time:         timestamp.UTC().Truncate(time.Millisecond),
		Body:         body,
	}
	if _, isPrompt := body.(Prompt); isPrompt {
		e.Turn = l.turn + 1
	} else if l.turn == 0 {
		return fmt.Errorf("%s before the first Prompt", e.Type)
	}
	line, err := e.MarshalJSON()
	if err != nil {
		return err
	}
	if err := l.order.Add(body); err != nil {
		return err
	}
	l.seq = e.Seq
	l.turn = e.Turn
	line = append(line, '\n')
	l.index.addLine(line)
	l.unflushed = append(l.unflushed, line...)
	l.writeErr = l.flush()
	l.changed.Notify()
	return nil
}

func (l *Log) flushedSize() int64 { return l.index.getSize() - int64(len(l.unflushed)) }

func (l *Log) flush() error {
	if l.file == nil {
		if err := l.lockAndOpen(); err != nil {
			return err
		}
	}
	if _, err := l.file.WriteAt(l.unflushed, l.flushedSize()); err != nil {
		return err
	}
	l.unflushed = nil
	return nil
}

// Err returns the write error that keeps the tail of the log off the disk, or nil.
func (l *Log) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.writeErr
}

// State returns how many lines and turns the log has, and whether the last turn is open.
func (l *Log) State() (lines, turns int, inTurn bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.index.lines), l.turn, l.order.InTurn()
}

// ListClosingEvents returns the events that close every pending Ask and tool call.
func (l *Log) ListClosingEvents() []Body {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.order.ListClosingEvents()
}

// Wait blocks until the log is longer than position. It returns io.EOF if the log closes first.
func (l *Log) Wait(ctx context.Context, position int) error {
	var closed bool
	err := l.changed.WaitUntil(ctx, func(int) bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		closed = l.closed
		return closed || len(l.index.lines) > position
	})
	if closed {
		return io.EOF
	}
	return err
}

// Read returns the events between the positions from and to, which are clamped to the log's length.
// A corrupt line is returned as a Notice.
func (l *Log) Read(from, to int) ([]Event, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	to = max(0, min(to, len(l.index.lines)))
	return l.readLocked(max(0, min(from, to)), to)
}

func (l *Log) readLocked(from, to int) ([]Event, error) {
	start, end := l.index.getOffset(from), l.index.getOffset(to)
	flushedSize := l.flushedSize()
	data := make([]byte, max(0, min(end, flushedSize)-start))
	if len(data) > 0 {
		if _, err := l.file.ReadAt(data, start); err != nil {
			return nil, err
		}
	}
	data = append(data, l.unflushed[max(0, start-flushedSize):max(0, end-flushedSize)]...)
	events := make([]Event, 0, to-from)
	for line := range bytes.Lines(data) {
		var e Event
		if err := e.UnmarshalJSON(line); err != nil {
			e = l.newCorruptLineNotice(from + len(events))
		}
		events = append(events, e)
	}
	return events, nil
}

func (l *Log) newCorruptLineNotice(position int) Event {
	text := fmt.Sprintf("Line %d of this conversation's log is damaged, and is left out.", position+1)
	return Event{
		Type:         TypeNotice,
		Conversation: l.ID(),
		Seq:          position + 1,
		Turn:         l.index.getTurnNumber(position),
		Body:         Notice{Code: "damaged_log", Text: text},
	}
}

// FindTurnsStart returns the position at which the last count turns before position begin.
func (l *Log) FindTurnsStart(position, count int) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.index.findTurnsStart(position, count)
}

// Backward iterates over the events of type B, newest first. It decodes no other events.
func Backward[B Body](l *Log) iter.Seq2[Header, B] {
	return func(yield func(Header, B) bool) {
		var zero B
		typeID := getTypeID(zero.storedType())
		l.mu.Lock()
		lines := l.index.lines
		l.mu.Unlock()
		for i, line := range slices.Backward(lines) {
			if line.typeID != typeID {
				continue
			}
			events, _ := l.Read(i, i+1) // the reader that displays the log reports the same error
			for _, e := range events {
				body, ok := e.Body.(B)
				if ok && !yield(e.Header, body) {
					return
				}
			}
		}
	}
}

// FindLast returns the newest event of type B, or zero values.
func FindLast[B Body](l *Log) (header Header, body B) {
	for header, body = range Backward[B](l) {
		break
	}
	return header, body
}

// Close releases the log, and wakes its readers.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil
	}
	l.closed = true
	l.changed.Notify()
	var err error
	if l.file != nil {
		err = l.file.Close()
	}
	return errors.Join(err, l.lock.Unlock())
}

// Remove deletes the log at path. It returns ErrLocked if another process is writing it.
func Remove(path string) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	l := Create(path)
	if err := errors.Join(l.lockAndOpen(), l.Close()); err != nil {
		return err
	}
	return errors.Join(os.Remove(path), os.Remove(l.lock.Path()))
}
