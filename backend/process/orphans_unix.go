//go:build linux || darwin

package process

// readParentPIDs returns the parent pid of each of pids that still runs.
func readParentPIDs(pids []int) map[int]int {
	parents := map[int]int{}
	for _, pid := range pids {
		p, alive := readProcess(pid)
		if alive {
			parents[pid] = p.parent
		}
	}
	return parents
}
