package window

import (
	"encoding/binary"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"sidenote/test/harness"
)

// encodeSilentWAV returns two seconds of 8-bit mono audio.
func encodeSilentWAV() string {
	const sampleRate, sampleCount = 8000, 16000
	encodeWords := func(words ...uint32) string {
		var data []byte
		for _, word := range words {
			data = binary.LittleEndian.AppendUint32(data, word)
		}
		return string(data)
	}
	format := encodeWords(16, 1|1<<16, sampleRate, sampleRate, 1|8<<16) // PCM, 1 channel; 1 byte of 8 bits
	return "RIFF" + encodeWords(36+sampleCount) + "WAVEfmt " + format +
		"data" + encodeWords(sampleCount) + strings.Repeat("\x80", sampleCount)
}

func TestCalloutsHTMLFootnotesTasksAndAudioAreRendered(t *testing.T) {
	const text = "Top[^z] and[^a]\n\n> [!bug] One\n\n> [!tip] Two\n\n- [/] Started\n\n![[talk.wav]]\n\n" +
		"<details><summary>More</summary>Hidden<script>top.ran = true</script></details>\n\n" +
		"[^a]: A\n[^z]: Z\n\n![[Long]]\n"
	vault := harness.CreateDir(t, map[string]string{
		"Plan.md": text, "talk.wav": encodeSilentWAV(), "Long.md": "First ^id\n" + strings.Repeat("\nLine\n", 30),
	})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.openNoteByName("Plan", "Return")
	w.WaitForTexts(".md-footnote-mark", "1", "2")
	w.WaitForTexts(".md-footnote-label", "2.", "1.")
	w.WaitFor(`new Set([...document.querySelectorAll(".md-callout-title svg")]
		.map((icon) => getComputedStyle(icon).color)).size === 2`)
	w.WaitFor(`document.querySelector(".md-checkbox").title === "In progress"`)
	w.WaitFor(`document.querySelector(".md-embed .cm-line").textContent.trim() === "First"`)
	w.WaitFor(`[...document.querySelectorAll(".md-embed div")]
		.every((element) => getComputedStyle(element).overflowY === "visible")`)
	w.ClickText("summary", "More")
	w.WaitFor(`document.querySelector(".md-html-block details").open && !window.ran`)
	w.ClickText(".md-play", "Play talk.wav")
	w.WaitFor(`Math.round(document.querySelector("audio").duration) === 2`)
}

func TestRemoteImagesLoadOnlyWithConsent(t *testing.T) {
	image := encodeTestImage(t)
	var mu sync.Mutex
	var requestedPaths []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		requestedPaths = append(requestedPaths, r.URL.Path)
		_, _ = io.WriteString(w, image) // after a failure, the test times out waiting for the image
	}))
	defer server.Close()
	text := "Top 😀\n\n![first](" + server.URL + "/first)\n\n<img alt=second src='" + server.URL + "/second'>\n"
	vault := harness.CreateDir(t, map[string]string{"Plan.md": text})
	w, model, _ := startWithAgent(t, vault)
	waitForImages := func(expected ...string) {
		t.Helper()
		w.WaitFor(`[...document.querySelectorAll(".remote-image img")].filter((image) => image.naturalWidth)
			.map((image) => "/" + image.alt).join() === "` + strings.Join(expected, ",") + `"`)
		w.WaitFor(`!document.querySelector(".remote-image [aria-busy]")`)
		mu.Lock()
		defer mu.Unlock()
		if !slices.Equal(requestedPaths, expected) {
			t.Fatalf("requested paths: actual %q, expected %q", requestedPaths, expected)
		}
	}
	w.openNoteByName("Plan", "Return")
	w.WaitForText(".remote-image button", "Always")
	waitForImages()
	w.ClickText(".remote-image button", "first")
	waitForImages("/first")
	w.ClickText(".remote-image button", "Always")
	w.ClickText(".dialog button", "Always load")
	waitForImages("/first", "/second")

	agentImage := "![third](" + server.URL + "/third?secret)"
	model.On("Add one", harness.CallTool("mcp__vault__append_to_note", "path", "Plan", "text", agentImage))
	w.selectMenuItem("Mode", "Work freely")
	w.sendMessage("Add one")
	w.waitForTurn(1, "completed")
	w.ClickText(".note-bar button", "Keep")
	w.ClickText(".remote-image button", "third")
	w.WaitForText(".dialog", "An agent wrote this address")
	w.WaitForText(".dialog", server.URL+"/third?secret")
	waitForImages("/first", "/second")
	w.ClickText(".dialog button", "Load")
	waitForImages("/first", "/second", "/third")
}
