package bench

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/test/harness"
)

// createTaskCorpus is CreateCorpus with 1 to 11 tasks in every third note. A third of them are done, and half are due.
func createTaskCorpus(b *testing.B, count int) (c Corpus, openCount int) {
	notes, directoryName := copySourceNotes(b, count)
	random := rand.New(rand.NewPCG(3, 3))
	for i, name := range slices.Sorted(maps.Keys(notes)) {
		if i%3 != 0 {
			continue
		}
		var tasks strings.Builder
		for n := range 1 + random.IntN(11) {
			mark := "  x"[random.IntN(3)]
			fmt.Fprintf(&tasks, "\n- [%c] Follow up on item %d of note %d", mark, n, i)
			if random.IntN(2) == 0 {
				tasks.WriteString(" 📅 " + pristineModTime.AddDate(0, 0, random.IntN(1000)).Format(time.DateOnly))
			}
			if mark == ' ' {
				openCount++
			}
		}
		notes[name] += tasks.String()
	}
	name := fmt.Sprintf("%d notes with tasks", count)
	return Corpus{name, CreateCachedDir(b, "tasks-"+directoryName, notes), notes}, openCount
}

// BenchmarkTasksAndOperators compares list_tasks and Obsidian's operators, through mcp, with one ripgrep search.
func BenchmarkTasksAndOperators(b *testing.B) {
	home := harness.NewHome(b, "")
	harness.BuildCLI(b)
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			c, openCount := createTaskCorpus(b, count)
			word := c.sampleMatches(latinWordPattern, 1)[0]
			timeRipgrep := func() time.Duration {
				_, elapsed := runRipgrep(b, c.Dir, word)
				return elapsed
			}
			timeRipgrep() // warms the cache
			var client *mcpClient
			medians := measureInterleaved(3, timeRipgrep, func() time.Duration {
				if client != nil {
					client.close()
				}
				return measureDuration(func() {
					client = startMCP(b, home, c.Dir)
					client.callTool("list_tasks", nil)
				})
			})
			defer client.close()
			reportRatio(c.Name+": mcp started and fully indexed", medians[1], medians[0], 8)
			compareCall := func(label, tool string, arguments object, target float64) {
				medians := measureInterleaved(3, timeRipgrep, func() time.Duration {
					return client.callTool(tool, arguments).elapsed
				})
				reportSpeedup(c.Name+": "+label, medians[1], medians[0], target)
			}
			label := fmt.Sprintf("%d open tasks", openCount)
			compareCall(label+", by note", "list_tasks", object{"offset": rand.N(openCount)}, 10)
			compareCall(label+", by due date", "list_tasks", object{"offset": rand.N(openCount), "order": "due"}, 10)
			compareCall(label+", with a common word", "list_tasks", object{"query": "item"}, 2)
			compareCall("a common word, by name", "search_notes", object{"query": "e", "order": "name"}, 5)
			phrase := c.sampleMatches(wordPairPattern, 1)[0]
			for _, query := range []string{
				`task-todo:""`, "[rating:>6]", "line:(" + phrase + ")", "match-case:" + word, "/" + word + `\b/`,
			} {
				compareCall(query, "search_notes", object{"query": query}, 5)
			}
			c.reportMemory(client)
			compareCall("a regular expression with no literal", "search_notes", object{"query": `/\d{4}\W\d\d/`}, 0.5)
		})
	}
}
