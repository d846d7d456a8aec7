package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"sidenote/backend/conversation"
	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/backend/settings"
	"sidenote/backend/vault"
	"sidenote/backend/workspace"
	"sidenote/test/harness"
)

// A fixture is the conversations of a small vault, with a scripted model that does not record requests.
type fixture struct {
	*conversation.Manager
	b     *testing.B
	home  harness.Home
	vault *vault.Vault
}

func newFixture(b *testing.B, keepWarm bool) fixture {
	api, err := demo.Serve(func(r demo.Request) demo.Reply {
		switch turn := r.GetCurrentTurn(); {
		case turn.Prompt == "At length":
			return demo.NewReply(demo.NewTextBlock(slices.Repeat([]string{"word "}, 2000)...))
		case turn.Prompt == "Run" && turn.Step == 0:
			return harness.CallTool("Bash", "command", "echo more >> A.md")
		case turn.Prompt == "Hang":
			return demo.Reply{Blocks: []demo.Block{demo.NewTextBlock("So far")}, Fault: demo.Stall}
		}
		return demo.NewReply(demo.NewTextBlock("OK."))
	})
	harness.Must(b, err)
	b.Cleanup(func() { api.Close() })
	home := harness.NewHome(b, api.URL)
	dir := harness.CreateDir(b, map[string]string{"A.md": "a\n"})
	b.Setenv("SIDENOTE_HOME", filepath.Join(home.Dir, "sidenote"))
	data, err := settings.EnsureVaultDataDir(dir)
	harness.Must(b, err)
	v, err := vault.Open(dir, data)
	harness.Must(b, err)
	v.Start()
	p := workspace.New(v, workspace.Options{Env: home.Env, KeepWarm: keepWarm}).Conversations
	b.Cleanup(func() {
		p.Close()
		v.Close()
	})
	return fixture{p, b, home, v}
}

// writeConversation writes a log with the given number of turns, each with a tool call and a reply of 150 words in 30
// deltas.
func (f fixture) writeConversation(id string, turns int, words []string) {
	log := events.Create(filepath.Join(f.vault.DataDir(), "conversations", id+events.Ext))
	defer log.Close()
	for turn := range turns {
		joinWords := func(from, count int) string {
			return strings.Join(words[(turn*170+from)%(len(words)-200):][:count], " ") + " "
		}
		bodies := []events.Body{
			events.Prompt{V: events.Version, Text: joinWords(150, 20), Kind: events.KindAgent},
			events.ToolStart{ID: "call", Name: "Read"},
			events.NewToolDone("call", events.ToolOK, joinWords(20, 150)),
		}
		for i := range 30 {
			bodies = append(bodies, events.TextDelta{Block: fmt.Sprint(turn), Text: joinWords(i*5, 5)})
		}
		bodies = append(bodies, events.Result{Text: joinWords(0, 150)}, events.Done{Reason: events.Completed})
		for _, body := range bodies {
			harness.Must(f.b, log.Append(body))
		}
	}
}

func collectCorpusWords(b *testing.B) (words []string) {
	for _, c := range LoadSourceCorpora(b) {
		for _, name := range slices.Sorted(maps.Keys(c.Notes)) {
			words = append(words, strings.Fields(c.Notes[name])...)
		}
	}
	return words
}

func BenchmarkConversationList(b *testing.B) {
	f := newFixture(b, false)
	words := collectCorpusWords(b)
	for i := range 1000 {
		f.writeConversation(fmt.Sprint(i), 10, words[i*(len(words)-2000)/1000:])
	}
	newListVariant := func(query string, minCount int) func() time.Duration {
		return func() time.Duration {
			return measureDuration(func() {
				if found, err := f.List(b.Context(), query); err != nil || len(found) < minCount {
					b.Fatalf("%d conversations hold %q: %v", len(found), query, err)
				}
			})
		}
	}
	medians := measureInterleaved(11, func() time.Duration {
		// Exit code 1 means that nothing matched, so ripgrep read every byte.
		return measureDuration(func() {
			rg := exec.Command("rg", "--ignore-case", "--count", "quokka", f.vault.DataDir()+"/conversations")
			if err := rg.Run(); rg.ProcessState.ExitCode() != 1 {
				b.Fatal(err)
			}
		})
	}, newListVariant("", 1000), newListVariant("quokka", 0), newListVariant(strings.ToUpper(words[160]), 1),
		newListVariant("übergrößen", 0))
	for i, label := range []string{
		"list", "search for an absent word", "search for a word that is there", "search for a word with accents",
	} {
		reportRatio("1,000 conversations: "+label+", vs ripgrep", medians[i+1], medians[0], 2)
	}
}

func BenchmarkLongConversation(b *testing.B) {
	f := newFixture(b, false)
	words := collectCorpusWords(b)
	newOpenVariant := func(turns int) func() time.Duration {
		id := fmt.Sprint(turns)
		f.writeConversation(id, turns, words)
		return func() time.Duration {
			defer f.SetShown()
			return measureDuration(func() {
				c, err := f.Open(id, conversation.Setup{})
				harness.Must(b, err)
				page, err := c.ReadPageBefore(-1)
				harness.Must(b, err)
				_, err = json.Marshal(page)
				harness.Must(b, err)
			})
		}
	}
	medians := measureInterleaved(31, newOpenVariant(1000), newOpenVariant(10))
	reportRatio("1,000 turns: open, and load the last page, vs 10 turns", medians[0], medians[1], 1.5)
}

