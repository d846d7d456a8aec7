package vaultfs

import (
	"cmp"
	"encoding/binary"
	"io/fs"
	"time"

	"github.com/cespare/xxhash/v2"
)

// timestampGranularity is the coarsest resolution of a file system's times, which is FAT's.
const timestampGranularity = 2 * time.Second

// A Stamp is the metadata by which a change to a file is detected without reading it. Times are Unix nanoseconds.
type Stamp struct {
	Size, ModTime int64
	ChangeTime    int64 // ctime, which no program can set back; 0 on Windows
	Inode         uint64
	Mode          fs.FileMode
	IsPlaceholder bool // the content is in cloud storage, and reading would download it
}

// GetMode returns a file's type and permissions. Unlike package os, it treats OneDrive's files as regular.
func GetMode(info fs.FileInfo) fs.FileMode {
	return info.Mode() & (fs.ModeType&^fs.ModeIrregular | fs.ModePerm)
}

// NewStamp returns the stamp of info.
func NewStamp(info fs.FileInfo) Stamp {
	s := Stamp{
		Size: info.Size(), ModTime: info.ModTime().UnixNano(), Mode: GetMode(info), IsPlaceholder: IsPlaceholder(info),
	}
	s.ChangeTime, s.Inode = getChangeTimeAndInode(info)
	return s
}

// IsRacy reports whether the file could be written again after scanTime and keep its stamp.
func (s Stamp) IsRacy(scanTime time.Time) bool {
	isRecent := func(t int64) bool { return scanTime.Sub(time.Unix(0, t)).Abs() < timestampGranularity }
	return isRecent(s.ModTime) || isRecent(s.ChangeTime)
}

// Identity returns the fields of s that a rename does not change.
func (s Stamp) Identity() Stamp { return Stamp{Size: s.Size, ModTime: s.ModTime, Inode: s.Inode} }

// LastChange returns ChangeTime, or ModTime on a system without it.
func (s Stamp) LastChange() int64 { return cmp.Or(s.ChangeTime, s.ModTime) }

// Digest returns a hash of s that is never 0. The history stores it. A directory's does not depend on its children.
func (s Stamp) Digest() int64 {
	if s.Mode.IsDir() {
		return int64(s.Mode)
	}
	var data [40]byte
	for i, n := range [...]uint64{uint64(s.Size), uint64(s.ModTime), uint64(s.ChangeTime), s.Inode, uint64(s.Mode)} {
		binary.LittleEndian.PutUint64(data[8*i:], n)
	}
	return int64(xxhash.Sum64(data[:]) | 1)
}
