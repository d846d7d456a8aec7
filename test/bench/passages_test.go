package bench

import (
	"database/sql"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"sidenote/backend/note"
	"sidenote/test/harness"
)

const rankingDepth = 10

// BenchmarkPassages compares the ranking of search_passages with SQLite FTS5's, and its time with ripgrep's.
func BenchmarkPassages(b *testing.B) {
	collections := loadCollections(b)
	b.Run("ranking", func(b *testing.B) {
		if len(collections) == 0 {
			const reason = "ranking skipped: set SIDENOTE_DATA to a directory with cranfield.tar.gz"
			fmt.Println(reason) // Skip prints its reason only with -v
			b.Skip(reason)
		}
		for _, c := range collections {
			c.reportRanking(b)
		}
	})
	b.Run("speed", func(b *testing.B) {
		c := CreateCorpus(b, 100_000)
		client := startMCP(b, harness.NewHome(b, ""), c.Dir)
		defer client.close()
		client.callTool("get_vault_context", nil)
		runRipgrep(b, c.Dir, "warm")
		c.reportQuestionSpeed(client, "sentences of the notes", c.sampleSentences(60))
		for _, labelled := range collections {
			var questions []string
			for _, question := range labelled.questions[:min(len(labelled.questions), 60)] {
				questions = append(questions, question.text)
			}
			c.reportQuestionSpeed(client, labelled.Name, questions)
		}
		c.reportMemory(client)
	})
}

func (c collection) reportRanking(b *testing.B) {
	v := c.openVault(b)
	defer v.Close()
	searchFTS5 := c.buildFTS5Index(b)
	var measured, baseline float64
	var foundCount, answeredCount int
	for _, question := range c.questions {
		hits, err := v.NewView(nil).SearchPassages(b.Context(), question.text, rankingDepth)
		harness.Must(b, err)
		var paths []string
		for _, hit := range hits {
			paths = append(paths, hit.Path)
			if question.answer != "" && hit.Path == question.relevantPaths[0] {
				foundCount++
				if strings.Contains(hit.Heading+"\n"+hit.Passage, question.answer) {
					answeredCount++
				}
			}
		}
		measured += computeNDCG(paths, question.relevantPaths) / float64(len(c.questions))
		baseline += computeNDCG(searchFTS5(question.text), question.relevantPaths) / float64(len(c.questions))
	}
	const target = 1.02
	verdict := fmt.Sprintf("%.2f× (target %g×)", measured/baseline, target)
	if c.minNDCG > 0 {
		verdict = fmt.Sprintf("%.2f× (target %g× and %.2f)", measured/baseline, target, c.minNDCG)
	}
	isMet := measured >= max(target*baseline, c.minNDCG)
	printRow(fmt.Sprintf("%s: nDCG@10 of %d questions, vs FTS5", c.Name, len(c.questions)),
		fmt.Sprintf("%.3f", measured), fmt.Sprintf("%.3f", baseline), verdict, isMet)
	if foundCount > 0 {
		fmt.Printf("%s: the passage has the answer in %d of %d notes found\n", c.Name, answeredCount, foundCount)
	}
}

// computeNDCG returns the normalized discounted cumulative gain of ranked, with binary relevance.
func computeNDCG(ranked, relevant []string) float64 {
	var gain, idealGain float64
	for i := range rankingDepth {
		discount := 1 / math.Log2(float64(i+2))
		if i < len(ranked) && slices.Contains(relevant, ranked[i]) {
			gain += discount
		}
		if i < len(relevant) {
			idealGain += discount
		}
	}
	return gain / idealGain
}

var (
	hanRunPattern  = regexp.MustCompile(`\p{Han}{2,}`)
	ftsWordPattern = regexp.MustCompile(`[\pL\pN]+`)
)

// buildFTS5Index returns a search of the notes' names and text by BM25, with Porter stemming and the words joined
// by OR. FTS5 cannot segment Chinese, so it is given bigrams.
func (c Corpus) buildFTS5Index(b *testing.B) (search func(question string) []string) {
	splitHan := func(text string) string {
		return hanRunPattern.ReplaceAllStringFunc(text, func(run string) string {
			characters := []rune(run)
			var bigrams strings.Builder
			for i := range len(characters) - 1 {
				bigrams.WriteString(" " + string(characters[i:i+2]) + " ")
			}
			return bigrams.String()
		})
	}
	db, err := sql.Open("sqlite", ":memory:")
	harness.Must(b, err)
	b.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1) // each connection has its own database
	_, err = db.Exec(`CREATE VIRTUAL TABLE notes USING fts5(path UNINDEXED, name, text, tokenize='porter unicode61')`)
	harness.Must(b, err)
	for _, path := range slices.Sorted(maps.Keys(c.Notes)) {
		name := splitHan(note.GetStem(path))
		_, err = db.Exec(`INSERT INTO notes VALUES (?, ?, ?)`, path, name, splitHan(c.Notes[path]))
		harness.Must(b, err)
	}
	return func(question string) (paths []string) {
		query := `"` + strings.Join(ftsWordPattern.FindAllString(splitHan(question), -1), `" OR "`) + `"`
		rows, err := db.Query(`SELECT path FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT ?`, query, rankingDepth)
		harness.Must(b, err)
		defer rows.Close()
		for rows.Next() {
			var path string
			harness.Must(b, rows.Scan(&path))
			paths = append(paths, path)
		}
		harness.Must(b, rows.Err())
		return paths
	}
}

var sentencePattern = regexp.MustCompile(`(\pL+ ){7,14}|[\p{Han}，]{12,24}`)

// sampleSentences returns count runs of words, each from a random note.
func (c Corpus) sampleSentences(count int) (sentences []string) {
	for _, text := range c.Notes {
		if found := sentencePattern.FindAllString(text, -1); len(found) > 0 {
			sentences = append(sentences, found[rand.N(len(found))])
		}
		if len(sentences) == count {
			break
		}
	}
	return sentences
}

func (c Corpus) reportQuestionSpeed(client *mcpClient, label string, questions []string) {
	var measured, baseline []time.Duration
	for i, question := range questions {
		measured = append(measured, client.callTool("search_passages", object{"question": question}).elapsed)
		if i%15 == 0 {
			_, elapsed := runRipgrep(client.b, c.Dir, "zebra")
			baseline = append(baseline, elapsed)
		}
	}
	for _, percentile := range []int{50, 90} {
		reportRatio(fmt.Sprintf("%s: a question (%s), p%d", c.Name, label, percentile),
			computePercentile(measured, percentile), computePercentile(baseline, 50), 0.2)
	}
}
