package process

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"
)

// readParentPIDs returns the parent pid of each of pids that still runs, or nil if the process table is unreadable.
func readParentPIDs(pids []int) map[int]int {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil
	}
	defer windows.CloseHandle(snapshot)
	parents := map[int]int{}
	var entry windows.ProcessEntry32
	entry.Size = uint32(unsafe.Sizeof(entry))
	for err = windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		if slices.Contains(pids, int(entry.ProcessID)) {
			parents[int(entry.ProcessID)] = int(entry.ParentProcessID)
		}
	}
	return parents
}
