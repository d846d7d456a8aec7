package index

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func rankPaths(t rapid.TB, v View, question string) (paths []string, scorer *Scorer) {
	t.Helper()
	q, err := ParseQuestion(question)
	if err != nil {
		t.Fatalf("%q: %v", question, err)
	}
	ranked, scorer := v.RankByQuestion(q, Exclusions{}, 100)
	for _, f := range ranked {
		paths = append(paths, f.Path)
	}
	return paths, scorer
}

func TestQuestionRanksTheAnswerFirst(t *testing.T) {
	v := buildIndex(files{
		"Pricing.md":               "We decided to price each seat at twelve dollars.",
		"Hiring.md":                "What did we say? We hired a designer, and decided on the office.",
		"Ada.md":                   "---\naliases: [Countess]\n---\nLikes café tables.",
		"Ada and others.md":        "Ada, Ada and Ada.",
		"Seating.md":               "The overpriced unseated chairs.",
		"2026-03-04.md":            "Planted tomatoes.",
		"2026-04-03.md":            "Planted beans in 2026, row 03 and 04.",
		"Versions.md":              "Shipped 1.2.30 and 11.2.3.",
		"Release.md":               "Shipped 1.2.3.",
		"The Who.md":               "A band.",
		"咖啡.md":                    "咖啡因的半衰期长达六小时，睡前不要摄入。",
		"绿茶.md":                    "绿茶每天一两杯，用Obsidian记录。",
		"会議.md":                    "来週の会議で予算について話し合います。",
		"猫.md":                     "うちの猫はサーモンが好きです。",
		"昼食.md":                    "きのうはうどんを食べました。",
		"Книги.md":                 "Я прочитал интересную книгу о путешествиях.",
		"Archive/Meeting notes.md": "Nothing happened.",
	}).Filter(nil)
	for question, expected := range map[string]string{
		"What did we decide about the prices of seats?": "Pricing.md",
		"who is the COUNTESS":                           "Ada.md",
		"cafe":                                          "Ada.md",
		"Ada?":                                          "Ada.md",
		"what did I plant on 4 March 2026":              "2026-03-04.md",
		"What was planted on April 3rd?":                "2026-04-03.md",
		"2026年3月4日种了什么":                                 "2026-03-04.md",
		"when was 1.2.3 shipped":                        "Release.md",
		"the who":                                       "The Who.md",
		"睡前几小时不能喝咖啡？":                                   "咖啡.md",
		"obsidian":                                      "绿茶.md",
		"予算はいつ話し合いますか":                                  "会議.md",
		"猫は何が好きですか？":                                    "猫.md",
		"うどんはいつ？":                                       "昼食.md",
		"какие путешествия":                             "Книги.md",
	} {
		if paths, _ := rankPaths(t, v, question); len(paths) == 0 || paths[0] != expected {
			t.Errorf("%q: actual %q, expected %q first", question, paths, expected)
		}
	}
	if paths, _ := rankPaths(t, v, "seat price"); slices.Contains(paths[:1], "Seating.md") {
		t.Errorf("the inside of a word matched: %q", paths)
	}
	if paths, _ := rankPaths(t, v, "zebra"); paths != nil {
		t.Errorf("actual %q, expected no note", paths)
	}
}

func TestLongPageCompetesByItsBestPassage(t *testing.T) {
	var log strings.Builder
	for day := range 400 {
		fmt.Fprintf(&log, "## Day %d\n\nWalked the dog, and answered the usual letters about the garden.\n\n", day)
		if day == 250 {
			log.WriteString("### Plumber\n\nHe said that the boiler warranty expires in June.\n\n")
		}
	}
	content := files{"Log.md": log.String(), "Car.md": "The warranty is in the drawer.", "Heat.md": "An old boiler."}
	for i := range 20 {
		content[fmt.Sprint(i, ".md")] = "Some unrelated words."
	}
	ix := buildIndex(content)
	paths, scorer := rankPaths(t, ix.Filter(nil), "When does the boiler warranty expire?")
	if paths[0] != "Log.md" {
		t.Errorf("actual %q", paths)
	}
	const sentence = "He said that the boiler warranty expires in June."
	expected := Passage{sentence, "Plumber", 1007, Snippet{sentence, 1007, []string{"boiler", "warranty", "expires"}}}
	for _, lineEnding := range []string{"\n", "\r\n"} {
		actual := scorer.FindPassage(ix.GetFile("Log.md"), strings.ReplaceAll(log.String(), "\n", lineEnding))
		if diff := cmp.Diff(expected, actual); diff != "" {
			t.Errorf("%q (-expected +actual):\n%s", lineEnding, diff)
		}
	}
}

