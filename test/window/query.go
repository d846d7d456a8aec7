package window

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Eval returns the value of a JavaScript expression, which may use await, as decoded by encoding/json.
func (w *Window) Eval(expression string) (value any) {
	w.t.Helper()
	w.EvalInto(expression, &value)
	return value
}

// EvalInto is like Eval, but decodes the value into result.
func (w *Window) EvalInto(expression string, result any) {
	w.t.Helper()
	if err := w.page.evaluate(expression, result); err != nil {
		w.t.Fatalf("%s: %v", expression, err)
	}
}

// WaitFor waits until a JavaScript expression is truthy.
func (w *Window) WaitFor(expression string) {
	w.t.Helper()
	w.waitUntil(expression, func() error { return w.checkCondition(expression) })
}

func (w *Window) checkCondition(expression string) error {
	var isTruthy bool
	err := w.page.evaluate("Boolean(await ("+expression+"))", &isTruthy)
	if err == nil && !isTruthy {
		return errors.New("the expression is falsy")
	}
	return err
}

// WaitForIdle waits until the page has processed every key sent so far, and has painted.
func (w *Window) WaitForIdle() {
	w.t.Helper()
	w.WaitFor(`(async () => {
		let typing = true;
		const typed = () => (typing = true);
		for (const type of ["keydown", "keyup"]) addEventListener(type, typed, true);
		while (typing) {
			typing = false;
			await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 30))));
		}
		for (const type of ["keydown", "keyup"]) removeEventListener(type, typed, true);
		return true;
	})()`)
}

func buildVisibleQuery(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => e.getClientRects().length)`, selector)
}

// GetTexts returns the text of each visible element that matches a CSS selector.
func (w *Window) GetTexts(selector string) (texts []string) {
	w.t.Helper()
	w.EvalInto(buildVisibleQuery(selector)+`.map((e) => e.innerText.replace(/\s+/g, " ").trim())`, &texts)
	return texts
}

// WaitForText waits until a visible element that matches selector contains text.
func (w *Window) WaitForText(selector, text string) {
	w.t.Helper()
	w.waitForMatchingTexts(selector, fmt.Sprintf("contains %q", text), func(texts []string) bool {
		return slices.ContainsFunc(texts, func(actual string) bool { return strings.Contains(actual, text) })
	})
}

// WaitForTexts waits until GetTexts(selector) equals expected. If expected is empty, it waits until nothing matches.
func (w *Window) WaitForTexts(selector string, expected ...string) {
	w.t.Helper()
	w.waitForMatchingTexts(selector, fmt.Sprintf("is %q", expected), func(texts []string) bool {
		return slices.Equal(texts, expected)
	})
}

func (w *Window) waitForMatchingTexts(selector, description string, predicate func([]string) bool) {
	w.t.Helper()
	w.waitUntil(selector+" "+description, func() error {
		if texts := w.GetTexts(selector); !predicate(texts) {
			return fmt.Errorf("actual texts: %q", texts)
		}
		return nil
	})
}
