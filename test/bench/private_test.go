package bench

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"sidenote/test/harness"
)

// BenchmarkPrivatePaths compares search_notes in two `sidenote mcp` processes on one vault, of which one has private
// paths: a few, or 100. They are single notes, so that both processes rank almost the same matches.
func BenchmarkPrivatePaths(b *testing.B) {
	for _, noteCount := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(noteCount), func(b *testing.B) {
			c := CreateCorpus(b, noteCount)
			privateHome := harness.NewHome(b, "")
			plain := startMCP(b, harness.NewHome(b, ""), c.Dir)
			defer plain.close()
			restricted := startMCP(b, privateHome, c.Dir)
			defer restricted.close()
			paths := slices.Collect(maps.Keys(c.Notes))[:100]
			for _, privateCount := range []int{3, 100} {
				privateHome.MustRun(b, c.Dir, append([]string{"private", "add"}, paths[:privateCount]...)...)
				time.Sleep(2 * time.Second) // until then the list's timestamp proves nothing, and it is read each time
				for kind, queries := range map[string][]string{
					"rare words": c.sampleMatches(latinWordPattern, 20), "common words": c.findCommonestWords(5),
				} {
					timeQueries := func(client *mcpClient) func() time.Duration {
						return func() time.Duration {
							return measureDuration(func() {
								for _, query := range queries {
									client.callTool("search_notes", map[string]any{"query": query})
								}
							}) / time.Duration(len(queries))
						}
					}
					medians := measureInterleaved(15, timeQueries(restricted), timeQueries(plain))
					label := fmt.Sprintf("%d notes: %s, %d private paths vs none", noteCount, kind, privateCount)
					reportRatio(label, medians[0], medians[1], 1.1)
				}
			}
		})
	}
}