func TestPassageInheritsItsHeadingsAndTitle(t *testing.T) {
	for _, test := range []struct{ text, question, expected string }{
		{"## Ana\n### Budget\nten\n## Ben\n### Budget\nsix\n", "Ben's budget", "six"},
		{"- ## 1.0\n\t- Fixed sync\n- ## 2.0\n\t- Fixed sync again\n", "sync in 2.0", "\t- Fixed sync again"},
		{"---\ntitle: Note\n---\n\nThe body.\n", "note", "The body."},
		{"---\nauthor: Kelly\n---\nThe body.\n", "note by Kelly", "---\nauthor: Kelly\n---"},
		{"", "note", ""},
	} {
		ix := buildIndex(files{"Note.md": test.text})
		_, scorer := rankPaths(t, ix.Filter(nil), test.question)
		if actual := scorer.FindPassage(ix.GetFile("Note.md"), test.text).Text; actual != test.expected {
			t.Errorf("%q in %q: actual %q, expected %q", test.question, test.text, actual, test.expected)
		}
	}
}

func TestEveryInflectionStartsWithItsStemPrefix(t *testing.T) {
	stems := stemmer{}
	const roots = "hop happ relat possib sens stud nation organ frequen книг бега"
	for root := range strings.FieldsSeq(roots) {
		for suffix := range strings.FieldsSeq("s es ed ing e y ies ied ily iness ional ility le ly cy ization ами ю") {
			word := root + suffix
			if prefix := getStemPrefix(stems.getStem(word)); !strings.HasPrefix(word, prefix) {
				t.Errorf("%q does not start with %q", word, prefix)
			}
		}
	}
}

var passageTextGenerator = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
	"run ", "Running ", "ÉTÉ ", "e\u0301te ", "Straße ", "budget", "会议", "予算の", "2026-03-04", "\n", "\n\n", "\n## ",
	". ", "[[Ada]]", "---\n", "İ", strings.Repeat("filler ", 60), strings.Repeat("字", 300),
}), 0, 30), func(parts []string) string { return strings.Join(parts, "") })

func TestHiddenNotesDoNotAffectRankingOrRelatedNotes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		visible, all := files{}, files{}
		for i, text := range rapid.SliceOfN(passageTextGenerator, 1, 12).Draw(t, "notes") {
			path := fmt.Sprint("hidden/", i, ".md")
			if i%2 == 0 {
				path = fmt.Sprint(i, ".md")
				visible[path] = text
			}
			all[path] = text
		}
		question := "run " + rapid.SampledFrom([]string{"ete budget", "会议 strasse", "2026-03-04 ada"}).Draw(t, "words")
		listResults := func(v View) []any {
			paths, scorer := rankPaths(t, v, question)
			results := []any{paths, scorer.weights, scorer.averageLength}
			for _, f := range v.ListRelatedNotes("0.md", Exclusions{}, 5) {
				results = append(results, f.Path)
			}
			return results
		}
		filtered := buildIndex(all).Filter(func(path string) bool { return !strings.HasPrefix(path, "hidden/") })
		if diff := cmp.Diff(listResults(buildIndex(visible).Filter(nil)), listResults(filtered)); diff != "" {
			t.Fatalf("(-deleted +hidden):\n%s", diff)
		}
	})
}

func TestPassageIsABoundedSubstringAtItsLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := passageTextGenerator.Draw(t, "text")
		question := "x " + passageTextGenerator.Draw(t, "question")
		ix := buildIndex(files{"Note.md": text})
		_, scorer := rankPaths(t, ix.Filter(nil), question[:min(len(question), maxQueryBytes/2)])
		passage := scorer.FindPassage(ix.GetFile("Note.md"), text)
		lines := strings.SplitAfter(text, "\n")[passage.Line-1:]
		offset := strings.Index(strings.Join(lines, ""), passage.Text)
		isAtLine := 0 <= offset && offset <= len(lines[0])
		if !isAtLine || len(passage.Text) > maxPassageBytes+utf8.UTFMax || !utf8.ValidString(passage.Text) {
			t.Fatalf("%+v", passage)
		}
	})
}

func TestLongQuestionKeepsItsRarestTerms(t *testing.T) {
	var common strings.Builder
	for i := range 3 * maxTerms {
		fmt.Fprintf(&common, "word%d ", i)
	}
	v := buildIndex(files{"A.md": common.String(), "B.md": common.String(), "C.md": common.String() + "zebra"})
	if paths, _ := rankPaths(t, v.Filter(nil), common.String()+"zebra"); paths[0] != "C.md" {
		t.Errorf("actual %q", paths)
	}
}

func TestRelatedNotesOmitLinkedAndExcludedOnes(t *testing.T) {
	const subject = "Feed the sourdough starter with rye flour. "
	exclusions, err := ParseExclusions([]string{"Old/"})
	if err != nil {
		t.Fatal(err)
	}
	content := files{
		"Bread.md": subject + "[[Linked]]", "Similar.md": "A rye starter makes a sour sourdough.", "Linked.md": subject,
		"Backlink.md": subject + "[[Bread]]", "Old/Copy.md": subject,
	}
	for i := range 20 {
		content[fmt.Sprint(i, ".md")] = "File the tax return in April."
	}
	related := buildIndex(content).Filter(nil).ListRelatedNotes("Bread.md", exclusions, 5)
	if len(related) != 1 || related[0].Path != "Similar.md" {
		t.Errorf("actual %+v, expected only Similar.md", related)
	}
}
