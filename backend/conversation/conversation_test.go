package conversation_test

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sidenote/backend/conversation"
	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/test/harness"
)

// assertLastRequest checks, for each key of phrases, whether the latest request contains it.
func (f *fixture) assertLastRequest(phrases map[string]bool) {
	f.t.Helper()
	for phrase, expected := range phrases {
		if strings.Contains(f.model.LastRequest().Body, phrase) != expected {
			f.t.Errorf("the model has %q: %t, expected %t", phrase, !expected, expected)
		}
	}
}

func TestTurnStreamsAndCountsItsOwnTokens(t *testing.T) {
	f := newFixture(t, nil)
	f.model.On("Hello", demo.NewReply(demo.NewThinkingBlock("H", "m"), demo.NewTextBlock("Good ", "day."),
		demo.NewTextBlock("Bye.")))
	c := f.createConversation(conversation.Setup{})
	harness.WaitUntil(t, "the CLI has started", func() bool { return c.State().CLI != nil })
	if len(f.model.Requests()) > 0 {
		t.Error("warming up called the API")
	}
	var costs []float64
	for i := range 3 {
		if i == 2 {
			f.closeManager()
			c = f.wrapConversation(f.openManager().Open(c.ID(), conversation.Setup{}))
		}
		turn := c.runTurn("Hello", events.Deny)
		result := harness.RequireEvent[events.Result](t, turn)
		if turn.Text() != "Good day.\n\nBye." || result.Text != turn.Text() ||
			len(harness.FilterEvents[events.ThinkingDelta](turn)) == 0 ||
			result.Usage != (events.Usage{InputTokens: demo.InputTokens, OutputTokens: demo.OutputTokens}) ||
			result.ContextWindow == 0 || harness.RequireEvent[events.Init](t, turn).Auth != "ANTHROPIC_API_KEY" {
			t.Errorf("turn %d:\n%s", i+1, turn)
		}
		costs = append(costs, *result.CostUSD)
	}
	if slices.ContainsFunc(f.model.LastRequest().Tools,
		func(tool struct{ Name string }) bool { return tool.Name == "PowerShell" }) {
		t.Error("PowerShell is on offer where there is Bash")
	}
	if slices.Min(costs) == 0 || slices.Max(costs)-slices.Min(costs) > 1e-9 || len(f.model.Requests()) != 3 {
		t.Errorf("three identical turns cost %v in %d requests", costs, len(f.model.Requests()))
	}
}

func TestPromptIsSentLiterally(t *testing.T) {
	f := newFixture(t, nil)
	c := f.createConversation(conversation.Setup{})
	for _, prompt := range []string{
		"--help", "/clear", "/etc/hosts is what?", "!ls", "# title", "exit",
		"\"\\\n\t\u2028 你好 🙂 <b>", strings.Repeat("long words ", 100_000) + "end",
	} {
		c.runTurn(prompt, events.Deny)
		if actual := f.model.LastRequest().GetCurrentTurn().Prompt; actual != prompt {
			t.Errorf("the model got %.80q for %.80q", actual, prompt)
		}
	}
	for _, prompt := range []string{" \n", strings.Repeat("x", conversation.MaxPromptBytes+1)} {
		if c.Send(t.Context(), conversation.Message{Text: prompt}) == nil {
			t.Errorf("a prompt of %d bytes was accepted", len(prompt))
		}
	}
}

func TestLostSessionResumesFromASummary(t *testing.T) {
	f := newFixture(t, nil)
	f.model.On("Name one", demo.NewReply(demo.NewTextBlock("The quokka.")))
	c := f.createConversation(conversation.Setup{})
	c.runTurn("Name one", events.Deny)
	for _, expected := range [][]string{nil, {"session_reset"}, nil} {
		f.closeManager()
		if expected != nil {
			f.requireNoError(os.RemoveAll(filepath.Join(f.home.Dir, ".claude", "projects")))
		}
		c = f.wrapConversation(f.openManager().Open(c.ID(), conversation.Setup{}))
		turn := c.runTurn("And?", events.Deny)
		if !slices.Equal(listNoticeCodes(turn), expected) {
			t.Errorf("expected the notices %q:\n%s", expected, turn)
		}
		f.assertLastRequest(map[string]bool{"Name one": true, "The quokka.": true})
	}
}

func TestUnusedConversationStoresNoFiles(t *testing.T) {
	f := newFixture(t, nil)
	countTranscripts := func() int {
		found, _ := filepath.Glob(f.home.Dir + "/.claude/projects/*/*.jsonl")
		return len(found)
	}
	c := f.createConversation(conversation.Setup{})
	harness.WaitUntil(t, "the CLI has started", func() bool { return c.State().CLI != nil })
	c.Close()
	if list, err := f.manager.List(t.Context(), ""); len(list)+countTranscripts() > 0 || err != nil {
		t.Errorf("left %v and %d transcripts: %v", list, countTranscripts(), err)
	}

	c = f.createConversation(conversation.Setup{})
	c.runTurn("quokka", events.Deny)
	fork := f.wrapConversation(c.Fork(1, ""))
	harness.WaitUntil(t, "the CLI has copied the transcript", func() bool { return countTranscripts() == 2 })
	fork.Close()
	if countTranscripts() != 1 {
		t.Error("the copy is left")
	}
}

