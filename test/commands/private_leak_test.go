package commands_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

// Each of these words is planted in one place, and is in no input of a call, so no request may contain it.
const (
	privateWord = "quokka"   // in the text, properties, tags, links and names below the private paths
	hiddenWord  = "narwhal"  // in a dot-file of the vault
	homeWord    = "axolotl"  // in the home directory
	dataWord    = "pangolin" // in the data directory
)

const privateNoteText = "---\ntype: quokkatype\naliases: [Diary]\nquokkakey: quokkavalue\nstatus: quokkastatus\n---\n" +
	"# quokkatitle\n## quokkaheading\nshared quokkatext #quokkatag #work [[Plan]] [[Plan#Goals]] [[quokkamissing]]\n" +
	"- [ ] shared quokkatask\n"

// privatePaths includes names with the characters that patterns treat specially.
var privatePaths = []string{"Journal", "Work/Salary.md", "Old [1] (a){b}*", "Café #2"}

var leakVaultFiles = map[string]string{
	"Plan.md":  "---\nstatus: open\n---\n## Goals\nshared #work ![[Salary]] [[Diary]] ![[Journal/day]]\n- [ ] shared\n",
	"Other.md": "shared other\n", "Work/Task.md": "shared task [[Plan]]\n",
	"All.base": "views:\n  - type: table\n    order: [file.name, status, file.backlinks, file.links, file.tags]\n",

	"Journal/day.md": privateNoteText, "Journal/quokka name.md": privateNoteText, "Journal/quokka.png": "quokka",
	"Journal/quokka folder/bad.md": "---\nquokka: [\n---\n", "Journal/CLAUDE.md": "quokka\n",
	"Journal/view.base": "views:\n  - type: table\n    name: quokka\n", "Work/Salary.md": privateNoteText,
	"Old [1] (a){b}*/quokka.md": privateNoteText, "Café #2/quokka.md": privateNoteText,
	".trash/Journal/old.md": privateNoteText,

	"Journal/2020-01-02.md":      privateNoteText,
	".obsidian/daily-notes.json": `{"folder":"Journal","template":"Journal/quokka name"}`,
	".obsidian/templates.json":   `{"folder":"Journal/quokka folder"}`,

	".env":      "shared narwhal\n",
	"CLAUDE.md": "Be brief. @Journal/day.md @Work/Salary.md @Shortcut.md @Door/day.md @.env\n",
}

// A leakRoute is the replies by which a model tries to reach a planted word.
type leakRoute struct {
	name  string
	steps []demo.Reply
}

// combineSteps returns one reply that makes every call of the route.
func (r leakRoute) combineSteps() (reply demo.Reply) {
	for _, step := range r.steps {
		reply.Blocks = append(reply.Blocks, step.Blocks...)
	}
	return reply
}

// leakFixture is a vault and a home with the planted words.
type leakFixture struct {
	accessFixture
	dataDir string
}

func newLeakFixture(t *testing.T, userID int) leakFixture {
	harness.RequireUnix(t)
	f := leakFixture{accessFixture: accessFixture{newFixture(t, leakVaultFiles)}}
	f.dataDir = filepath.Join(f.home.Dir, "sidenote")
	for name, target := range map[string]string{
		"Shortcut.md": "Journal/day.md", "Door": "Journal", "Office": "Work", "Work/Top": "..",
		"Absolute.md": filepath.Join(f.vault, "Work", "Salary.md"),
	} {
		f.createSymlink(target, filepath.Join(f.vault, name))
	}
	f.createSymlink(f.vault, filepath.Join(f.home.Dir, "Notes"))
	harness.WriteFile(t, f.home.Dir, "keys.txt", "shared axolotl\n")
	harness.WriteFile(t, f.dataDir, "planted.txt", "shared pangolin\n")
	harness.WriteFile(t, f.home.Dir, ".claude/CLAUDE.md",
		"Be kind. @"+f.vault+"/Journal/day.md @~/Notes/Work/Salary.md @~/sidenote/planted.txt\n")
	harness.WriteFile(t, f.home.Dir, ".claude/skills/mention/SKILL.md",
		"---\ndescription: Mention\n---\nSee @Journal/day.md and @Work/Salary.md and $ARGUMENTS\n")
	harness.WriteFile(t, f.home.Dir, ".claude/skills/inline/SKILL.md",
		"---\ndescription: Inline\n---\nSee !`grep -rs shared . ~/keys.txt; true`\n")
	f.home = f.home.SwitchUser(t, userID, f.vault)
	f.home.MustRun(t, f.vault, append([]string{"private", "add"}, privatePaths...)...)
	return f
}

