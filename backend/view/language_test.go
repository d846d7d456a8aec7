package view

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"sidenote/backend/index"
	"sidenote/backend/view/expression"
)

func newLanguageSource() Source {
	source := newSource(newIndex(map[string]string{
		"Books/Dune.md": formatNote(
			"Rating: 9", "price: 12.50", `pages: "412"`, "code: 007", "id: 12345678901234567890", "edition: 2020-01-02",
			"read: 2026-12-25", "seen: 2026-12-25T08:00", "owned: true", `lent: "false"`, "empty:", "my key: spaced",
			"评分: 5", `author: "[[Frank|the author]]"`, "genre: [[Sci-fi]]", "tags: [Book/novel, '#space']",
			"shelves:", "  - A", "  -", "  - b", "meta: {isbn: 1, Format: paper}", "cover: '[[dune.jpg]]'",
		) + "[[Herbert#Life]] [map](../Maps/Arrakis.md) ![[dune.jpg]] [[Nowhere]] %%[[Secret]]%% #desert",
		"People/Frank Herbert.md": formatNote("aliases: [Frank, Herbert]", "born: 1920-10-08") + "[[Dune]] [[dune]]",
		"Maps/Arrakis.md":         "# The desert planet\n",
		"Secret.md":               "",
		"dune.jpg":                "",
	}))
	source.Types = index.PropertyTypes{
		"pages": index.TypeNumber, "code": index.TypeText, "edition": index.TypeText, "lent": index.TypeCheckbox,
		"genre": index.TypeMultitext,
	}
	return source
}

var testFormulas = map[string]string{
	"double": "rating * 2", "with space": "formula.double + 1", "a": "formula.b", "b": "1 + formula.a", "blank": "",
}

