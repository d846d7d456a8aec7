package window

import (
	"fmt"
	"strings"
	"time"

	"sidenote/test/harness"
)

// Hover moves the pointer onto the first visible match of selector that contains text. It waits until that element
// exists, is not moving and is not covered.
func (w *Window) Hover(selector, text string) {
	w.t.Helper()
	var point struct{ X, FromBottom int }
	w.waitUntil(fmt.Sprintf("%s with %q can be hovered", selector, text), func() error {
		return w.page.evaluate(fmt.Sprintf(`(async () => {
			const target = %s.find((e) => e.textContent.includes(%q));
			if (!target) throw "no element matches";
			target.scrollIntoView({ block: "nearest", inline: "nearest" });
			const getCenter = () => {
				const rect = target.getClientRects()[0];
				return [rect.x + rect.width / 2, rect.y + rect.height / 2].map(Math.floor);
			};
			const [x, y] = getCenter();
			await new Promise(requestAnimationFrame);
			if (String(getCenter()) !== String([x, y])) throw "the element is moving";
			// A terminal's rows pass pointer events to its screen element.
			const hitTarget = target.closest(".xterm-screen") ?? target;
			if (!hitTarget.contains(document.elementFromPoint(x, y))) throw "the element is covered";
			return { x, fromBottom: innerHeight - y };
		})()`, buildVisibleQuery(selector), text), &point)
	})
	// The menu bar is above the page, so measure from the bottom.
	x, y, _, height := w.GetGeometry()
	w.runXdotool("mousemove", fmt.Sprint(x+point.X), fmt.Sprint(y+height-point.FromBottom))
}

// Click clicks the first visible match of a CSS selector, waiting for it.
func (w *Window) Click(selector string) {
	w.t.Helper()
	w.ClickText(selector, "")
}

// ClickText clicks the first visible match of selector that contains text.
func (w *Window) ClickText(selector, text string) {
	w.t.Helper()
	w.retryIfStale(func() {
		w.Hover(selector, text)
		w.SendMouse("click", "1")
	})
}

// staleInputInterval is a little over staleInputMs in frontend/src/components/staleInput.ts.
const staleInputInterval = 550 * time.Millisecond

// retryIfStale runs sendInput, and once more after staleInputInterval if the page discarded the input as stale.
// A test reacts to a new control faster than a person can.
func (w *Window) retryIfStale(sendInput func()) {
	w.t.Helper()
	w.WaitFor(`(() => {
		window.recordDiscardedInput ??= (event) => { window.inputDiscarded ||= event.cancelBubble; };
		for (const type of ["pointerdown", "click"]) addEventListener(type, recordDiscardedInput, true);
		// Type-ahead also stops keys, but only while no control has the focus.
		window.recordDiscardedKey ??= (event) => event.target.closest("button") && recordDiscardedInput(event);
		addEventListener("keydown", recordDiscardedKey, true);
		window.inputDiscarded = false;
		return true;
	})()`)
	sendInput()
	if w.checkCondition(`window.inputDiscarded`) == nil {
		time.Sleep(staleInputInterval)
		sendInput()
	}
}

// SendMouse passes command to xdotool, such as "click", "3" for the right button.
func (w *Window) SendMouse(command ...string) {
	w.t.Helper()
	w.runXdotool(command...)
	w.WaitForIdle()
}

// Type types text into the focused element. "\n" presses Enter.
func (w *Window) Type(text string) {
	w.t.Helper()
	text = strings.ReplaceAll(text, "\n", "\r") // xdotool would press Linefeed, which no keyboard has
	for text != "" {
		asciiLength := strings.IndexFunc(text+"é", func(r rune) bool { return r > '~' })
		if asciiLength > 0 {
			w.runXdotool("type", "--delay", "8", "--", text[:asciiLength])
			text = text[asciiLength:]
			continue
		}
		// xdotool temporarily maps a spare key to a character that the keyboard lacks. The program must read the new
		// keymap before xdotool restores the old one.
		character := string([]rune(text)[0])
		w.WaitForIdle()
		w.runXdotool("type", "--delay", "600", "--", character)
		text = text[len(character):]
	}
	w.WaitForIdle()
}

// TypeWithDelay types ASCII text with delay between keys.
func (w *Window) TypeWithDelay(delay time.Duration, text string) {
	w.t.Helper()
	w.runXdotool("type", "--delay", fmt.Sprint(2*delay.Milliseconds()), "--", text) // xdotool halves it
}

// PressKeys presses keys in order. They have xdotool's names: "ctrl+shift+f", "Return", "Escape".
func (w *Window) PressKeys(keys ...string) {
	w.t.Helper()
	for _, key := range keys {
		pressKey := func() {
			w.runXdotool("key", key)
			w.WaitForIdle()
		}
		if key == "Return" || key == "space" {
			w.retryIfStale(pressKey)
		} else {
			pressKey()
		}
	}
}

// Resize sets the window's size, and waits until the page has the new width.
func (w *Window) Resize(width, height int) {
	w.t.Helper()
	w.runXdotool("windowsize", w.id, fmt.Sprint(width), fmt.Sprint(height))
	w.WaitFor(fmt.Sprint("innerWidth === ", width))
}

// GetGeometry returns the window's position and size on the screen.
func (w *Window) GetGeometry() (x, y, width, height int) {
	w.t.Helper()
	var id int
	output := w.runXdotool("getwindowgeometry", "--shell", w.id)
	_, err := fmt.Sscanf(output, "WINDOW=%d\nX=%d\nY=%d\nWIDTH=%d\nHEIGHT=%d", &id, &x, &y, &width, &height)
	harness.Must(w.t, err)
	return x, y, width, height
}

func (w *Window) runXdotool(args ...string) string {
	w.t.Helper()
	return w.runOnDisplay("xdotool", args...)
}
