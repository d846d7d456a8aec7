package settings

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// readDirectoryID returns the zero ID if path cannot be examined.
func readDirectoryID(path string) directoryID {
	directory, err := os.Open(path)
	if err != nil {
		return directoryID{}
	}
	defer directory.Close()
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(directory.Fd()), &info) != nil {
		return directoryID{}
	}
	id := directoryID{Inode: uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)}
	if info.CreationTime != (windows.Filetime{}) {
		id.BirthTime = info.CreationTime.Nanoseconds()
	}
	return id
}

func isCloudPlaceholder(info fs.FileInfo) bool {
	const remote = windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS | windows.FILE_ATTRIBUTE_RECALL_ON_OPEN |
		windows.FILE_ATTRIBUTE_OFFLINE
	return info.Sys().(*syscall.Win32FileAttributeData).FileAttributes&remote != 0
}
