package bench

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/test/harness"
)

// A vaultShape is a vault structure unlike that of the public vaults. Each has Hub.md, and most of its files in the
// directory "pile".
type vaultShape struct {
	name string
	size int
	fill func(files map[string]string, getProse func(int) string, size int)
}

var shapes = []vaultShape{
	{"flat", 40_000, func(files map[string]string, getProse func(int) string, size int) {
		for i := range size {
			files[fmt.Sprintf("pile/Note %d.md", i)] = fmt.Sprintf("%s\n[[Note %d]]\n", getProse(i), i/2)
		}
	}},
	// One directory per note, and every note has the same name.
	{"deep", 10_000, func(files map[string]string, getProse func(int) string, size int) {
		for i := range size {
			directory := fmt.Sprintf("pile/%d/%sat %d", i/40, strings.Repeat("down/", i%40), i)
			files[directory+"/index.md"] = fmt.Sprintf("%s\n[[at %d/index]]\n", getProse(i), i/2)
		}
	}},
	// The notes grow with size, to about a megabyte.
	{"long", 1000, func(files map[string]string, getProse func(int) string, size int) {
		for n := range 60 {
			var text strings.Builder
			for i := range size {
				text.WriteString(getProse(n*size+i) + "\n")
			}
			files[fmt.Sprintf("pile/Book %d.md", n)] = text.String()
		}
	}},
	{"attachments", 40_000, func(files map[string]string, getProse func(int) string, size int) {
		for i := range size {
			files[fmt.Sprintf("pile/%d/Image %d.png", i/1000, i)] = "\x89PNG"
			files[fmt.Sprintf("Album %d.md", i/200)] += fmt.Sprintf("![[Image %d.png]]\n", i)
		}
		for i := range size / 200 {
			files[fmt.Sprintf("Album %d.md", i)] += getProse(i)
		}
	}},
	{"backlinks", 10_000, func(files map[string]string, getProse func(int) string, size int) {
		var hub strings.Builder
		for i := range size {
			files[fmt.Sprintf("pile/%d/Note %d.md", i/100, i)] = "See [[Hub]].\n\n" + getProse(i)
			fmt.Fprintf(&hub, "- [[pile/%d/Note %d]]\n", i/100, i)
		}
		files["Hub.md"] += hub.String()
	}},
}

func (s vaultShape) createCorpus(b *testing.B, size int) Corpus {
	var texts []string
	for _, c := range LoadSourceCorpora(b) {
		for _, name := range slices.Sorted(maps.Keys(c.Notes)) {
			texts = append(texts, c.Notes[name])
		}
	}
	files := map[string]string{"Hub.md": "# Hub\n\nIt alone says unheardof.\n\n"}
	s.fill(files, func(i int) string { return texts[i*7919%len(texts)] }, size)
	dir := CreateCachedDir(b, fmt.Sprint(s.name, "-", size), files)
	maps.DeleteFunc(files, func(name, _ string) bool { return !strings.HasSuffix(name, ".md") })
	return Corpus{s.name, dir, files}
}

// BenchmarkShapes measures every command and tool on vaults of unusual shapes, against the same shape at a quarter of
// the size. Linear work takes 4 times as long, and quadratic work 16 times; the threshold is 8.
func BenchmarkShapes(b *testing.B) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			home := harness.NewHome(b, "")
			corpora := []Corpus{s.createCorpus(b, s.size), s.createCorpus(b, s.size/4)}
			corpora[0].benchmarkLoading(b, home, "unheardof")
			var clients []*mcpClient
			for _, c := range corpora {
				client := startMCP(b, home, c.Dir)
				defer client.close()
				client.callTool("get_vault_context", nil)
				clients = append(clients, client)
			}
			corpora[0].reportMemory(clients[0])
			for _, call := range listTimedCalls() {
				var variants []func() time.Duration
				for _, client := range clients {
					round := 0
					variants = append(variants, func() time.Duration {
						round++
						return client.callTool(call.tool, call.arguments(round)).elapsed
					})
				}
				medians := measureInterleaved(3, variants...)
				reportRatio(fmt.Sprintf("%s, against a quarter: %s %s", s.name, call.tool, call.name), medians[0],
					medians[1], 8)
			}
		})
	}
}

type timedCall struct {
	tool, name string
	arguments  func(round int) object
}

func listTimedCalls() []timedCall {
	newFixedArguments := func(arguments object) func(int) object { return func(int) object { return arguments } }
	newRenameArguments := func(name string) func(int) object {
		return func(round int) object {
			return object{"from": name + strings.Repeat("x", round-1), "to": name + strings.Repeat("x", round)}
		}
	}
	buildNewNotePath := func(round int) string { return fmt.Sprintf("pile/New %d/Note.md", round) }
	return []timedCall{
		{"get_vault_context", "", newFixedArguments(nil)},
		{"search_notes", "(rare)", newFixedArguments(object{"query": "unheardof"})},
		{"search_notes", "(common)", newFixedArguments(object{"query": "e"})},
		{"search_notes", "(filters)", newFixedArguments(object{"query": "path:pile -tag:a OR [type]"})},
		{"get_note", "", newFixedArguments(object{"path": "Hub"})},
		{"get_links", "", newFixedArguments(object{"path": "Hub"})},
		{"find_broken_links", "", newFixedArguments(nil)},
		{"append_to_note", "", newFixedArguments(object{"path": "Hub", "text": "More."})},
		{"set_properties", "", func(round int) object { return object{"path": "Hub", "set": object{"round": round}} }},
		{"create_note", "", func(round int) object {
			return object{"path": buildNewNotePath(round), "content": "[[Hub]]"}
		}},
		{"trash_note", "", func(round int) object { return object{"path": buildNewNotePath(round)} }},
		{"move_note", "(the hub)", newRenameArguments("Hub")},
		{"move_note", "(the pile)", newRenameArguments("pile")},
	}
}
