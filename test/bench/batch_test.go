package bench

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/backend/note"
	"sidenote/test/harness"
)

// BenchmarkBatchCalls counts the calls, approvals and undos of three jobs, through the real CLI.
// The baseline is the number of calls that each job took before there were vault-wide tools.
func BenchmarkBatchCalls(b *testing.B) {
	notes := map[string]string{"Draft.md": "---\naliases: [Sketch]\n---\nFirst.\n", "Plan.md": "Second.\n"}
	for i := range 60 {
		notes[fmt.Sprintf("Apps/%d.md", i)] = "---\ntype: App\n---\nAn app.\n"
	}
	for i := range 21 {
		notes[fmt.Sprintf("Log/%d.md", i)] = fmt.Sprintf("#work on [[%s]].\n", []string{"Draft", "Plan"}[min(i/2, 1)])
	}
	model := harness.NewModel(b)
	home := harness.NewHome(b, model.URL)
	dir := harness.CreateDir(b, notes)
	for _, job := range []struct {
		label                string
		call                 demo.Reply
		fileCount, baseCalls int
	}{
		{"a property on 60 notes", harness.CallTool("mcp__vault__set_properties",
			"query", "type:App", "set", object{"platform": "macOS"}), 60, 61},
		{"a tag renamed in 21 notes", harness.CallTool("mcp__vault__rename_tag", "from", "work", "to", "job"), 21, 43},
		{"two notes merged", harness.CallTool("mcp__vault__merge_notes", "from", "Draft", "to", "Plan"), 4, 6},
	} {
		model.On(job.label, job.call)
		server := home.Serve(b, dir)
		turn := server.RunTurn(job.label, events.Allow)
		server.Close()
		if files := harness.RequireEvent[events.Changes](b, turn).Files; len(files) != job.fileCount {
			b.Fatalf("%s changed %d files, expected %d", job.label, len(files), job.fileCount)
		}
		undoCount := 0
		for ; !maps.Equal(notes, readNotes(b, dir)) && undoCount < job.baseCalls; undoCount++ {
			home.MustRun(b, dir, "undo")
		}
		counts := []int{
			len(harness.FilterEvents[events.ToolInput](turn)), len(harness.FilterEvents[events.Ask](turn)), undoCount,
		}
		printRow(job.label+": tool calls, vs one a step", fmt.Sprint(counts[0]), fmt.Sprint(job.baseCalls),
			fmt.Sprintf("%d approval, %d undo (target 1 each)", counts[1], counts[2]),
			slices.Equal(counts, []int{1, 1, 1}))
	}
}

// BenchmarkBatchScaling times each vault-wide tool through `sidenote mcp`, on real notes that all need the change.
func BenchmarkBatchScaling(b *testing.B) {
	home := harness.NewHome(b, "")
	texts := slices.Collect(maps.Values(CreateCorpus(b, 10_000).Notes))
	small := startBatchServer(b, home, texts[:500])
	defer small.close()
	large := startBatchServer(b, home, texts[:5000])
	defer large.close()
	for _, tool := range []string{
		"set_properties", "replace_text", "rename_tag", "rename_property", "rename_heading", "merge_notes",
	} {
		var variants []func() time.Duration
		for _, client := range []*mcpClient{small, large} {
			round := 0
			variants = append(variants, func() time.Duration {
				round++
				return client.callTool(tool, buildBatchArguments(tool, round)).elapsed
			})
		}
		medians := measureInterleaved(*batchRounds, variants...)
		reportRatio(tool+" changing 5,000 notes, vs 500", medians[1], medians[0], 12)
	}
}

var batchRounds = flag.Int("batch-rounds", 3, "the number of calls of each tool in BenchmarkBatchScaling")

// startBatchServer serves a vault with a note for each of texts, in directories of 50.
func startBatchServer(b *testing.B, home harness.Home, texts []string) *mcpClient {
	notes := map[string]string{}
	for round := range *batchRounds + 1 {
		notes[fmt.Sprintf("Hub%d.md", round)] = fmt.Sprintf("## Part%d of hub\n", round)
	}
	for i, text := range texts {
		notes[fmt.Sprintf("notes/%d/%d.md", i/50, i)] =
			"---\nkey0: 1\n---\n#tag0 word0. [[Hub0#Part0 of hub]]\n\n" + text[note.ParseFrontmatter(text).Body:]
	}
	client := startMCP(b, home, harness.CreateDir(b, notes))
	client.callTool("get_vault_context", nil)
	return client
}

// buildBatchArguments returns the arguments that change every note again in each round, from 1.
func buildBatchArguments(tool string, round int) object {
	newRename := func(format string) object {
		return object{"from": fmt.Sprintf(format, round-1), "to": fmt.Sprintf(format, round)}
	}
	switch tool {
	case "set_properties":
		return object{"query": "path:notes/", "set": object{"round": round}}
	case "replace_text":
		words := newRename(" word%d. ")
		return object{"paths": []string{"notes"}, "old": words["from"], "new": words["to"]}
	case "rename_tag":
		return newRename("tag%d")
	case "rename_property":
		return newRename("key%d")
	case "rename_heading":
		arguments := newRename("Part%d of hub")
		arguments["path"] = "Hub0"
		return arguments
	}
	return newRename("Hub%d")
}
