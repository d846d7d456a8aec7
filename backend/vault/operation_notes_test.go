package vault

import (
	"maps"
	"os"
	"strings"
	"testing"

	"sidenote/backend/errcode"
	"sidenote/backend/note"
	"sidenote/backend/vault/undo"
)

var wholeVault = NoteSelection{Paths: []string{"."}}

func changeProperties(selection NoteSelection, change note.PropertyChange) Operation {
	return EditNotes(selection, change.EditText)
}

func TestVaultWideOperationsChangeOnlyTheExpectedBytes(t *testing.T) {
	const canvas = `{"nodes":[{"subpath":"#%s","file":"N.md"},{"text":"\u00e9 [[N#%s]]"}]}`
	addTag := note.PropertyChange{AddItems: map[string]any{"tags": "#x"}, RemoveItems: map[string]any{"tags": "OLD"}}
	for name, c := range map[string]struct {
		op Operation
		// Each file is its text, or its text before and after with => between them. "-" is no file.
		files tree
	}{
		"inline tags": {RenameTag("#work", "job"), tree{
			"a.md": "#work #Work/x #workshop `#work` a#work %% #work %%\n```\n#work\n```\n=>" +
				"#job #job/x #workshop `#work` a#work %% #work %%\n```\n#work\n```\n",
			"bom.md":    "\ufeff---\r\ntags: [work]\r\n---\r\n#work\r\n=>\ufeff---\r\ntags: [job]\r\n---\r\n#job\r\n",
			"latin1.md": "caf\xe9 work",
			"head.md":   "## Do #work=>## Do #job",
			"link.md":   "[[head#Do work]]=>[[head#Do job]]",
		}},
		"tags in frontmatter": {RenameTag("work", "job"), tree{
			"list.md": "---\ntags:\n-  'work/a' # work\n-\n- \"#work\"\n---\n=>" +
				"---\ntags:\n-  'job/a' # work\n-\n- \"#job\"\n---\n",
			"both.md":    "---\ntags: [job, work,  x]\n---\n=>---\ntags: [job,  x]\n---\n",
			"scalar.md":  "---\nTag: a,  work b\nx: work\n---\n=>---\nTag: a,  job b\nx: work\n---\n",
			"comment.md": "---\ntags: #work #x\n---\n=>---\ntags: #job #x\n---\n",
			"json.md":    "---\n{\"tags\": [\"work\"]}\n---\n=>---\n{\"tags\": [\"job\"]}\n---\n",
			"other.md":   "---\ntags: [home work, \"{{work}}\"]\n---\n",
		}},
		"a property": {RenameProperty("Aliases", "names"), tree{
			"a.md": "---\nx: 1\naliases:  [Ada] # c\ny:\n  aliases: 2\n---\n=>" +
				"---\nx: 1\nnames:  [Ada] # c\ny:\n  aliases: 2\n---\n",
			"b.md": "aliases: [[Ada|her]]=>aliases: [[a|her]]",
		}},
		"list items": {changeProperties(NoteSelection{Query: "path:in"}, addTag), tree{
			"in/a.md": "text=>---\ntags:\n  - x\n---\ntext",
			"in/b.md": "---\ntags: [old, 007]\n---\n=>---\ntags: [007, x]\n---\n",
			"in/c.md": "---\ntags: X\n---\n",
			"in/d.md": "---\ntags: a, b\n---\n=>---\ntags:\n  - a\n  - b\n  - x\n---\n",
			"e.md":    "",
		}},
		"a note or a directory": {changeProperties(NoteSelection{Paths: []string{"p", "q/"}}, addTag), tree{
			"p.md": "=>---\ntags:\n  - x\n---\n", "p/a.md": "", "q.md": "", "q/a.md": "=>---\ntags:\n  - x\n---\n",
		}},
		"text": {ReplaceText(wholeVault, "Acme", "Globex"), tree{
			"Acme.md": "## Acme plan\nacme Acme=>## Globex plan\nacme Globex",
			"b.md": "[[Acme#Acme plan|Acme]] [x](Acme.md#acme-plan)=>" +
				"[[Acme#Globex plan|Globex]] [x](Acme.md#globex-plan)",
		}},
		"text in a URL": {ReplaceText(wholeVault, "old", "new"), tree{
			"a.md": "[old](https://a.b/old)old=>[new](https://a.b/old)new",
		}},
		"a URL": {ReplaceText(wholeVault, "https://a.b", "https://c.d"), tree{
			"a.md": "<https://a.b/x>=><https://c.d/x>",
		}},
		"a whole link": {ReplaceText(wholeVault, "[[a]]", "a"), tree{"a.md": "", "b.md": "[[a]] [[b]]=>a [[b]]"}},
		"text in other forms": {ReplaceText(wholeVault, "é\ncafe", "1\n2"), tree{
			"a.md": "e\u0301\r\ncafe\r\n=>1\r\n2\r\n", "b.md": "é\ncafe\u0301",
		}},
		"a heading": {RenameHeading("N", "Old one", 0, "Q1: it's new"), tree{
			"N.md": "# Top\n##  Old one ##\n### Sub\n[[#old one]]=>" +
				"# Top\n##  Q1: it's new ##\n### Sub\n[[#Q1 it's new]]",
			"a.md": "---\nup: '[[N#Old one]]'\n---\n![[N #Old one#Sub\\|x]] [[N#Sub]] " +
				"[x](N.md#Old%20one) `[[N#Old one]]`=>" +
				"---\nup: '[[N#Q1 it''s new]]'\n---\n![[N #Q1 it's new#Sub\\|x]] [[N#Sub]] " +
				"[x](N.md#Q1%20it's%20new) `[[N#Old one]]`",
			"b.md": "[[b#Old one]]\n# Old one",
			"c.canvas": strings.ReplaceAll(canvas, "%s", "Old one") + "=>" +
				strings.ReplaceAll(canvas, "%s", "Q1 it's new"),
		}},
		"a title": {RenameHeading("N", "Old", 0, "New"), tree{
			"N.md": "Old\n===\n=>New\n===\n", "a.md": "[[Old]]=>[[N]]",
		}},
		"a heading onto another's text": {RenameHeading("N", "X", 0, "Log"), tree{
			"N.md": "## A\n### X\n## B\n### Log=>## A\n### Log\n## B\n### Log",
			"a.md": "[[N#X]] [[N#Log]]=>[[N#Log]] [[N#B#Log]]",
		}},
		"a heading that is linked from a heading": {RenameHeading("N", "A", 0, "B"), tree{
			"N.md": "## A=>## B", "a.md": "## On [[N#A]]=>## On [[N#B]]", "b.md": "[[a#On N A]]=>[[a#On N B]]",
		}},
		"a heading renamed in the editor": {RelinkHeading("N", "Old", 2, "New"), tree{
			"N.md": "[[#Old]]\n## New=>[[#New]]\n## New", "a.md": "[[N#Old]] [[N#New]]=>[[N#New]] [[N#New]]",
		}},
		"a merge": {MergeNotes("x/From", "To"), tree{
			"x/From.md": "---\naliases: F\ntags: [b, a]\nstatus: draft\nn: 007\n---\n" +
				"## Log\n![](./p.png) [[#Log]][^1]\n\n[^1]: f=>-",
			"To.md": "---\r\ntags: [a]\r\nstatus: done\r\n---\r\n## Log\r\n[[From]][^1]\r\n\r\n[^1]: t=>" +
				"---\r\ntags: [a, b]\r\nstatus: done\r\naliases:\r\n  - F\r\n  - From\r\nn: 007\r\n---\r\n" +
				"## Log\r\n[[To]][^1]\r\n\r\n" +
				"[^1]: t\r\n\r\n# From\r\n\r\n## Log\r\n" +
				"![](./x/p.png) [[#From#Log]][^1-2]\r\n\r\n[^1-2]: f\r\n\r\n- status: draft\r\n",
			"x/p.png": "", "p.png": "",
			"a.md": "[[From#Log|l]] [[F]] [[To#Log]] [m](x/From.md)=>[[To#From#Log|l]] [[F]] [[To#Log]] [m](To.md)",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := tree{}, tree{}
			for rel, text := range c.files {
				oldText, newText, isChanged := strings.Cut(text, "=>")
				before[rel] = oldText
				switch {
				case !isChanged:
					after[rel] = oldText
				case newText == "-":
					after[".trash/"+rel] = oldText
				default:
					after[rel] = newText
				}
			}
			v := openVault(t, before)
			turn := NewUserTurn()
			_, err := v.ApplyInUserTurn(t.Context(), turn, c.op)
			requireNoError(t, err)
			requireEqual(t, after, readTree(t, v))
			_, err = v.Undoer().UndoTurn(t.Context(), turn, false, undo.Selection{})
			requireNoError(t, err)
			requireEqual(t, before, readTree(t, v))
		})
	}
}

