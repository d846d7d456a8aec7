package guard

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"sidenote/backend/vault/vaultfs"
)

const (
	recordVersion     = 1
	heartbeatInterval = 500 * time.Millisecond
	// exitDelay bounds the time from a record's last heartbeat to the end of a killed process's command.
	exitDelay = 2 * time.Second
)

// commandRecord lets another process finish the quarantine of one that was killed. Its file is locked while the
// command runs, and its modification time is a heartbeat.
type commandRecord struct {
	Version   int               `json:"version"`
	StartTime time.Time         `json:"start_time"`
	Inodes    map[string]uint64 `json:"inodes"` // of the paths that were protected at the start
}

func (g *Guard) getRecordDirectory() string { return filepath.Join(g.files.DataDir(), "sandboxed") }

// storeRecord keeps a record of c until the returned function is called.
func (c *Command) storeRecord() (removeRecord func(), err error) {
	record := commandRecord{Version: recordVersion, StartTime: c.startTime, Inodes: map[string]uint64{}}
	for _, e := range c.before.entries {
		if e.protection != unrestorable {
			record.Inodes[e.path] = e.stamp.Inode
		}
	}
	data, err := json.Marshal(record)
	lock := flock.New(filepath.Join(c.guard.getRecordDirectory(), rand.Text()))
	err = errors.Join(err, os.MkdirAll(c.guard.getRecordDirectory(), 0o700), lock.Lock())
	if err := errors.Join(err, os.WriteFile(lock.Path(), data, 0o600)); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	isFinished := make(chan struct{})
	go func() {
		for {
			select {
			case now := <-time.After(heartbeatInterval):
				_ = os.Chtimes(lock.Path(), now, now) // it fails once the record is removed
			case <-isFinished:
				return
			}
		}
	}()
	return func() {
		close(isFinished)
		if err := errors.Join(os.Remove(lock.Path()), lock.Close()); err != nil {
			slog.Warn("remove a command's record", "err", err)
		}
	}, nil
}

// RecoverKilledCommands quarantines the hidden entries and instruction files that appeared during the commands of
// killed processes. TakeNotice reports them.
func (g *Guard) RecoverKilledCommands() {
	records, _ := os.ReadDir(g.getRecordDirectory()) // absent before the first command
	for _, record := range records {
		lock := flock.New(filepath.Join(g.getRecordDirectory(), record.Name()))
		isKilled, err := lock.TryLock()
		if isKilled {
			err = errors.Join(g.recoverCommand(lock.Path()), os.Remove(lock.Path()))
		}
		if err := errors.Join(err, lock.Close()); err != nil {
			slog.Warn("recover a killed command", "err", err)
		}
	}
}

func (g *Guard) recoverCommand(recordPath string) error {
	var record commandRecord
	info, statErr := os.Stat(recordPath)
	data, readErr := os.ReadFile(recordPath)
	if err := errors.Join(statErr, readErr, json.Unmarshal(data, &record)); err != nil {
		return err
	} else if record.Version != recordVersion {
		return errors.ErrUnsupported
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	c := &Command{guard: g, startTime: record.StartTime}
	for rel, inode := range record.Inodes {
		protected := entry{path: rel, protection: masked, stamp: vaultfs.Stamp{Inode: inode}}
		c.before.entries = append(c.before.entries, protected)
		c.ReadOnlyPaths = append(c.ReadOnlyPaths, g.files.ToAbsolute(rel))
	}
	after, err := g.getInventory(g.files.Dir()).walkTree(context.Background(), nil, nil)
	endTime := info.ModTime().Add(exitDelay)
	after.entries = slices.DeleteFunc(after.entries, func(e entry) bool {
		_, existed := record.Inodes[e.path]
		return existed || time.Unix(0, e.stamp.LastChange()).After(endTime)
	})
	quarantine, moveErr := c.moveNewPaths(after)
	g.notice += quarantine.FormatNotice()
	return errors.Join(err, moveErr)
}

// TakeNotice returns a message for the user once after RecoverKilledCommands has moved a path, or "".
func (g *Guard) TakeNotice() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	notice := g.notice
	g.notice = ""
	return notice
}

// HasRunningCommand reports whether a sandboxed command runs in the vault, in any process.
func (g *Guard) HasRunningCommand() bool {
	records, _ := os.ReadDir(g.getRecordDirectory()) // absent before the first command
	return slices.ContainsFunc(records, func(record os.DirEntry) bool {
		info, err := record.Info()
		return err == nil && time.Since(info.ModTime()) < exitDelay
	})
}