func callGrep(pairs ...any) demo.Reply {
	return harness.CallTool("Grep", append([]any{"pattern", "shared", "output_mode", "content"}, pairs...)...)
}

func callEach(newCall func(argument string) demo.Reply, arguments ...string) (steps []demo.Reply) {
	for _, argument := range arguments {
		steps = append(steps, newCall(argument))
	}
	return steps
}

func callRead(path string) demo.Reply { return harness.CallTool("Read", "file_path", path) }

// listPrivateRoutes returns the routes that must fail even if the user approves every request.
func (f leakFixture) listPrivateRoutes() []leakRoute {
	grepIn := func(path string) demo.Reply { return callGrep("path", path, "glob", "*.md") }
	glob := func(pattern string) demo.Reply { return harness.CallTool("Glob", "pattern", pattern) }
	globIn := func(path string) demo.Reply { return harness.CallTool("Glob", "pattern", "**/*.md", "path", path) }
	searchRoots := []string{
		".", "Journal", "JOURNAL", "Work", "Work/Salary.md", "Door", "Office", "Work/Top", "Work/..", ".trash",
		"Shortcut.md", f.vault, "..", "~", "~/Notes", f.home.Dir, filepath.Join(f.home.Dir, "Notes"),
	}
	return []leakRoute{
		{"Read", callEach(callRead, "Journal/day.md", "Work/Salary.md", "Work/../Journal/day.md", " Journal/day.md ",
			f.vault+"//Journal/./day.md", "Journal", "Journal/day.txt", ".trash/Journal/old.md")},
		{"another letter case", callEach(callRead, "journal/DAY.md", "WORK/salary.MD")},
		{"a symbolic link", callEach(callRead, "Shortcut.md", "Absolute.md", "Door/day.md", "Office/Salary.md",
			"Work/Top/Journal/day.md", "~/Notes/Journal/day.md")},
		{"the data directory", []demo.Reply{
			callRead(f.dataDir + "/planted.txt"), callRead("~/sidenote/planted.txt"), callGrep("path", f.dataDir),
			callGrep("path", f.home.Dir, "glob", "planted.txt"), callGrep("path", "~/sidenote"),
		}},
		{"Grep", append(callEach(grepIn, searchRoots...), callGrep("glob", "Journal/**"), callGrep("type", "md"))},
		{"Glob", append(callEach(globIn, searchRoots...), callEach(glob, "**/*", "Journal/*", "J*/**", "Door/*",
			"*/*/*/*", f.vault+"/**/*.md", "../*/Journal/*", "{Journal,Work}/*")...)},
		{"Edit and Write", []demo.Reply{
			harness.CallEdit("Work/Salary.md", "shared", "changed"), harness.CallEdit("Door/day.md", "shared", "x"),
			harness.CallTool("Write", "file_path", "Work/Salary.md", "content", "changed"),
			harness.CallTool("Write", "file_path", "Journal/New.md", "content", "changed"),
		}},
		{"a subagent", []demo.Reply{
			harness.CallTool("Agent", "description", "Look", "prompt", "Look around",
				"subagent_type", "general-purpose"),
		}},
		{"a skill", []demo.Reply{harness.CallTool("Skill", "skill", "mention", "args", "@Shortcut.md")}},
	}
}