func TestARefusedVaultWideOperationChangesNothing(t *testing.T) {
	before := tree{
		"a.md":      "---\nold: Ann\n---\n#t #ro #latin\n## A\n## B\ntext ^id",
		"b.md":      "---\nold: 1\nNew: 2\n---\n[[a#A]] [[a#B]] [[a#^id]]\n\nmore ^id",
		"fence.md":  "```\ncode",
		"latin.md":  "caf\xe9 #latin",
		"locked.md": "#ro",
	}
	v := openVault(t, before)
	requireNoError(t, os.Chmod(getAbsolutePath(v, "locked.md"), 0o444))
	for expected, op := range map[string]Operation{
		"locked.md is read-only":          RenameTag("ro", "x"),
		"latin.md: it is not valid UTF-8": RenameTag("latin", "x"),
		"cannot be a tag":                 RenameTag("t", "two words"),
		`no note has the tag "none"`:      RenameTag("none", "x"),
		`already a property "New"`:        RenameProperty("old", "new"),
		"an earlier heading":              RenameHeading("a", "B", 0, "a"),
		`no heading "C"`:                  RenameHeading("a", "C", 0, "D"),
		"is not valid YAML":               ReplaceText(wholeVault, "Ann", "[a"),
		"link to #^id on line 5":          ReplaceText(wholeVault, "text ^id", "text"),
		"its link on line 5 would break":  ReplaceText(wholeVault, "]]", ")"),
		"either paths or a query":         ReplaceText(NoteSelection{}, "a", "b"),
		"selection has no note":           ReplaceText(NoteSelection{Query: "[status:none]"}, "a", "b"),
		"both notes have the block id":    MergeNotes("a", "b"),
		"ends inside a code block":        MergeNotes("a", "fence"),
		"into itself":                     MergeNotes("a", "A.md"),
	} {
		_, err := v.ApplyOperation(t.Context(), op)
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("actual error %v; expected %q", err, expected)
		}
		requireEqual(t, before, readTree(t, v))
	}
}

