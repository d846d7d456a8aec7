package index

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/note"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

var languageVault = files{
	"Recipe.md": "---\nrating: 7\nstatus: In progress\ntags: [Food/cake]\nserved: 2027-01-31 09:00\n---\n# Cake\n" +
		"mix flour\nand sugar\n\nbake it\n## Later\nadd cream #topping\n",
	"Mill.md": "---\nrating: \"10\"\nstatus:\nsizes: [1, 25]\n---\nFlour mix, US style.\r\nCafé 2027-03-04\r\n",
	"work/Todo.md": "---\nrating: high\nstatus: done\ndue date: \"[[2026-12-01]]\"\n---\n" +
		"- [ ] call Bob\n  about sugar\n- [x] email Bob #work\n- call us\n\n```\n- [ ] flour\nsugar\n```\n",
	"work/Table.md":  "| flour |\n|---|\n| cream |\n\nf(x) at /usr/bin, Straße (s)he note:this",
	"work/cake.png":  "",
	"Flour sack.pdf": "",
}

// rankFiles runs q both on the index of content and without it, and requires the same result.
func rankFiles(t rapid.TB, content files, q *Query, options RankOptions) *Ranking {
	ctx := context.Background()
	indexed := buildIndex(content).Filter(nil).StartSearch(q, options)
	if err := q.FinishSearch(ctx, indexed, func(f *File) string { return content[f.Path] }); err != nil {
		t.Fatal(err)
	}
	unindexed := &Ranking{RankOptions: options}
	for path, text := range content {
		if !note.IsNote(path) && !q.MayMatchAttachments() {
			continue
		}
		if err := new(Parser).RankUnindexed(ctx, q, unindexed, Source{Path: path, Text: text}); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(listPaths(indexed), listPaths(unindexed)); diff != "" || indexed.Total != unindexed.Total {
		t.Fatalf("%d matches with the index, %d without: %s", indexed.Total, unindexed.Total, diff)
	}
	return indexed
}

func listPaths(ranking *Ranking) (paths []string) {
	for _, f := range ranking.Files() {
		paths = append(paths, f.Path)
	}
	return paths
}

func mustParseQuery(t rapid.TB, text string) *Query {
	q, err := ParseQuery(text)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestObsidianOperators(t *testing.T) {
	for _, c := range [][2]string{
		{"flour (cream OR bob)", "Recipe Table Todo"},
		{"flour -(cream bake)", "Mill Table Todo"},
		{"-(bob OR (mix -bake))", "Recipe Table"},
		{"(f(x) OR nothing)", "Table"},
		{`/\d{4}-03/`, "Mill"},
		{"/^café 2.*4$/", "Mill"},
		{"/cafe/", ""},
		{`/style\.\ncaf/`, "Mill"},
		{"/straße|nothing/", "Table"},
		{"/mix(?! flour)/", "Mill"},
		{`/\u00e9/ /\p{Lu}/`, "Mill"},
		{"/^rec/", "Recipe"},
		{`file:/^t.*\.md$/`, "Table Todo"},
		{"path:work", "Table Todo cake.png"},
		{"file:(.png OR .pdf) -path:work", "Flour sack.pdf"},
		{"file:.png OR sack", "cake.png"},
		{"-path:work", "Mill Recipe"},
		{"tag:(work OR food)", "Recipe Todo"},
		{"tag:/^#top/", "Recipe"},
		{"content:recipe", ""},
		{"content:(flour -mix)", "Table Todo"},
		{"match-case:US", "Mill"},
		{"MATCH-CASE:(Flour ignore-case:us)", "Mill"},
		{"match-case:Cafe", ""},
		{"match-case:/[A-Z]{2}/", "Mill"},
		{"match-case:tag:Food", "Recipe"},
		{"match-case:tag:food", ""},
		{"line:(mix flour)", "Mill Recipe"},
		{"line:(flour sugar)", ""},
		{"line:(flour -mix)", "Table Todo"},
		{"flour -line:(mix flour)", "Table Todo"},
		{"line:(match-case:Flour mix)", "Mill"},
		{"line:(cream tag:topping)", "Recipe"},
		{"line:(bake tag:topping)", ""},
		{"block:(flour sugar)", "Recipe Todo"},
		{"block:(flour bake)", ""},
		{"block:(call email)", ""},
		{"block:(flour cream)", "Table"},
		{"section:(flour bake)", "Recipe"},
		{"section:(bake cream)", ""},
		{"task:bob", "Todo"},
		{"task:(call sugar)", "Todo"},
		{"task:(flour OR /\\bus/)", ""},
		{"task-todo:email", ""},
		{"task-done: email", "Todo"},
		{`task-todo:""`, "Todo"},
		{`-task:""`, "Mill Recipe Table"},
		{"[rating:>6]", "Mill Recipe"},
		{"[rating:> 7]", "Mill"},
		{"[rating:<=7]", "Recipe"},
		{"[rating:>5 <10]", "Recipe"},
		{"[sizes:>20]", "Mill"},
		{"[served OR due date:<2027-01-31]", "Todo"},
		{"[served:>=2027-01-31T09:00]", "Recipe"},
		{"[status:null]", "Mill"},
		{`[status:"null"]`, ""},
		{"[status:in progress OR done]", "Recipe Todo"},
		{"[status:(progress in)]", "Recipe"},
		{"[status:(-done -null)]", "Recipe"},
		{"[/^s/:/^25$/]", "Mill"},
		{"([status:done] OR [sizes])", "Mill Todo"},
		{"match-case:[status:In]", "Recipe"},
		{"match-case:[status:in]", ""},
		{"note:this", "Table"},
		{"/usr/bin (s)he", "Table"},
	} {
		q, err := ParseStrictQuery(c[0])
		if err != nil {
			t.Errorf("%s: %v", c[0], err)
			continue
		}
		var stems []string
		for _, path := range listPaths(rankFiles(t, languageVault, q, RankOptions{Limit: 10})) {
			stems = append(stems, note.GetStem(path))
		}
		slices.Sort(stems)
		if actual := strings.Join(stems, " "); actual != c[1] {
			t.Errorf("%s: actual %q, expected %q", c[0], actual, c[1])
		}
	}
}

func TestMalformedOperatorIsNamed(t *testing.T) {
	for query, expected := range map[string]string{
		"line:(a b": "line:(", "a (b OR c": "closing parenthesis", "(a b)c": `"c"`, "(a OR b))": `")"`, "( )": "empty",
		"task-todo:": "task-todo:", "(a tag:)": "tag:", "tag:#": "tag:", "/[a/": "/[a/", "path:/(/": "/(/",
		"[rating:>]": ">", "[rating:>high]": ">high", "[status:done": "[status:",
		strings.Repeat("( ", 40) + "a" + strings.Repeat(" )", 40): "limit of 32",
		strings.Repeat("line:", 40) + "a":                         "limit of 32",
	} {
		q := mustParseQuery(t, query)
		warning, _ := q.Diagnose(1) // no error with a match
		_, zeroErr := q.Diagnose(0)
		_, strictErr := ParseStrictQuery(query)
		if zeroErr == nil || strictErr == nil || !strings.Contains(zeroErr.Error(), expected) ||
			!strings.Contains(warning, expected) {
			t.Errorf("%s: actual %q, %v, %v; expected %q", query, warning, zeroErr, strictErr, expected)
		}
	}
	for _, query := range []string{"/ab+", "/a/i", "a OR", "a b)", "[a:1][b:2]", "line:()"} {
		q := mustParseQuery(t, query)
		hint, err := q.Diagnose(0)
		if warning, _ := q.Diagnose(1); warning != "" || err != nil || !strings.Contains(hint, "as plain text") {
			t.Errorf("%s: actual %q with a match, and %q, %v with none", query, warning, hint, err)
		}
	}
}

func TestMatchingLines(t *testing.T) {
	for _, c := range []struct {
		query, path string
		expected    []Line
	}{
		{"cafe -bob flour", "Mill.md", []Line{
			{6, "Flour mix, US style.", []string{"Flour"}}, {7, "Café 2027-03-04", []string{"Café"}},
		}},
		{`/\d+-\d+/`, "Mill.md", []Line{{7, "Café 2027-03-04", []string{"2027-03"}}}},
		{"line:(call -us)", "work/Todo.md", []Line{{6, "[ ] call Bob", []string{"call"}}}},
		{"task:sugar", "work/Todo.md", []Line{{6, "[ ] call Bob", nil}, {7, "about sugar", []string{"sugar"}}}},
		{"[sizes:>2]", "Mill.md", []Line{{4, "sizes: 1, 25", nil}}},
		{"tag:topping", "Recipe.md", []Line{{13, "add cream #topping", []string{"#topping"}}}},
	} {
		f := buildIndex(languageVault).GetFile(c.path)
		actual, err := mustParseQuery(t, c.query).BuildExcerpts(t.Context(), f, languageVault[c.path], 2)
		if diff := cmp.Diff(c.expected, actual.Lines); diff != "" || err != nil || actual.HasMoreLines {
			t.Errorf("%s: %v, %t, %s", c.query, err, actual.HasMoreLines, diff)
		}
	}
}

// A random query is compared with a direct evaluation, which has no index, no folding and one pass.
func TestQueryAgreesWithDirectEvaluation(t *testing.T) {
	type model struct {
		query   string
		matches func(text string) bool
	}
	words := rapid.SampledFrom([]string{"abc", "ABC", "bcd", "d", "汉字"})
	var drawModel func(t *rapid.T, depth int) model
	drawModel = func(t *rapid.T, depth int) model {
		kind := rapid.IntRange(0, min(2+4*depth, 6)).Draw(t, "kind")
		word := words.Draw(t, "word")
		switch kind {
		case 0:
			return model{word, func(text string) bool { return strings.Contains(note.Fold(text), note.Fold(word)) }}
		case 1:
			return model{"match-case:" + word, func(text string) bool { return strings.Contains(text, word) }}
		case 2:
			return model{"/^" + word + "/", func(text string) bool {
				return strings.Contains(note.Fold("\n"+text), note.Fold("\n"+word))
			}}
		}
		a := drawModel(t, depth-1)
		b := drawModel(t, depth-1)
		return []model{
			{"(" + a.query + " " + b.query + ")", func(text string) bool { return a.matches(text) && b.matches(text) }},
			{"(" + a.query + " OR " + b.query + ")", func(s string) bool { return a.matches(s) || b.matches(s) }},
			{"-(" + a.query + ")", func(text string) bool { return !a.matches(text) }},
			{"line:(" + a.query + ")", func(text string) bool {
				return slices.ContainsFunc(strings.Split(text, "\n"), a.matches)
			}},
		}[kind-3]
	}
	lines := rapid.Map(rapid.SliceOfN(words, 1, 3), func(words []string) string { return strings.Join(words, " ") })
	rapid.Check(t, func(t *rapid.T) {
		m := drawModel(t, 3)
		content := files{}
		var expected []string
		for _, path := range []string{"1.md", "2.md", "3.md", "4.md"} {
			text := strings.Join(rapid.SliceOfN(lines, 1, 4).Draw(t, "lines"), "\n")
			content[path] = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "eol"))
			if m.matches(text) {
				expected = append(expected, path)
			}
		}
		actual := listPaths(rankFiles(t, content, mustParseQuery(t, m.query), RankOptions{Limit: 4, Order: ByName}))
		if diff := cmp.Diff(expected, actual); diff != "" {
			t.Fatal(m.query, diff)
		}
	})
}