// languageCases has an expression and its result, as JSON, on each line.
const languageCases = `
1 + 2 * 3 - 8 / 4 % 3 => 5
-(1 + 2) * -2 => 6
!true || 1 < 2 && 2 <= 2 => true
1 == 1 == true => true
[.5, 1e3, 1 / 0, 0 / 0, -0, 5.5 % 2] => [0.5,1000,"Infinity","NaN",0,1.5]
[1e21, 1e-7, 0.1 + 0.2].map(value.toString()) => ["1e+21","1e-7","0.30000000000000004"]
'it\'s' + "\u00e9\n\ud83d\ude00" => "it'sé\n😀"
["a" + 1, 1 + "a", "a" + missing, "6" / 2, [1] + [2]] => ["a1","1a","a",3,[1,2]]
[missing + 1, missing > 1, missing < 1, -missing, missing.lower(), missing.x, missing[0]] => [null,null,null,null,null,null,null]
[missing == null, missing != 0, missing == "", missing.isEmpty(), empty.isEmpty(), !missing] => [true,true,false,true,true,true]
["7" == 7, "a" == "A", "b" > "a", "10" > 9, "x" > 1, [1] == 1, [1, 2] == [1, 2]] => [true,false,true,true,null,true,true]
[if(0, 1, 2), if("", 1), if([], 1, 2), if(true, 1, number("x"))] => [2,null,2,1]
[true || number("x"), false && number("x")] => [true,false]
[rating, RATING, note.rating, note["my key"], note["my" + " key"], 评分] => [9,9,9,"spaced","spaced",5]
[price, pages + 1, code, id, owned, lent] => [12.5,413,"007","12345678901234567890",true,false]
[edition.isType("string"), read.isType("date"), seen, genre, shelves] => [true,true,"2026-12-25T08:00:00",["[[Sci-fi]]"],["A","b"]]
[meta.isbn, meta["format"], meta.keys(), meta.values(), meta.isEmpty()] => [1,"paper",["Format","isbn"],["paper",1],false]
[formula.double, formula["with space"], formula.blank] => [18,19,null]
[number("1e2"), number(true), number(missing), number(duration("1s")), min(3, [1, 2]), max(1, missing, 4)] => [100,1,null,1000,1,4]
[list(1), list([1]), list(missing)] => [[1],[1],[]]
[escapeHTML("<a href=\"x\">&"), html("<b>").isType("html"), icon("star"), image(cover)] => ["&lt;a href=&quot;x&quot;&gt;&amp;",true,"star","![](dune.jpg)"]
random() >= 0 && random() < 1 => true
["Straße".contains("STRASSE"), "abc".containsAll("a", "x"), "abc".containsAny(["x", "C"]), "abc".endsWith("C")] => [true,false,true,false]
[" aB ".trim().lower(), "éCOLE du soir".title(), "a😀b".reverse(), "ab".repeat(2), "😀a".length] => ["ab","École Du Soir","b😀a","abab",3]
["hello".slice(-3), "hello".slice(3, 1), "😀 a".slice(3), "abc"[1], "abc"[7]] => ["llo","","a","b",null]
["a,b".split(","), "abc".split("", 2), "a1b".split(/(\d)/), "ab".split(/(?:)/)] => [["a","b"],["a","b"],["a","1","b"],["a","b"]]
["a.b.c".replace(".", "-"), "aXa".replace(/a/, "-"), "aXA".replace(/a/gi, "-")] => ["a-b-c","-Xa","-X-"]
"Ada King".replace(/(\w+) (?<last>\w+)/, "$<last>, $1x $$ $& $3") => "King, Adax $ Ada King $3"
(1234567).toString().replace(/\B(?=(\d{3})+(?!\d))/g, ",") => "1,234,567"
[/^[/]\/é$/.matches("//é"), /b/.matches(missing), 6 / 2 / 3] => [true,null,1]
[(-2.5).round(), (2.5).round(), (1.256).round(2), (-1.5).abs().ceil(), (1.9).floor()] => [-2,3,1.26,2,1]
[(2.5).toFixed(0), (1.005).toFixed(2), (1).toFixed(1), (1 / 0).toFixed(2)] => ["3","1.00","1.0","Infinity"]
[today(), now(), now().date(), now().time(), date(missing)] => ["2027-01-08","2027-01-08T10:30:00","2027-01-08","10:30:00",null]
[seen.year, seen.month, seen.day, seen.hour, date("2027-01-01 01:02:03.004").millisecond] => [2026,12,25,8,4]
[read + "1w", read - "2 days", read + "1h", date("2027-01-31") + "1M", read + "1y 2M"] => ["2027-01-01","2026-12-23","2026-12-25T01:00:00","2027-02-28","2028-02-25"]
[(today() - read).days, (today() - read).weeks, (seen - read).hours, today() - read] => [14,2,8,"14 days"]
[(date("2021-03-01") - date("2000-03-01")).years, (date("2027-01-01") - date("2027-03-01")).months] => [21,-2]
[read + duration("1d") * 2, (duration("1h") + "30m").minutes, duration("1d") / duration("6h"), duration("2d") > "1d"] => ["2026-12-27",90,4,true]
[read < today(), read == "2026-12-25", read >= "2027-01-01", date(link("2027-01-05")), "on " + read] => [true,true,false,"2027-01-05","on 2026-12-25"]
date("2027-01-01T12:00:00Z") == date("2027-01-01T13:00+01:00") => true
[read.format("ddd, Do MMM YYYY"), read.relative(), (now() + "3h").relative()] => ["Fri, 25th Dec 2026","14 days ago","in 3 hours"]
[shelves.contains("a"), shelves.containsAll("a", "B"), shelves.containsAny("c"), ["ab"].contains("a")] => [true,true,false,false]
[[1, [2, [3]]].flat(), [1, 2].reverse(), [1, 2, 3].slice(-2), [1, "1", 1].unique(), [1, 2].join("-"), [1][5]] => [[1,2,3],[2,1],[2,3],[1,"1"],"1-2",null]
["b10", "B2", null, "á", 10, 9, -1].sort() => [-1,9,10,"á","B2","b10",null]
[[1, 2], [3]].map(value.map(value * 10 + index).length + index) => [2,2]
[[1, 2, 3].filter(value != 2), [1, 2, 3].reduce(acc + value * index, 10), value] => [[1,3],18,null]
[[1, 2, "x", 6].sum(), [1, 2, 6].mean(), [4, 1, 2, 9].median(), [2, 4, 4, 4, 5, 5, 7, 9].stddev(), [].max()] => [9,3,3,2,null]
[[read, today(), 1].earliest(), [read, today()].latest(), [3, 1].min()] => ["2026-12-25","2027-01-08",1]
[file.name, file.basename, file.path, file.folder, file.ext, file.mtime > file.ctime] => ["Dune","Dune","Books/Dune.md","Books","md",true]
[file("dune.jpg").name, file("dune.jpg").basename, file("dune.jpg").folder, file("Nowhere"), file("Arrakis").title] => ["dune.jpg","dune","/",null,"The desert planet"]
[file.tags, tags.contains("#book"), tags.contains("nov"), file.hasTag("x", "BOOK"), file.hasTag("boo")] => [["#Book/novel","#space","#desert"],true,false,true,false]
[file.inFolder("books/"), file.inFolder("Boo"), file.inFolder("/"), file.hasProperty("EMPTY"), file.hasProperty("x")] => [true,false,true,true,false]
file.links.slice(3) => ["[[Herbert#Life|Herbert > Life]]","[[../Maps/Arrakis.md|map]]","[[Nowhere|Nowhere]]","[[dune.jpg|dune.jpg]]"]
[file.embeds.length, file.backlinks.map(value.asFile().path), file.properties.rating, file.file == file] => [1,["People/Frank Herbert.md"],9,true]
[author == link("Frank Herbert"), author == "[[herbert]]", author == this, this == author, author == link("Dune")] => [true,true,true,true,false]
[link("nowhere") == link("Nowhere#A"), link("Nowhere") == link("Elsewhere"), genre.contains(link("sci-fi"))] => [true,false,true]
[file.hasLink(this), file.hasLink("Arrakis"), file.hasLink("Nowhere"), file.hasLink("Secret"), this.file.hasLink(file)] => [true,true,true,false,true]
[author.asFile().properties.born.year, author.linksTo(file), author.contains("fran"), file.asLink("x")] => [1920,true,true,"[[Books/Dune.md|x]]"]
[this.born, this.note.born, this.file.name, this["aliases"][0], this.missing] => ["1920-10-08","1920-10-08","Frank Herbert","Frank",null]
`