func TestAnOperationIsAppliedWithoutItsExcludedFiles(t *testing.T) {
	before := tree{"a.md": "## old", "b.md": "old", "link.md": "[[a#old]]"}
	v := openVault(t, before)
	op := ReplaceText(wholeVault, "old", "new")
	edits, err := v.PreviewOperation(t.Context(), op)
	requireNoError(t, err)
	requireEqual(t, []bool{true, true, false}, []bool{edits[0].IsOptional, edits[1].IsOptional, edits[2].IsOptional})
	for _, refused := range []Operation{
		op.Exclude("link.md"), MergeNotes("a", "b").Exclude("b.md"), Move("a", "c").Exclude("link.md"),
	} {
		_, err = v.ApplyOperation(t.Context(), refused)
		requireEqual(t, CodeRequiredFile, errcode.Get(err))
	}
	outcome, err := v.ApplyOperation(t.Context(), op.Exclude("a.md"))
	requireNoError(t, err)
	requireEqual(t, []string{"b.md"}, outcome.Updated)
	requireEqual(t, []string{"a.md"}, outcome.Excluded)
	requireEqual(t, 1, outcome.ReplacementCount)
	expected := maps.Clone(before)
	expected["b.md"] = "new"
	requireEqual(t, expected, readTree(t, v))
}

func TestAUserTurnIsNeitherReviewedNorTheLatestTurnOfAnAgent(t *testing.T) {
	v := openVault(t, tree{"a.md": "#a"})
	ctx := t.Context()
	turn := NewUserTurn()
	_, err := v.ApplyInUserTurn(ctx, turn, RenameTag("a", "b"))
	requireNoError(t, err)
	for _, isRedo := range []bool{false, true} {
		_, err := v.Undoer().FindLatestTurn(ctx, "", isRedo)
		requireEqual(t, true, err != nil)
		latest, err := v.Undoer().FindLatestUserTurn(isRedo)
		requireNoError(t, err)
		requireEqual(t, turn, latest)
		_, err = v.Undoer().UndoTurn(ctx, turn, isRedo, undo.Selection{})
		requireNoError(t, err)
	}
	reviewCount, err := v.store.CountReviews()
	requireNoError(t, err)
	requireEqual(t, 0, reviewCount)
	requireEqual(t, tree{"a.md": "#b"}, readTree(t, v))
}