func TestEachPageOfAnOrderIsAPrefixOfTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		order := rapid.SampledFrom(allOrders).Draw(t, "order")
		ix := New()
		for _, name := range rapid.SliceOfN(rapid.StringMatching(`[ab]\d{1,2}`), 50, 120).Draw(t, "names") {
			f := new(Parser).Parse(Source{Path: name + ".md", Text: strings.Repeat("word ", 1+int(name[1]%4))})
			f.modified = int64(name[1] % 3)
			f.created = int64(name[1] % 5)
			ix.Put(f)
		}
		q := mustParseQuery(t, "word")
		whole := listPaths(ix.Filter(nil).StartSearch(q, RankOptions{Limit: 200, Order: order}))
		page := listPaths(ix.Filter(nil).StartSearch(q, RankOptions{Limit: 2, Order: order}))
		if diff := cmp.Diff(whole[:min(2, len(whole))], page); diff != "" {
			t.Fatal(diff)
		}
	})
}

// For any query, a search without an index must agree with an indexed one, and nothing may panic.
func FuzzQuery(f *testing.F) {
	for _, query := range []string{
		"art", `-"a b" OR tag:ideas`, "[status:in] path:n", "-tag:ideas type:x", `"`, "[[", "- OR OR", "识", "-file:a",
		"line:(a -(b OR /c+/))", `task-todo:"" block:bob`, "[rating OR /s/:>=5 OR null]", "match-case:section:US",
	} {
		f.Add(query)
	}
	f.Fuzz(func(t *testing.T, query string) { checkQueryInvariants(t, query) })
}