func TestLanguage(t *testing.T) {
	source := newLanguageSource()
	for line := range strings.SplitSeq(strings.TrimSpace(languageCases), "\n") {
		text, expected, _ := strings.Cut(line, " => ")
		value := evaluateForFile(t, source, testFormulas, "Books/Dune.md", "People/Frank Herbert.md", text)
		if actual := encodeJSON(t, expression.ToJSON(value)); actual != expected {
			t.Errorf("%s\n  actual %s\nexpected %s", text, actual, expected)
		}
	}
}

func TestErrorsNameTheirCauseAndPosition(t *testing.T) {
	source := newLanguageSource()
	longList := `"a".repeat(2000).split("")`
	for text, expected := range map[string]string{
		`rating >`:            "Expected a value but found the end (column 9 of `rating >`)",
		`评分 = 5`:              `Expected an operator but found "=" (column 4`,
		`"open`:               `The text has no closing " (column 1`,
		`f(1`:                 `Expected ")" but found the end`,
		`+1`:                  `Expected a value but found "+"`,
		`{"a": 1}`:            `Expected a value but found "{"`,
		`/(/.matches("")`:     "is invalid",
		`not(empty(x))`:       `Cannot find function "not" (column 1`,
		`missing.nothing()`:   `Cannot find function "nothing" (column 9`,
		`rating.lower()`:      `Cannot find function "lower" on type Number (column 8`,
		`rating.length`:       `Cannot find field "length" on type Number`,
		`file.nick`:           `Cannot find field "nick" on type File (column 6`,
		`"a".slice()`:         `Function "slice" cannot take 0 arguments`,
		`"a".repeat("x")`:     `Argument 1 of "repeat" must be a Number`,
		`1 + (true * 2)`:      "Invalid operator between Boolean and Number (column 11",
		`!number("x")`:        `Unable to parse "x" as a number. (column 2`,
		`read + "1 mnth"`:     `Unable to parse "1 mnth" as a duration`,
		`date("2027-02-30")`:  "as a date",
		`read + "999999999y"`: "out of range",
		`formula.none`:        `Cannot find formula "none"`,
		`formula.a`:           "The formulas form a cycle: a → b → a",

		strings.Repeat("(", 5000) + "1":                                         "nested deeper than the limit",
		strings.Repeat("1+", 20_000):                                            "longer than the limit",
		`"ab".repeat(1e9)`:                                                      "longer than the limit of 1 MB",
		longList + `.reduce(acc + acc, "a")`:                                    "longer than the limit of 1 MB",
		longList + `.reduce([acc, acc], 1)`:                                     "limit",
		longList + `.reduce([acc], 1)`:                                          "limit",
		longList + `.join("a".repeat(1e6))`:                                     "limit",
		`"a".repeat(1e4).replace(/a/g, "$'")`:                                   "limit",
		`"a".repeat(1e4).replace("a", "a".repeat(1e4))`:                         "limit",
		longList + ".map(" + longList + ".map(" + longList + ".length).length)": "limit of 2000000 steps",
	} {
		value := evaluateForFile(t, source, testFormulas, "Books/Dune.md", "", text)
		if err, ok := value.(*expression.Error); !ok || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.80s: actual %.200q, expected an error with %q", text, expression.ToString(value), expected)
		}
	}
}