func TestForkContextHasOnlyEarlierTurns(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "platypus"})
	f.model.On("Wait", newStallingReply())
	c := f.createConversation(conversation.Setup{})
	c.runTurn("quokka", events.Deny)
	c.runTurn("wombat", events.Deny, events.Context{Kind: events.ContextNote, Path: "A.md"})
	c.runTurn("numbat", events.Deny)

	fork := f.wrapConversation(c.Fork(1, ""))
	if turn := fork.runTurn("bilby", events.Deny); turn[0].Turn != 2 || len(listNoticeCodes(turn)) > 0 {
		t.Errorf("the fork's turn:\n%s", turn)
	}
	f.assertLastRequest(map[string]bool{"quokka": true, "wombat": false, "numbat": false})
	secondFork := f.wrapConversation(fork.Fork(1, "")) // its first turn was copied
	secondFork.runTurn("dingo", events.Deny)
	f.assertLastRequest(map[string]bool{"quokka": true, "wombat": false, "bilby": false})

	edited, err := c.Fork(1, "echidna")
	f.requireNoError(err)
	harness.WaitUntil(t, "the edited prompt is answered", func() bool { return !edited.State().Running })
	f.assertLastRequest(map[string]bool{"quokka": true, "echidna": true, "platypus": true, "wombat": false})
	all, err := edited.Log().Read(0, math.MaxInt)
	f.requireNoError(err)
	f.requireNoError(events.ValidateSequence(all))

	c.runTurn("And here?", events.Deny)
	f.assertLastRequest(map[string]bool{"numbat": true, "bilby": false, "echidna": false})
}

func TestSlashCommands(t *testing.T) {
	f := newFixture(t, map[string]string{"A.md": "platypus"})
	harness.WriteFile(t, f.home.Dir, ".claude/skills/tidy/SKILL.md",
		"---\ndescription: Tidies a note\n---\nTidy up $ARGUMENTS.\n")
	c := f.createConversation(conversation.Setup{})
	runCommand := func(text string, attached ...events.Context) harness.Turn {
		t.Helper()
		f.requireNoError(c.Send(t.Context(), conversation.Message{Text: text, Command: true, Context: attached}))
		return c.requireTurnEnd(events.Completed, events.Deny)
	}
	note := events.Context{Kind: events.ContextNote, Path: "A.md"}
	runCommand("/tidy the inbox", note)
	f.assertLastRequest(map[string]bool{"Tidy up the inbox.": true, "platypus": true})
	c.runTurn("quokka", events.Deny)
	if turn := runCommand("/context"); !strings.Contains(turn.Text(), "okens") {
		t.Errorf("/context:\n%s", turn)
	}

	f.model.OnFunc("", func(demo.Request) demo.Reply {
		return demo.NewReply(demo.NewTextBlock("<summary>In short: animals.</summary>"))
	})
	if turn := runCommand("/compact", note); !slices.Equal(listNoticeCodes(turn), []string{"compacted"}) {
		t.Errorf("/compact:\n%s", turn)
	}
	c.runTurn("And now?", events.Deny, note)
	f.assertLastRequest(map[string]bool{"In short: animals.": true, "platypus": true})

	runCommand("/clear")
	c.runTurn("Afresh", events.Deny, note)
	f.assertLastRequest(map[string]bool{"animals": false, "platypus": true})
	runCommand("/clear")
	f.closeManager()
	c = f.wrapConversation(f.openManager().Open(c.ID(), conversation.Setup{}))
	c.runTurn("Still?", events.Deny)
	f.assertLastRequest(map[string]bool{"animals": false, "Afresh": false})

	var names []string
	harness.WaitUntil(t, "the CLI has started", func() bool { return c.State().CLI != nil })
	for _, command := range c.State().CLI.Commands {
		names = append(names, command.Name)
	}
	if !slices.Contains(names, "tidy") || !slices.Contains(names, "compact") {
		t.Errorf("commands: %q", names)
	}
}