// Random bytes seldom spell an operator, so this test joins pieces of the syntax.
func TestQueryOfRandomSyntax(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		" ", " ", "(", ")", "[", "]", ":", `"`, "“", "-", "/", `\`, " OR ", "<", ">", "=", "5", "null", "line:",
		"block:", "task:", "tag:", "path:", "match-case:", "content:", "status", "flour",
		"é", "\u0301", "\u00a0", ".*", "$", "#",
	})
	rapid.Check(t, func(t *rapid.T) {
		checkQueryInvariants(t, strings.Join(rapid.SliceOfN(piece, 1, 12).Draw(t, "pieces"), ""))
	})
}

func checkQueryInvariants(t rapid.TB, query string) {
	content := maps.Clone(sampleVault)
	maps.Copy(content, languageVault)
	ix := buildIndex(content)
	ix.SearchNames(query, 3)
	q, err := ParseQuery(query)
	if err != nil {
		return
	}
	ctx := context.Background()
	for _, file := range ix.files {
		if _, err := q.BuildExcerpts(ctx, file, content[file.Path], 3); err != nil {
			t.Skip(err) // a regular expression reached its limit
		}
	}
	rankFiles(t, content, q, RankOptions{Limit: 100})
	tasks := ix.Filter(nil).FindTasks(TaskSelection{Status: AllTasks, Query: q})
	if err := tasks.ApplyQuery(ctx, func(f *File) string { return content[f.Path] }); err != nil {
		t.Fatal(err)
	}
}