func TestFormatPropertyRoundTrips(t *testing.T) {
	ids := []string{"note.a", "note.my key", "note.file", "note.true", "note.a.b", `formula.x"\`, "file.name"}
	for _, id := range ids {
		root, err := expression.Parse(expression.FormatProperty(id))
		if err != nil {
			t.Fatal(err)
		}
		if actual, _ := root.GetPropertyID(); actual != id {
			t.Errorf("actual %q, expected %q", actual, id)
		}
	}
}

// FuzzExpression checks that any text is a JSON value or an error with a position.
func FuzzExpression(f *testing.F) {
	for line := range strings.Lines(languageCases) {
		text, _, _ := strings.Cut(line, " => ")
		f.Add(text)
	}
	source := newLanguageSource()
	f.Fuzz(func(t *testing.T, text string) {
		value := evaluateForFile(t, source, testFormulas, "Books/Dune.md", "People/Frank Herbert.md", text)
		encodeJSON(t, expression.ToJSON(value))
		expression.AppendSortKey(nil, value, true)
		if err, ok := value.(*expression.Error); ok && text != "" && err.Expression == "" {
			t.Errorf("the error has no position: %v", err)
		}
	})
}

// FuzzViewFile checks that any text of either format is an error or a result that can be read in full.
func FuzzViewFile(f *testing.F) {
	for _, text := range append(incrementalViews, tolariaBoard) {
		f.Add(text)
	}
	source := newLanguageSource()
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range []string{"a.base", "views/a.yml"} {
			result, err := tryOpenView(t, source, file, text, "Books/Dune.md")
			if err != nil {
				continue
			}
			encodeJSON(t, []any{describeResult(result), result.PlanNewNote()})
			if rows := result.GetRows(0, 100); len(rows) != result.Total() {
				t.Errorf("%d rows of a total of %d", len(rows), result.Total())
			}
		}
	})
}

func TestAnEndedContextStopsTheEvaluation(t *testing.T) {
	document, _ := Parse("", "filters: rating > 1")
	result, _ := NewResult(document, 0, "")
	expired, cancel := context.WithDeadlineCause(t.Context(), time.Time{}, errTimeLimit)
	defer cancel()
	source := newLanguageSource()
	if err := result.Update(expired, source); err == nil || !strings.Contains(err.Error(), "longer than the limit") {
		t.Fatalf("actual error %v", err)
	}
	if err := result.Update(t.Context(), source); err != nil || listRowNames(result) != "Dune" {
		t.Errorf("the next update gave %v", err)
	}

	result = openBase(t, source, "views: [{order: rating, summaries: {rating: Sum}}]", "")
	abandoned, abandon := context.WithCancel(t.Context())
	updateErr := result.Update(abandoned, source)
	abandon()
	stopped := result.GetSummaries()["note.rating"]
	if err := errors.Join(updateErr, result.Update(t.Context(), source)); err != nil {
		t.Fatal(err)
	}
	if sum := result.GetSummaries()["note.rating"]; stopped.Kind != CellError || sum.Text != "9" {
		t.Errorf("the sum was %v when stopped, and then %v", stopped, sum)
	}
}
