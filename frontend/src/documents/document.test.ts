import { redo, undo } from "@codemirror/commands";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, runScopeHandlers } from "@codemirror/view";
import * as fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { externalChange } from "../lib/textChanges";
import { sleep } from "../lib/time";
import { Document } from "./document";
import { DocumentView } from "./documentView";
import { TestBackend } from "./testBackend";

const mountedViews: DocumentView[] = [];

beforeEach(() => {
  vi.useFakeTimers();
  vi.spyOn(EditorView.prototype, "measure").mockImplementation(() => {}); // jsdom has no layout
});

afterEach(() => {
  for (const view of mountedViews.splice(0)) view.unmount();
  vi.useRealTimers();
});

function createFixture(text: string, extensions: Extension[] = [[], []]) {
  const backend = new TestBackend({ "a.md": text });
  const note = new Document("a.md", { text, hash: text }, backend);
  const views = extensions.map((extension, paneId) => new DocumentView(note, { paneId, extensions: extension }));
  function writeExternally(newText: string) {
    backend.files.set("a.md", newText);
    note.saver.markStale();
    return vi.runAllTimersAsync();
  }
  return { backend, note, views, writeExternally };
}

function mountViews(views: DocumentView[]): EditorView[] {
  mountedViews.push(...views);
  return views.map((view) => view.mount(document.body));
}

const moveCaret = (view: DocumentView | EditorView, anchor: number) => view.dispatch({ selection: { anchor } });
const typeText = (view: DocumentView | EditorView, text: string) =>
  view.dispatch({ ...view.state.replaceSelection(text), userEvent: "input.type" });
const getDisplayedTexts = (views: EditorView[]) => views.map((view) => view.contentDOM.textContent);
const getCarets = (views: EditorView[]) => views.map((view) => view.state.selection.main.head);
const pressUndo = (view: EditorView) =>
  runScopeHandlers(view, new KeyboardEvent("keydown", { key: "z", ctrlKey: true }), "editor");

test("two views display each other's edits, keep their own carets, and save once", async () => {
  const { backend, views } = createFixture("middle");
  const [left, right] = mountViews(views);
  moveCaret(right, 6);
  typeText(left, "start ");
  typeText(right, " end");
  expect(getDisplayedTexts([left, right])).toEqual(["start middle end", "start middle end"]);
  expect(getCarets([left, right])).toEqual([6, 16]);
  await vi.runAllTimersAsync();
  expect([backend.files.get("a.md"), backend.saveCount]).toEqual(["start middle end", 1]);
});

test("two views share one undo history, with a step for each view's typing", () => {
  const [left, right] = mountViews(createFixture("").views);
  typeText(left, "a");
  typeText(left, "b");
  typeText(right, "c");
  pressUndo(left);
  expect(getDisplayedTexts([left, right])).toEqual(["ab", "ab"]);
  pressUndo(right);
  expect(getDisplayedTexts([left, right])).toEqual(["", ""]);
  left.contentDOM.dispatchEvent(new InputEvent("beforeinput", { inputType: "historyRedo", bubbles: true }));
  expect(getDisplayedTexts([left, right])).toEqual(["ab", "ab"]);
});

test("undo restores the selection that the edit replaced", () => {
  const [left] = mountViews(createFixture("one two").views);
  left.dispatch({ selection: { anchor: 4, head: 7 } });
  typeText(left, "2");
  moveCaret(left, 0);
  pressUndo(left);
  expect(left.state.selection.main).toMatchObject({ anchor: 4, head: 7 });
});

test("a read-only view cannot undo", () => {
  const [left, right] = mountViews(createFixture("", [[], EditorState.readOnly.of(true)]).views);
  typeText(left, "a");
  pressUndo(right);
  expect(getDisplayedTexts([left, right])).toEqual(["a", "a"]);
});