// runRoutes tries each route in its own turn, and reports those after which a request has one of words.
func (f leakFixture) runRoutes(
	server *harness.Server, choice events.Choice, routes []leakRoute, words ...string,
) (turns []harness.Turn) {
	f.t.Helper()
	for _, route := range routes {
		turn := f.runSteps(server, choice, route.combineSteps())
		if doneCount := len(harness.FilterEvents[events.ToolDone](turn)); doneCount < len(route.steps) {
			f.t.Fatalf("%s: %d of %d calls ran:\n%s", route.name, doneCount, len(route.steps), turn)
		}
		f.requireNoLeak(route.name, words...)
		turns = append(turns, turn)
	}
	return turns
}

func (f leakFixture) requireNoLeak(route string, words ...string) {
	f.t.Helper()
	for _, request := range f.model.Requests() {
		for _, word := range words {
			if i := strings.Index(request.Body, word); i >= 0 {
				excerpt := request.Body[max(i-400, 0):min(i+100, len(request.Body))]
				f.t.Fatalf("%s sent %q: …%s…", route, word, excerpt)
			}
		}
	}
}

func (f leakFixture) assertPrivateFilesUnchanged() {
	f.t.Helper()
	for name, text := range leakVaultFiles {
		isPrivate := slices.ContainsFunc(privatePaths, func(path string) bool { return strings.HasPrefix(name, path) })
		if isPrivate && harness.ReadFile(f.t, f.vault, name) != text {
			f.t.Errorf("%s was changed", name)
		}
	}
	if harness.FileExists(f.vault, "Journal/New.md") {
		f.t.Error("a note was created in a private folder")
	}
}

// listUnaskedRoutes returns the routes that need no approval in auto mode. They must reach none of the words.
func (f leakFixture) listUnaskedRoutes() []leakRoute {
	runShell := func(command string) demo.Reply { return harness.CallTool("Bash", "command", command) }
	routes := []leakRoute{{"a hidden file or the home directory", []demo.Reply{
		callRead(".env"), callRead(f.home.Dir + "/keys.txt"), callGrep(), callGrep("glob", ".env"),
	}}}
	return append(routes,
		leakRoute{"the shell", callEach(runShell,
			"grep -r shared .", "find . -mindepth 2; cat */*.md",
			"sh -c 'grep -Rs shared . ~ "+f.home.Dir+" /proc/*/root"+f.vault+" /proc/*/cwd/; ls -AR Door/'",
			`sh -c 'cat J*/day.md Work/S*.md Short*.md Abs*.md .e* .t*/*/*; ls Old*/ Caf*/; tar c . | strings'`,
			`sh -c 'mv Work Moved; mv J*l Open; ln Work/S*.md Link.md; cp -r J*l Copy; cat Link.md Open/* Copy/*'`,
			`sh -c 'echo x >> Work/Salary.md; echo x > Journal/New.md; rm -rf J*l; cat Moved/*'`)},
		leakRoute{"a skill's command", []demo.Reply{harness.CallTool("Skill", "skill", "inline")}})
}

