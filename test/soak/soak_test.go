//go:build soak && linux

// Package soak runs the built program under long sequences of injected faults: `make soak`. The seed determines every
// random choice, but not the timing.
package soak

import (
	"bytes"
	"flag"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"sidenote/test/harness"
)

var (
	seed         = flag.Uint64("seed", 1, "fixes every random choice")
	turnCount    = flag.Int("turns", 1000, "how many turns to take")
	killCount    = flag.Int("kills", 200, "how many times to kill Sidenote")
	fuzzDuration = flag.Duration("fuzz-each", 10*time.Minute, "how long each fuzzer runs")
)

var summaryLines []string

func TestMain(m *testing.M) {
	m.Run()
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "\nSeed %d\nRun\tResult\tSeen\n%s\n", *seed, strings.Join(summaryLines, "\n"))
	out.Flush()
}

// A summaryRow is one line of the summary, and the random source of its test.
type summaryRow struct {
	*rand.Rand
	counts  map[string]int
	remarks []string
}

func newSummaryRow(t *testing.T) *summaryRow {
	name := fnv.New64()
	name.Write([]byte(t.Name()))
	r := &summaryRow{Rand: rand.New(rand.NewPCG(*seed, name.Sum64())), counts: map[string]int{}}
	t.Cleanup(func() {
		var observations []string
		for _, label := range slices.Sorted(maps.Keys(r.counts)) {
			observations = append(observations, fmt.Sprint(r.counts[label], " ", label))
		}
		result := "ok"
		if t.Failed() {
			result = "FAILED"
		}
		summaryLines = append(summaryLines, strings.TrimPrefix(t.Name(), "Test")+"\t"+result+
			"\t"+strings.Join(append(observations, r.remarks...), ", "))
	})
	return r
}

func (r *summaryRow) addRemarkf(format string, args ...any) {
	r.remarks = append(r.remarks, fmt.Sprintf(format, args...))
}

func (r *summaryRow) pickDuration(limit time.Duration) time.Duration {
	return time.Duration(r.Int64N(int64(limit)))
}

// listHomeProcesses returns the command lines of all processes that have home's environment, including detached ones. A
// process that exits during the reads is skipped.
func listHomeProcesses(home harness.Home) (commands []string) {
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		if environment, _ := os.ReadFile(path); bytes.Contains(environment, []byte("\x00HOME="+home.Dir+"\x00")) {
			command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
			commands = append(commands, strings.ReplaceAll(string(command), "\x00", " "))
		}
	}
	return commands
}

// readStatusMiB returns field of /proc/pid/status in MiB, or 0 if the process has exited.
func readStatusMiB(pid int, field string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	match := regexp.MustCompile(field + `:\s+(\d+) kB`).FindSubmatch(status)
	if match == nil {
		return 0
	}
	kibibytes, _ := strconv.Atoi(string(match[1])) // the pattern matches only digits
	return kibibytes >> 10
}