func TestModelAndEffortChangeBetweenTurns(t *testing.T) {
	f := newFixture(t, nil)
	c := f.createConversation(conversation.Setup{Model: "haiku"})
	c.runTurn("quokka", events.Deny)
	if actual := f.model.LastRequest().Model; !strings.Contains(actual, "haiku") {
		t.Errorf("the request names the model %s", actual)
	}
	f.requireNoError(c.Configure(conversation.Setup{Mode: conversation.ModeAsk, Model: "sonnet", Effort: "low"}))
	turn := c.runTurn("wombat", events.Deny)
	if actual := f.model.LastRequest().Model; !strings.Contains(actual, "sonnet") ||
		!strings.Contains(harness.RequireEvent[events.Init](t, turn).Model, "sonnet") {
		t.Errorf("the request names the model %s", actual)
	}
	f.assertLastRequest(map[string]bool{"quokka": true, `"effort":"low"`: true})

	f.requireNoError(c.Configure(conversation.Setup{Mode: conversation.ModeAsk}))
	c.runTurn("numbat", events.Deny)
	if actual := f.model.LastRequest().Model; strings.Contains(actual, "sonnet") {
		t.Errorf("the default is still %s", actual)
	}
	f.assertLastRequest(map[string]bool{"quokka": true})
}

func TestAttachmentsAreSentAsShown(t *testing.T) {
	var encodedImage bytes.Buffer
	if err := png.Encode(&encodedImage, image.NewGray(image.Rect(0, 0, 4, 4))); err != nil {
		t.Fatal(err)
	}
	f := newFixture(t, map[string]string{
		"In/A.md": "#zoo quokka", "Long.md": strings.Repeat("é", 100_000) + "wombat",
		"Dot.png": encodedImage.String(),
	})
	c := f.createConversation(conversation.Setup{})
	turn := c.runTurn("Look", events.Deny,
		events.Context{Kind: events.ContextNote, Path: "Long.md"}, events.Context{Kind: events.ContextTag, Path: "zoo"},
		events.Context{Kind: events.ContextDirectory, Path: "In"},
		events.Context{Kind: events.ContextSelection, Path: "In/A.md", Text: "numbat"},
		events.Context{Kind: events.ContextImage, Path: "Dot.png"},
		events.Context{Kind: events.ContextFile, Path: "list.csv", Data: []byte("bilby,1")})
	f.assertLastRequest(map[string]bool{
		"wombat": false, "Cut here": true, "In/A.md": true, "quokka": false,
		"numbat": true, `"image/png"`: true, "bilby,1": true,
	})
	if sent := harness.RequireEvent[events.Prompt](t, turn).Context; !sent[0].Truncated || sent[1].Text != "In/A.md" ||
		sent[2].Text != "In/A.md" {
		t.Errorf("the log does not show what was sent:\n%s", turn)
	}

	for expected, item := range map[string]events.Context{
		"20 MiB": {
			Kind: events.ContextImage, Path: "huge.png",
			Data: append(encodedImage.Bytes(), make([]byte, conversation.MaxAttachmentBytes)...),
		},
		"cannot read": {Kind: events.ContextFile, Path: "a.zip", Data: []byte("PK\x03\x04\x00")},
		"outside":     {Kind: events.ContextFile, Path: "../secret"},
		"Gone.md":     {Kind: events.ContextNote, Path: "Gone.md"},
	} {
		err := c.Send(t.Context(), conversation.Message{Text: "Look", Context: []events.Context{item}})
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("attaching %s gave %v, expected %q", item.Path, err, expected)
		}
	}
	if _, turns, _ := c.Log().State(); turns != 1 {
		t.Error("a refused message was sent")
	}
}

func TestOnlyThreeIdleCLIsStayWarm(t *testing.T) {
	f := newFixture(t, nil)
	f.recordCLIPIDs()
	f.model.On("Run", useShell("true"))
	waitForProcessCount := func(expected int) {
		t.Helper()
		harness.WaitUntil(t, "the right number of CLIs run", func() bool {
			pids := harness.WaitForPIDs(t, f.home.Dir, "pids", 1)
			return len(slices.DeleteFunc(pids, func(pid int) bool { return !harness.IsAlive(pid) })) == expected
		})
	}
	busy := f.createConversation(conversation.Setup{})
	busy.sendPrompt("Run")
	ask := harness.WaitForEvent[events.Ask](busy)
	oldest := f.createConversation(conversation.Setup{})
	oldest.runTurn("quokka", events.Deny)
	for range 3 {
		f.createConversation(conversation.Setup{})
	}
	harness.WaitForPIDs(t, f.home.Dir, "pids", 5)
	waitForProcessCount(4)
	if !busy.State().Asking || oldest.State().Running {
		t.Error("expected one conversation asking and one idle")
	}
	f.requireNoError(busy.Answer(events.Answer{ID: ask.ID, Choice: events.Allow}))
	busy.assertCalls(busy.requireTurnEnd(events.Completed, events.Deny), "?ok")
	waitForProcessCount(3)

	oldest.runTurn("And?", events.Deny)
	f.assertLastRequest(map[string]bool{"quokka": true})
	f.closeManager()
	waitForProcessCount(0)
}