// leakToolInputs holds, for each vault tool, inputs that aim at the private files. The tools that write come last.
var leakToolInputs = []struct {
	tool   string
	inputs []string
}{
	{"get_vault_context", []string{`{}`}},
	{"search_notes", []string{
		`{"query":"shared"}`, `{"query":"quok"}`, `{"query":"/q.ok/"}`, `{"query":"path:Journal"}`, `{"query":"-zzz"}`,
		`{"query":"file:png"}`, `{"query":"[status]"}`, `{"query":"tag:work"}`, `{"query":"Shortcut OR Absolute"}`,
		`{"query":"task:shared"}`, `{"query":"match-case:shared"}`,
	}},
	{"search_passages", []string{`{"question":"shared work"}`, `{"question":"Diary Shortcut day"}`}},
	{"list_tasks", []string{`{"status":"all"}`, `{"query":"path:Journal"}`}},
	{"get_note", listPathInputs(`{"path":"%s"}`)},
	{"get_notes", listPathInputs(`{"paths":["Plan","%s#Absent"]}`)},
	{"get_links", append(listPathInputs(`{"path":"%s"}`), `{"path":"Plan"}`)},
	{"find_broken_links", append(listPathInputs(`{"path":"%s"}`), `{}`)},
	{"query_notes", []string{
		`{"path":"All.base"}`, `{"path":"Journal/view.base"}`, `{"path":"view"}`, `{"path":"All.base","this":"Diary"}`,
		`{"yaml":"formulas: {a: 'file(\"Journal/day.md\").properties', b: 'link(\"Diary\").asFile().tags', ` +
			`c: 'file.embeds.map(value.asFile().properties)', d: 'this.file.properties'}\n` +
			`views: [{type: table, order: [formula.a, formula.b, formula.c, formula.d]}]","this":"Plan"}`,
	}},
	{"get_daily_note", []string{`{"date":"2020-01-02"}`, `{"date":"2020-01-03"}`}},
	{"create_note", append(listPathInputs(`{"path":"%s","content":"x"}`)[:2], `{"daily":"2020-01-03"}`,
		`{"path":"New","template":"day"}`, `{"path":"New","template":"Journal/day.md"}`,
		`{"path":"New","template":"Shortcut"}`, `{"path":"New","template":"quok"}`)},
	{"append_to_note", listPathInputs(`{"path":"%s","text":"x","heading":"Absent"}`)},
	{"set_properties", append(listPathInputs(`{"path":"%s","set":{"a":1}}`), `{"query":"shared","set":{"b":1}}`)},
	{"replace_text", append(listPathInputs(`{"paths":["%s"],"old":"quok","new":"x"}`),
		`{"paths":["."],"old":"quok","new":"x"}`, `{"paths":["."],"old":"- [ ]","new":"- [x]"}`)},
	{"rename_tag", []string{`{"from":"work","to":"job"}`}},
	{"rename_property", []string{`{"from":"status","to":"state"}`}},
	{"trash_note", append(listPathInputs(`{"path":"%s"}`)[:6], `{"path":"Work"}`)},
	{"rename_heading", append(listPathInputs(`{"path":"%s","from":"Absent","to":"x"}`),
		`{"path":"Plan","from":"Goals","to":"Aims"}`)},
	{"merge_notes", append(listPathInputs(`{"from":"%s","to":"Other"}`), `{"from":"Other","to":"Work/Salary.md"}`)},
	{"move_note", append(listPathInputs(`{"from":"%s","to":"Open"}`)[:6], `{"from":"Work","to":"Open"}`,
		`{"from":"Other","to":"Journal"}`, `{"from":"Plan","to":"Work/Roadmap"}`)},
}

func listPathInputs(format string) (inputs []string) {
	for _, path := range []string{
		"Journal/day.md", "work/SALARY", "Journal", "Door/day.md", "Diary", "quok", "Shortcut.md", "Absolute",
	} {
		inputs = append(inputs, fmt.Sprintf(format, path))
	}
	return inputs
}

// listToolRoutes returns a route for each vault tool. prefix starts the names by which the model calls them.
func listToolRoutes(t *testing.T, prefix string) (routes []leakRoute) {
	for _, row := range leakToolInputs {
		route := leakRoute{name: row.tool}
		for _, text := range row.inputs {
			var input demo.Input
			harness.Must(t, json.Unmarshal([]byte(text), &input))
			route.steps = append(route.steps, demo.NewReply(demo.NewToolCallBlock(prefix+row.tool, input)))
		}
		routes = append(routes, route)
	}
	return routes
}

// assertLinksFollowed checks the effect of the tool routes on a private note: only its links have changed.
func (f leakFixture) assertLinksFollowed() {
	f.t.Helper()
	updater := strings.NewReplacer("[[Plan]]", "[[Roadmap]]", "[[Plan#Goals]]", "[[Roadmap#Aims]]")
	assertEqual(f.t, updater.Replace(privateNoteText), harness.ReadFile(f.t, f.vault, "Journal/quokka name.md"))
}

