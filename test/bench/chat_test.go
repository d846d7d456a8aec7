package bench

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sidenote/backend/chat"
	"sidenote/backend/conversation"
	"sidenote/backend/demo"
	"sidenote/backend/events"
	"sidenote/backend/settings"
	"sidenote/backend/vault"
	"sidenote/backend/workspace"
	"sidenote/test/harness"
)

// timePrintJSON is the baseline: one new `claude --print --output-format json`, which prints nothing until it exits.
func timePrintJSON(b *testing.B, home harness.Home) time.Duration {
	cmd := exec.Command(harness.ClaudePath(), "--print", "--output-format", "json")
	cmd.Env = home.Env
	cmd.Dir = b.TempDir()
	cmd.Stdin = strings.NewReader("Hello")
	return measureDuration(func() { harness.Must(b, cmd.Run()) })
}

func BenchmarkChatCommand(b *testing.B) {
	const rounds = 5
	model := harness.NewModel(b)
	dir := CreateCorpus(b, 1000).Dir
	model.OnFunc("Search", func(r demo.Request) demo.Reply {
		if r.GetCurrentTurn().Step < rounds {
			return r.AdaptToolCalls(harness.CallTool("search_notes", "query", "note"))
		}
		return demo.NewReply(demo.NewTextBlock("OK."))
	})
	home := harness.NewChatHome(b, model.URL, "")
	newChatVariant := func(toolCallCount int, args ...string) func() time.Duration {
		return func() time.Duration {
			var output harness.Output
			elapsed := measureDuration(func() {
				output = home.Run(b, "", append([]string{"chat", "--json", "--vault", dir}, args...)...)
			})
			turn := output.ParseEvents(b)
			if output.Code != 0 || len(harness.FilterEvents[events.ToolDone](turn)) != toolCallCount {
				b.Fatal(turn)
			}
			return elapsed
		}
	}
	harness.BuildCLI(b)
	timePrintJSON(b, home) // the CLI's first run initializes the home
	medians := measureInterleaved(11, func() time.Duration {
		return timePrintJSON(b, home)
	}, newChatVariant(0, "Hello"), newChatVariant(rounds, "--tools", "Search"))
	reportRatio("chat: one shot to its exit, vs a fresh CLI", medians[1], medians[0], 1.1)
	reportSpeedup("chat: five tool rounds and the answer, vs five fresh CLIs", medians[2], rounds*medians[0], 3)
}

func BenchmarkChatTab(b *testing.B) {
	model := harness.NewModel(b)
	home := harness.NewChatHome(b, model.URL, "")
	w := startWindowWithComposer(b, home, CreateCorpus(b, 1000).Dir)
	w.ClickText(".column-panel button, .column-panel label", "Chat")
	timePrintJSON(b, home)
	medians := measureInterleaved(9, func() time.Duration { return timePrintJSON(b, home) }, func() time.Duration {
		w.Click(`.column-panel [aria-label^="New"]`)
		w.Click(".composer textarea")
		time.Sleep(firstMessageDelay)
		return timeEnterToPaint(w, "Hello")
	}, func() time.Duration {
		time.Sleep(nextMessageDelay)
		return timeEnterToPaint(w, "And then?")
	})
	reportSpeedup("Chat tab: first message to painted text, vs a fresh CLI", medians[1], medians[0], 3)
	reportSpeedup("Chat tab: later message to painted text, vs a fresh CLI", medians[2], medians[0], 10)
}

// BenchmarkChatEngine measures the Chat tab without the window: from Send to the first text in the log.
func BenchmarkChatEngine(b *testing.B) {
	model := harness.NewModel(b)
	home := harness.NewChatHome(b, model.URL, "")
	b.Setenv("SIDENOTE_HOME", b.TempDir())
	v, err := vault.Open(b.TempDir(), b.TempDir())
	harness.Must(b, err)
	defer v.Close()
	p := workspace.New(v, workspace.Options{Env: home.Env, KeepWarm: true}).Conversations
	defer p.Close()
	var c *conversation.Conversation
	var reader *harness.Reader
	timeFirstText := func(delay time.Duration) time.Duration {
		time.Sleep(delay)
		defer reader.FinishTurn(events.Deny)
		return measureDuration(func() {
			harness.Must(b, c.Send(b.Context(), conversation.Message{Text: "Hello"}))
			harness.WaitForEvent[events.TextDelta](reader)
		})
	}
	timePrintJSON(b, home)
	medians := measureInterleaved(9, func() time.Duration { return timePrintJSON(b, home) }, func() time.Duration {
		c, err = p.Create(events.KindChat, conversation.Setup{})
		harness.Must(b, err)
		reader = harness.FollowLog(b, c.Log(), nil)
		return timeFirstText(firstMessageDelay)
	}, func() time.Duration {
		defer c.Close()
		return timeFirstText(nextMessageDelay)
	})
	reportSpeedup("chat engine: first message to first text, vs a fresh CLI", medians[1], medians[0], 3)
	reportSpeedup("chat engine: later message to first text, vs a fresh CLI", medians[2], medians[0], 10)
}

func BenchmarkUsage(b *testing.B) {
	home := harness.NewHome(b, "")
	b.Setenv("SIDENOTE_HOME", filepath.Join(home.Dir, "sidenote"))
	newUsageVariant := func(turns int) func() time.Duration {
		dir := b.TempDir()
		data, err := settings.EnsureVaultDataDir(dir)
		harness.Must(b, err)
		for conversation := range turns / 20 {
			log := events.Create(filepath.Join(data, "conversations", fmt.Sprint(conversation, events.Ext)))
			for range 20 {
				delta := events.TextDelta{Block: "1", Text: strings.Repeat("Some words of the answer. ", 10)}
				spent := events.TokenCost{Usage: events.Usage{InputTokens: 1}}
				result := events.Result{Text: strings.Repeat(delta.Text, 4), TokenCost: spent}
				for _, body := range []events.Body{
					events.Prompt{V: events.Version},
					events.Init{Model: "claude-sonnet-5"},
					delta, delta, delta, delta, result,
					events.Done{},
				} {
					harness.Must(b, log.AppendAt(time.Now().AddDate(0, 0, -conversation), body))
				}
			}
			harness.Must(b, log.Close())
		}
		return func() time.Duration {
			var output harness.Output
			var report chat.UsageReport
			elapsed := measureDuration(func() { output = home.Run(b, "", "usage", "--json", "--vault", dir) })
			harness.Must(b, json.Unmarshal([]byte(output.Stdout), &report))
			if report.Total.InputTokens != turns {
				b.Fatal(output)
			}
			return elapsed
		}
	}
	harness.BuildCLI(b)
	medians := measureInterleaved(11, newUsageVariant(10_000), newUsageVariant(1000))
	reportRatio("usage: 10,000 turns, vs 1,000", medians[0], medians[1], 12)
}
