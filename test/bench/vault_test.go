package bench

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/note"
	"sidenote/backend/vault"
	"sidenote/test/harness"
)

// BenchmarkVault compares the vault engine with one ripgrep search. Its queries are sampled from the notes in each run,
// so that nothing can be tuned to them.
func BenchmarkVault(b *testing.B) {
	home := harness.NewHome(b, "")
	harness.BuildCLI(b)
	sources := LoadSourceCorpora(b)
	for _, c := range sources {
		b.Run(c.Name, func(b *testing.B) {
			c.benchmarkLoading(b, home, c.sampleMatches(latinWordPattern, 1)[0])
			c.reportSearchQuality(b)
			client := startMCP(b, home, c.Dir)
			defer client.close()
			client.callTool("get_vault_context", nil)
			c.reportMemory(client)
		})
	}
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			c := CreateCorpus(b, count)
			b.Run("loading", func(b *testing.B) {
				c.benchmarkLoading(b, home, c.sampleMatches(latinWordPattern, 1)[0])
			})
			b.Run("searching", func(b *testing.B) { c.benchmarkSearch(b, home) })
		})
	}
	b.Run("scaling", func(b *testing.B) { benchmarkScaling(b, home, CreateCorpus(b, 1000), CreateCorpus(b, 100_000)) })
}

var (
	latinWordPattern = regexp.MustCompile(`\b[A-Za-z]{6,}\b`)
	wordPairPattern  = regexp.MustCompile(`\b[A-Za-z]{4,} [A-Za-z]{4,}\b`)
	hanPairPattern   = regexp.MustCompile(`\p{Han}{2}`)
	anyWordPattern   = regexp.MustCompile(`\p{Han}{1,3}|[\p{Latin}\p{Cyrillic}\p{Greek}]+`)
)

// countMatches returns, for each match of pattern, the number of notes in a random sample that contain it.
func (c Corpus) countMatches(pattern *regexp.Regexp) map[string]int {
	counts := map[string]int{}
	sampled := 0
	bytes := 0
	for _, text := range c.Notes {
		matches := pattern.FindAllString(strings.ToLower(text), -1)
		for _, match := range slices.Compact(slices.Sorted(slices.Values(matches))) {
			counts[match]++
		}
		sampled++
		bytes += len(text)
		if sampled == 1000 || bytes > 2<<20 {
			break
		}
	}
	return counts
}

// sampleMatches returns up to n distinct matches of pattern at random. Most distinct words of a text are rare.
func (c Corpus) sampleMatches(pattern *regexp.Regexp, n int) []string {
	matches := slices.Collect(maps.Keys(c.countMatches(pattern)))
	rand.Shuffle(len(matches), func(i, j int) { matches[i], matches[j] = matches[j], matches[i] })
	return matches[:min(n, len(matches))]
}

func (c Corpus) findCommonestWords(n int) []string {
	counts := c.countMatches(anyWordPattern)
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return counts[b] - counts[a] })[:n]
}

