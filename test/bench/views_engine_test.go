package bench

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/vault"
	"sidenote/backend/view"
	"sidenote/test/harness"
)

// listBenchmarkViews returns Bases by label. Their tag and link are the most used of the corpus, whichever that is.
func listBenchmarkViews(b *testing.B, v *vault.Vault) map[string]string {
	var key, tag, link string
	harness.Must(b, v.ReadIndex(b.Context(), func(s vault.Snapshot) error {
		source := s.NewViewSource()
		tag = s.ListTags()[0].Name
		linkCount := 0
		properties := view.ListProperties(source)
		key = properties[0].Key
		for _, property := range properties[:min(len(properties), 40)] {
			values := view.ListValues(source, property.Key, "[[", 1)
			if len(values) > 0 && values[0].Count > linkCount {
				linkCount = values[0].Count
				link = fmt.Sprintf("list(note[%q]).contains(link(%q))", property.Key, values[0].Text)
			}
		}
		return nil
	}))
	formatBase := func(filter, options string) string {
		return fmt.Sprintf("filters: %q\nviews: [{order: [file.name, %q, file.size, file.tags], %s}]",
			filter, key, options)
	}
	const byTime = "sort: [{property: file.mtime, direction: DESC}]"
	return map[string]string{
		"a tag":  formatBase(fmt.Sprintf("file.hasTag(%q)", tag), byTime),
		"a link": formatBase(link+` && !file.name.contains("Template")`, "sort: file.size"),
		"a property": formatBase(fmt.Sprintf("!note[%q].isEmpty()", key),
			fmt.Sprintf("sort: [{property: %q, direction: DESC}]", key)),
		"half the notes":          formatBase("file.size % 2 == 0", "sort: file.size"),
		"half, grouped, with sum": formatBase("file.size % 2 == 0", "groupBy: file.ext, summaries: {file.size: Sum}"),
	}
}

// BenchmarkViewEngine compares the first page of a view with one ripgrep search, and an update in a large vault
// with one in a small vault.
func BenchmarkViewEngine(b *testing.B) {
	corpora := []Corpus{CreateCorpus(b, 100_000), CreateCorpus(b, 1000)}
	var vaults []*vault.Vault
	for _, c := range corpora {
		v := c.openVault(b)
		defer v.Close()
		v.Start()
		vaults = append(vaults, v)
	}
	bases := listBenchmarkViews(b, vaults[0])
	client := startMCP(b, harness.NewHome(b, ""), corpora[0].Dir)
	client.callTool("get_vault_context", nil)
	runRipgrep(b, corpora[0].Dir, "warm")
	for _, label := range slices.Sorted(maps.Keys(bases)) {
		var total int
		medians := measureInterleaved(7, func() time.Duration {
			_, elapsed := runRipgrep(b, corpora[0].Dir, "serial1q")
			return elapsed
		}, func() time.Duration {
			return measureDuration(func() { total = readFirstPage(b, openQuery(b, vaults[0], bases[label])) })
		}, func() time.Duration {
			return client.callTool("query_notes", object{"yaml": bases[label]}).elapsed
		})
		reportSpeedup(fmt.Sprintf("first page, %s (%d rows)", label, total), medians[1], medians[0], 10)
		reportSpeedup("query_notes, "+label, medians[2], medians[0], 10)
	}
	client.close()
	for _, label := range slices.Sorted(maps.Keys(bases)) {
		benchmarkViewUpdate(b, label, bases[label], corpora, vaults)
	}
}

func openQuery(b *testing.B, v *vault.Vault, text string) *vault.LiveQuery {
	document, err := view.Parse("", text)
	harness.Must(b, err)
	query, err := v.NewView(nil).OpenQuery(b.Context(), document, 0, "")
	harness.Must(b, err)
	return query
}

// readFirstPage reads what the window does, and returns the number of rows in the view.
func readFirstPage(b *testing.B, query *vault.LiveQuery) (total int) {
	harness.Must(b, query.Read(b.Context(), func(result *view.Result) error {
		result.Columns()
		result.ListGroups()
		result.GetSummaries()
		result.GetRows(0, 50)
		total = result.Total()
		return nil
	}))
	return total
}

// benchmarkViewUpdate times from the write of a note that is a row of the view to its new first page.
func benchmarkViewUpdate(b *testing.B, label, text string, corpora []Corpus, vaults []*vault.Vault) {
	var variants []func() time.Duration
	var rows []view.Row // of the small vault, whose notes the large one has too
	harness.Must(b, openQuery(b, vaults[1], text).Read(b.Context(), func(result *view.Result) error {
		rows = result.GetRows(0, 1000)
		return nil
	}))
	rows = slices.DeleteFunc(rows, func(row view.Row) bool { return corpora[1].Notes[row.Path] == "" })
	if len(rows) == 0 {
		fmt.Printf("%s: no row at 1000 notes\n", label)
		return
	}
	for i, c := range corpora {
		query := openQuery(b, vaults[i], text)
		readFirstPage(b, query)
		round := 0
		variants = append(variants, func() time.Duration {
			round++
			path := rows[round%len(rows)].Path
			harness.WriteFile(b, c.Dir, path, c.Notes[path]+strings.Repeat("x\n", round))
			return measureDuration(func() { readFirstPage(b, query) })
		})
	}
	medians := measureInterleaved(41, variants...)
	reportRatio("100000 against 1000 notes: a changed row, "+label, medians[0], medians[1], 2)
}