// BenchmarkLongSession runs real turns, so that the CLI's session contains them too.
func BenchmarkLongSession(b *testing.B) {
	f := newFixture(b, true)
	startWithTurns := func(turns int) *streamClient {
		p := startSidenote(b, f.home, f.vault.Root(), "serve")
		b.Cleanup(p.close)
		for range turns {
			p.timeFirstText("Hello")
		}
		return p
	}
	long := startWithTurns(1000)
	short := startWithTurns(10)
	var variants []func() time.Duration
	for _, p := range []*streamClient{long, short} {
		var streamed time.Duration
		variants = append(variants, func() time.Duration {
			time.Sleep(nextMessageDelay)
			first := measureDuration(func() {
				p.sendLine(p.buildMessage("At length"))
				p.readUntil(p.textMarker)
			})
			streamed = measureDuration(func() { p.readUntil(p.endMarker) })
			return first
		}, func() time.Duration { return streamed })
	}
	medians := measureInterleaved(7, variants...)
	reportRatio("1,000 turns: next reply's first text, vs 10 turns", medians[0], medians[2], 1.5)
	reportRatio("1,000 turns: the rest of its 2,000 deltas, vs 10 turns", medians[1], medians[3], 1.5)
}

func BenchmarkReopenedConversation(b *testing.B) {
	f := newFixture(b, false)
	dir := f.vault.Root()
	const session = "7b1e6f3a-52c4-4d0e-9a58-3c1f0e2d4b6a"
	measured := startSidenote(b, f.home, dir, "serve")
	bare := startBareCLI(b, f.home, dir, "--session-id="+session)
	for _, p := range []*streamClient{measured, bare} {
		for range 10 {
			p.timeFirstText("Hello")
		}
		p.close()
	}
	stored, err := f.List(b.Context(), "")
	harness.Must(b, err)
	medians := measureInterleaved(9, func() time.Duration {
		p := startSidenote(b, f.home, dir, "serve", "--conversation", stored[0].ID)
		defer p.close()
		time.Sleep(firstMessageDelay)
		return p.timeFirstText("And then?")
	}, func() time.Duration {
		first, _ := timeFreshCLI(b, f.home, dir, "--resume="+session)
		return first
	})
	reportSpeedup("reopened conversation: first text, vs a fresh --resume", medians[0], medians[1], 3)
}

func BenchmarkLeaks(b *testing.B) {
	f := newFixture(b, true)
	runTurn := func(c *conversation.Conversation, prompt string) {
		position, _, _ := c.Log().State()
		harness.Must(b, c.Send(b.Context(), conversation.Message{Text: prompt}))
		for done := false; !done; {
			page, err := c.WaitForPageAfter(b.Context(), position)
			harness.Must(b, err)
			position = page.To
			done = len(harness.FilterEvents[events.Done](page.Events)) > 0
			if prompt == "Hang" && len(harness.FilterEvents[events.TextDelta](page.Events)) > 0 {
				c.Cancel()
			}
		}
	}
	runConversation := func(turns int) [3]int {
		c, err := f.Create(events.KindAgent, conversation.Setup{Allow: []string{"Bash"}})
		harness.Must(b, err)
		for i := range turns {
			runTurn(c, []string{"Hello", "Run", "Hang", "At length"}[i%4])
		}
		logged, err := c.Log().Read(0, math.MaxInt)
		harness.Must(b, errors.Join(err, events.ValidateSequence(logged)))
		c.Close()
		time.Sleep(firstMessageDelay) // let the scripted API close its side of each connection
		descriptors, err := os.ReadDir("/dev/fd")
		harness.Must(b, err)
		return [3]int{runtime.NumGoroutine(), len(descriptors), len(harness.ListChildren(os.Getpid()))}
	}
	before, after := runConversation(4), runConversation(200) // the first turns start the vault's index and history
	for i, resource := range []string{"goroutines", "descriptors", "child processes"} {
		printRow("after 200 turns: "+resource+", vs before", fmt.Sprint(after[i]), fmt.Sprint(before[i]), "no more",
			after[i] <= before[i])
	}
}

func BenchmarkLongConversationInTheWindow(b *testing.B) {
	f := newFixture(b, false)
	words := collectCorpusWords(b)
	for _, turns := range []int{1000, 10} {
		f.writeConversation(fmt.Sprint(turns), turns, words)
		harness.Must(b, f.Rename(fmt.Sprint(turns), fmt.Sprint("Of ", turns, " turns")))
	}
	w := startWindowWithComposer(b, f.home, f.vault.Root())
	w.Click(`[aria-label="All conversations"]`)
	w.WaitForText(".conversation-title", "Of 10 turns")
	newOpenVariant := func(turns int) func() time.Duration {
		return func() time.Duration {
			time.Sleep(firstMessageDelay) // let the previous conversation's CLI finish starting
			const clickFormat = `[...document.querySelectorAll(".conversation-title")]
				.find((e) => e.textContent.includes("Of %d turns")).click()`
			return timePageAction(w, fmt.Sprintf(clickFormat, turns),
				fmt.Sprintf(`document.querySelector('.turn:last-of-type[aria-label="Turn %d"]')`, turns))
		}
	}
	medians := measureInterleaved(9, newOpenVariant(1000), newOpenVariant(10))
	reportRatio("1,000 turns: open in the window, vs 10 turns", medians[0], medians[1], 1.5)
}
