package chat

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"sidenote/backend/agent/watchdog"
	"sidenote/backend/demo"
	"sidenote/backend/events"
)

func TestThinkingIsReplayedCompletelyOrNotAtAll(t *testing.T) {
	f := newFixture(t, Anthropic)
	f.model.On("First",
		demo.NewReply(demo.NewThinkingBlock("thought 1"), demo.NewTextBlock("\n\n"), getNoteCall),
		demo.NewReply(demo.NewThinkingBlock("thought 2"), demo.NewTextBlock("Read.")))
	f.model.On("Long", demo.Reply{
		Blocks: []demo.Block{demo.NewThinkingBlock("thought 3"), demo.NewTextBlock("Half"), getNoteCall}, StopReason: "max_tokens",
	})
	f.model.On("Mute", demo.NewReply(demo.NewThinkingBlock("thought 4")))
	f.sendPrompt("First")
	body := f.sendPrompt("Long")
	if strings.Count(body, "thought") != 2 || strings.Contains(body, `"text":"\n\n"`) {
		t.Errorf("after a complete answer: %s", body)
	}
	body = f.sendPrompt("Mute")
	if strings.Contains(body, "thought") || !strings.Contains(body, "Half") || strings.Count(body, `"tool_use"`) != 1 {
		t.Errorf("after a truncated answer: %s", body)
	}
	body = f.sendPrompt("Last")
	if strings.Contains(body, "thought") || strings.Contains(body, "Mute") {
		t.Errorf("after an empty answer: %s", body)
	}
}

// pingingAPI sends pingCount pings, one a minute, and then nothing.
type pingingAPI struct{ pingCount int }

func (api pingingAPI) Do(request *http.Request) (*http.Response, error) {
	reader, writer := io.Pipe()
	go func() {
		for range api.pingCount {
			time.Sleep(time.Minute)
			fmt.Fprint(writer, "event: ping\ndata: {\"type\":\"ping\"}\n\n")
		}
		<-request.Context().Done()
		writer.CloseWithError(request.Context().Err())
	}()
	header := http.Header{"Content-Type": {"text/event-stream"}}
	return &http.Response{StatusCode: http.StatusOK, Header: header, Body: reader, Request: request}, nil
}

func TestPingsPostponeIdleTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := apiClient{service: anthropic.NewMessageService(
			option.WithBaseURL("http://localhost"), option.WithHTTPClient(pingingAPI{pingCount: 8}))}
		start := time.Now()
		_, err := client.streamResponse(t.Context(), "", func(events.Body) {})
		elapsed := time.Since(start)
		if !errors.Is(err, watchdog.ErrIdle) || elapsed != 8*time.Minute+apiIdleLimits.Timeout {
			t.Errorf("%v after %v", err, elapsed)
		}
	})
}