func (c Corpus) openVault(b *testing.B) *vault.Vault {
	v, err := vault.Open(c.Dir, b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	return v
}

func (c Corpus) benchmarkLoading(b *testing.B, home harness.Home, rare string) {
	common := c.findCommonestWords(1)[0]
	newRipgrepVariant := func(word string) func() time.Duration {
		return func() time.Duration {
			_, elapsed := runRipgrep(b, c.Dir, word)
			return elapsed
		}
	}
	newOneShotVariant := func(word string) func() time.Duration {
		return func() time.Duration {
			return measureDuration(func() {
				if out := home.Run(b, "", "search", "--vault", c.Dir, word); out.Code != 0 || out.Stdout == "" {
					b.Fatalf("search %s: %+v", word, out)
				}
			})
		}
	}
	newRipgrepVariant(rare)() // warms the cache
	timeListing := func() time.Duration {
		v := c.openVault(b)
		defer v.Close()
		return measureDuration(func() {
			v.Start()
			if _, err := v.ListDirectory(b.Context(), ""); err != nil {
				b.Fatal(err)
			}
		})
	}
	timeIndexing := func() time.Duration {
		var client *mcpClient
		defer func() { client.close() }()
		return measureDuration(func() {
			client = startMCP(b, home, c.Dir)
			client.callTool("search_notes", object{"query": rare})
		})
	}
	medians := measureInterleaved(5, newRipgrepVariant(rare), timeListing, timeIndexing, newOneShotVariant(rare),
		newRipgrepVariant(common), newOneShotVariant(common))
	reportRatio(c.Name+": file list ready", medians[1], medians[0], 1)
	reportRatio(c.Name+": mcp started and fully indexed", medians[2], medians[0], 8)
	reportRatio(c.Name+": one-shot search, a rare word", medians[3], medians[0], 3)
	reportRatio(c.Name+": one-shot search, the commonest word", medians[5], medians[4], 3)
}

func (c Corpus) benchmarkSearch(b *testing.B, home harness.Home) {
	client := startMCP(b, home, c.Dir)
	defer client.close()
	if actual := client.callTool("get_vault_context", nil).Notes; actual != len(c.Notes) {
		b.Fatalf("loaded %d of %d notes", actual, len(c.Notes))
	}
	runRipgrep(b, c.Dir, "warm")
	compareWithRipgrep := func(rounds int, text, query string) []time.Duration {
		return measureInterleaved(rounds, func() time.Duration {
			return client.callTool("search_notes", object{"query": query}).elapsed
		}, func() time.Duration {
			_, elapsed := runRipgrep(b, c.Dir, text)
			return elapsed
		})
	}
	target := 5.0
	if len(c.Notes) >= 100_000 {
		target = 40
	}
	for _, kind := range []struct {
		name, form string
		pattern    *regexp.Regexp
	}{
		{"a rare word", "%s", latinWordPattern},
		{"a phrase", `"%s"`, wordPairPattern},
		{"two CJK characters", "%s", hanPairPattern},
	} {
		var measured, reference []time.Duration
		for _, text := range c.sampleMatches(kind.pattern, 9) {
			medians := compareWithRipgrep(1, text, fmt.Sprintf(kind.form, text))
			measured = append(measured, medians[0])
			reference = append(reference, medians[1])
		}
		reportSpeedup(c.Name+": warm search, "+kind.name, computePercentile(measured, 50),
			computePercentile(reference, 50), target)
	}
	slowest := ""
	worst := []time.Duration{0, 1}
	for _, word := range append(c.findCommonestWords(6), "e", "th", "qz") {
		medians := compareWithRipgrep(3, word, word)
		if float64(medians[0])/float64(medians[1]) > float64(worst[0])/float64(worst[1]) {
			slowest = word
			worst = medians
		}
	}
	reportSpeedup(fmt.Sprintf("%s: warm search, the worst common or short word (%s)", c.Name, slowest), worst[0],
		worst[1], 5)
	c.reportMemory(client)
}

func (c Corpus) reportMemory(client *mcpClient) {
	text := 0.0
	for _, body := range c.Notes {
		text += float64(len(body)) / 1e6
	}
	used := client.readResidentMB()
	allowed := 3*text + 50
	printRow(c.Name+": resident memory of mcp", fmt.Sprintf("%.0f MB", used), fmt.Sprintf("%.0f MB text", text),
		fmt.Sprintf("target %.0f MB at most", allowed), used <= allowed)
}

// benchmarkScaling measures operations whose cost should be independent of the vault's size.
func benchmarkScaling(b *testing.B, home harness.Home, small, large Corpus) {
	var clients []*mcpClient
	for _, c := range []Corpus{large, small} {
		harness.WriteFile(b, c.Dir, "probe/Probe 0.md", "A note with three backlinks, and [[Linker 1]].\n")
		for i := range 3 {
			harness.WriteFile(b, c.Dir, fmt.Sprintf("probe/Linker %d.md", i), "See [[Probe 0]].\n")
		}
		client := startMCP(b, home, c.Dir)
		defer client.close()
		client.callTool("get_vault_context", nil)
		clients = append(clients, client)
	}
	time.Sleep(2 * time.Second) // wait for the scan of the new directory, and for garbage collection
	names := slices.Collect(maps.Keys(small.Notes))
	compareSizes := func(label string, operation func(client *mcpClient, c Corpus, round int) time.Duration) {
		round := -1
		medians := measureInterleaved(41, func() time.Duration {
			round++
			return operation(clients[0], large, round)
		}, func() time.Duration { return operation(clients[1], small, round) })
		reportRatio("100000 against 1000 notes: "+label, medians[0], medians[1], 2)
	}
	compareSizes("indexing a changed note", func(client *mcpClient, c Corpus, round int) time.Duration {
		harness.WriteFile(b, c.Dir, names[round], c.Notes[names[round]]+"changed\n")
		// Every call first applies pending file changes.
		return client.callTool("get_note", object{"path": "Linker 0"}).elapsed
	})
	// Every copy of a note links to the first copy, so these notes have many more backlinks in the large vault.
	for _, tool := range []string{"get_note", "get_links"} {
		compareSizes(tool+", any note", func(client *mcpClient, _ Corpus, round int) time.Duration {
			return client.callTool(tool, object{"path": names[round]}).elapsed
		})
	}
	compareSizes("get_links, three backlinks", func(client *mcpClient, _ Corpus, _ int) time.Duration {
		return client.callTool("get_links", object{"path": "Probe 0"}).elapsed
	})
	compareSizes("moving a note with three backlinks", func(client *mcpClient, _ Corpus, round int) time.Duration {
		moved := client.callTool("move_note",
			object{"from": fmt.Sprint("Probe ", round), "to": fmt.Sprint("probe/Probe ", round+1)})
		if len(moved.Updated) != 3 {
			b.Fatalf("updated %q", moved.Updated)
		}
		return moved.elapsed
	})
}

func (c Corpus) reportSearchQuality(b *testing.B) {
	v := c.openVault(b)
	defer v.Close()
	searchHits := func(query string, limit int) []vault.Hit {
		results, err := v.Search(b.Context(), query, limit, 0)
		if err != nil {
			b.Fatal(err)
		}
		return results.Hits
	}
	words := append(c.sampleMatches(anyWordPattern, 150), c.findCommonestWords(10)...)
	missed := 0
	extra := 0
	for _, word := range words {
		hitPaths := map[string]bool{}
		for _, hit := range searchHits(word, len(c.Notes)) {
			hitPaths[hit.Path] = true
		}
		ripgrepPaths, _ := runRipgrep(b, c.Dir, word)
		for _, name := range ripgrepPaths {
			if !hitPaths[name] {
				missed++
			}
			delete(hitPaths, name)
		}
		for name := range hitPaths {
			if !strings.Contains(note.Fold(note.GetStem(name)+"\n"+c.Notes[name]), note.Fold(word)) {
				extra++
			}
		}
	}
	printRow(fmt.Sprintf("%s: %d words, against ripgrep's notes", c.Name, len(words)), fmt.Sprint(missed, " missed"),
		fmt.Sprint(extra, " extra"),
		"beyond accents and file names", missed+extra == 0)

	firstHitCount := 0
	for name := range c.Notes {
		hits := searchHits(note.GetStem(name), 1)
		if len(hits) == 1 && note.GetStem(hits[0].Path) == note.GetStem(name) {
			firstHitCount++
		}
	}
	percentage := 100 * float64(firstHitCount) / float64(len(c.Notes))
	printRow(c.Name+": a note's name puts a note of that name first", fmt.Sprint(firstHitCount),
		fmt.Sprint(len(c.Notes)), fmt.Sprintf("%.1f%% (target 95%%)", percentage), percentage >= 95)

	problems, err := v.ListProblems(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	loaded := v.Status().Notes
	printRow(c.Name+": notes loaded", fmt.Sprint(loaded), fmt.Sprint(len(c.Notes)),
		fmt.Sprint(len(problems), " flagged"), loaded == len(c.Notes))
}