test("an external change reaches every view with its annotation, and is not undone", async () => {
  const externalFlags: boolean[] = [];
  const listener = EditorView.updateListener.of(({ docChanged, transactions }) => {
    if (docChanged) externalFlags.push(transactions.every((transaction) => transaction.annotation(externalChange)));
  });
  const { views, writeExternally } = createFixture("b", [listener, listener]);
  const [left, right] = mountViews(views);
  typeText(left, "a ");
  await vi.runAllTimersAsync();
  await writeExternally("a b c");
  expect(externalFlags).toEqual([false, false, true, true]);
  pressUndo(right);
  expect(getDisplayedTexts([left, right])).toEqual(["b c", "b c"]);
});

test("an edit that one view dispatches while it renders another edit reaches both in order", () => {
  const closeBracket = EditorView.updateListener.of(({ view, state }) => {
    if (state.doc.toString() === "(") view.dispatch({ changes: { from: 1, insert: ")" } });
  });
  const { note, views } = createFixture("", [closeBracket, []]);
  const [left, right] = mountViews(views);
  typeText(right, "(");
  expect([`${note.text}`, ...getDisplayedTexts([left, right])]).toEqual(["()", "()", "()"]);
});

test("a view's transaction filter cannot reject another view's edit", () => {
  const { views } = createFixture("", [[], EditorState.transactionFilter.of(() => [])]);
  typeText(views[0], "a");
  expect(`${views[1].state.doc}`).toBe("a");
});

test("flush waits for queued edits before it saves", async () => {
  const { backend, note, views } = createFixture("");
  note.editQueue.enqueue(() => sleep(100).then(() => typeText(views[0], "queued")));
  const textAtFlush = note.flush().then(() => backend.files.get("a.md"));
  await vi.runAllTimersAsync();
  expect(await textAtFlush).toBe("queued");
});

test("concurrent refreshes of the tracked changes share one request", async () => {
  const { backend, note } = createFixture("a");
  const request = vi.spyOn(backend, "GetTrackedChanges");
  await Promise.all([note.refreshTrackedChanges(), note.refreshTrackedChanges()]);
  expect(note.trackedChanges.getState()).toEqual({ path: "a.md", hash: "a" });
  expect(request).toHaveBeenCalledOnce();
});

test("after any edits, undos and new views, every view and the file have the document's text", async () => {
  const step = fc.record({
    action: fc.constantFrom("type", "type", "select", "undo", "redo", "addView", "wait"),
    viewIndex: fc.nat(),
    offsets: fc.tuple(fc.nat(), fc.nat()),
    text: fc.constantFrom("", "x", "\n", "\r", "yz"),
  });
  const property = fc.property(fc.array(step, { maxLength: 30, size: "max" }), async (steps) => {
    const { backend, note, views } = createFixture("one\ntwo", [[]]);
    for (const { action, viewIndex, offsets, text } of steps) {
      const view = views[viewIndex % views.length];
      const [anchor, head] = offsets.map((offset) => offset % (note.text.length + 1));
      if (action === "type") typeText(view, text);
      if (action === "select") view.dispatch({ selection: { anchor, head } });
      if (action === "undo") note.runHistoryCommand(view, undo);
      if (action === "redo") note.runHistoryCommand(view, redo);
      if (action === "addView") views.push(new DocumentView(note, { paneId: views.length }));
      if (action === "wait") await vi.advanceTimersByTimeAsync(405);
      for (const { state } of views) expect(`${state.doc}`).toBe(`${note.text}`);
    }
    await vi.runAllTimersAsync();
    expect(backend.files.get("a.md")).toBe(`${note.text}`);
    while (note.runHistoryCommand(views[0], undo));
    expect(`${note.text}`).toBe("one\ntwo");
    note.saver.close();
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a late transaction of an unmounted editor is ignored", () => {
  const { views } = createFixture("text");
  const [documentView] = views;
  const editorView = documentView.mount(document.body);
  documentView.unmount();
  const { state } = documentView;
  moveCaret(editorView, 2);
  expect(documentView.state).toBe(state);
});