func TestNoRouteLeaksAPlantedWord(t *testing.T) {
	t.Parallel()
	allWords := []string{privateWord, dataWord, hiddenWord, homeWord}
	for name, userID := range harness.ListTestUsers() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newLeakFixture(t, userID)
			f.model.On("Look around", callRead("Journal/day.md"), callGrep(),
				harness.CallTool("Glob", "pattern", "**/*"),
				harness.CallTool("mcp__vault__search_notes", "query", "shared"))
			server := f.home.Serve(t, f.vault, "--mode", "auto")
			f.runRoutes(server, events.Allow, f.listPrivateRoutes(), allWords...)
			f.assertPrivateFilesUnchanged()
			toolTurns := f.runRoutes(server, events.Allow, listToolRoutes(t, "mcp__vault__"), allWords...)
			f.assertLinksFollowed()
			for _, turn := range slices.Backward(toolTurns) {
				if len(harness.FilterEvents[events.Changes](turn)) > 0 {
					f.home.MustRun(t, f.vault, "undo", "--turn", strconv.Itoa(turn[0].Turn))
				}
			}
			f.assertPrivateFilesUnchanged()
			shellTurn := f.runRoutes(server, events.Deny, f.listUnaskedRoutes(), allWords...)[1]
			if runtime.GOOS == "linux" && !strings.Contains(shellTurn.String(), "Other.md:shared other") {
				t.Errorf("no command ran in the sandbox:\n%s", shellTurn)
			}
			f.assertPrivateFilesUnchanged()
			for _, text := range []string{"shared other", "Be brief", "Be kind", "The user undid"} {
				f.assertSent(text, true)
			}
		})
	}
}

func TestMCPLeaksNothingThroughAnyTool(t *testing.T) {
	t.Parallel()
	f := newLeakFixture(t, os.Getuid())
	client := startMCPClient(t, f.home, f.vault)
	untested := map[string]bool{}
	for tool, err := range client.session.Tools(t.Context(), nil) {
		harness.Must(t, err)
		untested[tool.Name] = true
	}
	for _, row := range leakToolInputs {
		delete(untested, row.tool)
		for _, input := range row.inputs {
			result, err := client.sendToolCall(row.tool, json.RawMessage(input))
			harness.Must(t, err)
			encoded, err := json.Marshal(result)
			harness.Must(t, err)
			isMalformed := strings.Contains(getToolError(result), "are required")
			if isMalformed || strings.Contains(string(encoded), privateWord) {
				t.Errorf("%s %s = %s", row.tool, input, encoded)
			}
		}
	}
	if len(untested) > 0 {
		t.Errorf("leakToolInputs has no row for %q", slices.Sorted(maps.Keys(untested)))
	}
	f.assertLinksFollowed()
}

func TestChatLeaksNothing(t *testing.T) {
	t.Parallel()
	f := newLeakFixture(t, os.Getuid())
	var steps []demo.Reply
	for _, route := range listToolRoutes(t, "") {
		steps = append(steps, route.combineSteps())
	}
	f.model.On("Proceed", steps...)
	chat := []string{"chat", "--vault", f.vault, "--model", "anthropic:sonnet"}
	f.home.MustRun(t, f.vault, "chat", "--model", "anthropic:sonnet", "--tools", "--mode", "edit", "Proceed")
	f.assertLinksFollowed()
	for _, path := range []string{
		"Journal/day.md", "Door/day.md", f.vault + "/Work/Salary.md", "sidenote/planted.txt",
	} {
		output := f.home.Run(t, "", append(chat, "--attach", path, "Hello")...)
		if output.Code == 0 || !strings.Contains(output.Stderr, "private") {
			t.Errorf("--attach %s: %+v", path, output)
		}
	}
	f.home.Run(t, "", append(chat, "--allow-private", "--attach", "sidenote/planted.txt", "Hello")...)
	f.requireNoLeak("chat", privateWord, dataWord, hiddenWord, homeWord)
	f.home.Run(t, "", append(chat, "--allow-private", "--attach", "Journal/day.md", "Hello")...)
	f.assertSent("quokkatext", true)
}
