package view

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/index"
	"sidenote/backend/view/expression"
)

// An oracle is oracle.json of callumalpass/obsidian-bases-expression (Callum Alpass, MIT):
// expressions with the results that a live Obsidian gave.
type oracle struct {
	Context struct {
		Now      time.Time
		Timezone string
		File     oracleFile
		Files    []oracleFile
		Formulas map[string]string
	}
	Cases []struct {
		Expression, Assertion, KnownDivergence string
		Expected                               any
	}
}

type oracleFile struct {
	Path          string
	Size          int64
	Ctime, Mtime  time.Time
	Properties    json.RawMessage
	Tags          []string
	Links, Embeds []struct{ Path, Display string }
}

// TestOracle runs if SIDENOTE_BASES_ORACLE is the path of oracle.json.
func TestOracle(t *testing.T) {
	path := os.Getenv("SIDENOTE_BASES_ORACLE")
	if path == "" {
		t.Skip("SIDENOTE_BASES_ORACLE is not set")
	}
	var o oracle
	data, err := os.ReadFile(path)
	if err = cmp.Or(err, json.Unmarshal(data, &o)); err != nil {
		t.Fatal(err)
	}
	defer func(original *time.Location) { time.Local = original }(time.Local)
	if time.Local, err = time.LoadLocation(o.Context.Timezone); err != nil {
		t.Fatal(err)
	}
	ix := index.New()
	for _, f := range o.Context.Files {
		ix.Put(new(index.Parser).Parse(index.Source{
			Path: f.Path, Text: f.rebuildText(t), Size: f.Size, Created: f.Ctime, Modified: f.Mtime,
		}))
	}
	source := Source{Files: ix.Filter(nil), Now: o.Context.Now.Local()}
	checkedCount := 0
	for _, c := range o.Cases {
		if c.KnownDivergence != "" {
			continue
		}
		checkedCount++
		value := evaluateForFile(t, source, o.Context.Formulas, o.Context.File.Path, "", c.Expression)
		actual := convertToOracleForm(c.Expression, value)
		if number, ok := value.(float64); ok && c.Assertion == "range01" && 0 <= number && number < 1 {
			continue
		}
		if encodeJSON(t, actual) != encodeJSON(t, c.Expected) {
			t.Errorf("%s\n  actual %s\nexpected %s", c.Expression, encodeJSON(t, actual), encodeJSON(t, c.Expected))
		}
	}
	t.Logf("checked %d of %d expressions", checkedCount, len(o.Cases))
}

// convertToOracleForm follows the oracle's notation: a link is its target, an error has no position,
// and an expression that the parser rejects is null.
func convertToOracleForm(text string, value any) any {
	if _, err := expression.Parse(text); err != nil {
		return nil
	}
	switch value := value.(type) {
	case *index.Wikilink:
		return value.Target
	case *expression.Error:
		return map[string]any{"error": value.Message}
	}
	return expression.ToJSON(value)
}

// rebuildText returns a note with the properties, links and tags that Obsidian reported, since the oracle has no
// texts. The reported links are those of the frontmatter, then those of the body, then the embeds.
func (f oracleFile) rebuildText(t *testing.T) string {
	var properties map[string]any
	if err := json.Unmarshal(f.Properties, &properties); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for key, value := range properties {
		lines = append(lines, encodeJSON(t, key)+": "+encodeJSON(t, restoreLinks(value)))
	}
	slices.SortFunc(lines, func(a, b string) int { // source order
		getOffset := func(line string) int { return strings.Index(string(f.Properties), strings.Split(line, ":")[0]) }
		return getOffset(a) - getOffset(b)
	})
	text := formatNote(lines...)
	bodyStart := strings.Count(text, "[[") + strings.Count(text, "](")
	for _, link := range f.Links[bodyStart : len(f.Links)-len(f.Embeds)] {
		switch {
		case link.Display == strings.ReplaceAll(link.Path, "#", " > "):
			text += fmt.Sprintf("[[%s]]\n\n", link.Path)
		case strings.HasSuffix(link.Path, ".md") && !strings.Contains(link.Path, "%"):
			text += fmt.Sprintf("[%s](<%s>)\n\n", link.Display, link.Path)
		default:
			text += fmt.Sprintf("[[%s|%s]]\n\n", link.Path, link.Display)
		}
	}
	for _, embed := range f.Embeds {
		text += fmt.Sprintf("![[%s|%s]]\n\n", embed.Path, embed.Display)
	}
	for _, tag := range f.Tags {
		text += " #" + tag
	}
	return text
}

// restoreLinks replaces the oracle's link objects with wikilinks.
func restoreLinks(value any) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = restoreLinks(item)
		}
	case map[string]any:
		link, _ := value["value"].(map[string]any)
		if display, ok := link["display"].(map[string]any); ok {
			return fmt.Sprintf("[[%s|%s]]", link["path"], display["value"])
		}
		return fmt.Sprintf("[[%s]]", link["path"])
	}
	return value
}
