import { EditorState } from "@codemirror/state";
import { type Command, EditorView, runScopeHandlers } from "@codemirror/view";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { createNoteExtensions } from "../extensions";
import { createHeaderExtension } from "../preview/header";
import { countBodyWords, wordCountField } from "../wordCount";
import { toggleHeading, toggleMarks, toggleQuote } from "./format";
import { toggleList, toggleTask } from "./lists";
import { alignTable } from "./tables";

vi.stubGlobal(
  "ResizeObserver",
  class {
    observe() {}
    disconnect() {}
  },
);

/** Runs `action`, a command or a key name, on `markedText`, where one ‸ marks the caret and two mark the selection. */
function applyAction(markedText: string, action: Command | string): string {
  const doc = markedText.replaceAll("‸", "");
  const anchor = markedText.indexOf("‸");
  const selection = { anchor, head: Math.max(anchor, markedText.lastIndexOf("‸") - 1) };
  const view = new EditorView({
    doc,
    selection,
    extensions: [createNoteExtensions(doc), createHeaderExtension(document.createElement("div"))],
  });
  if (typeof action !== "string") action(view);
  else {
    const shiftKey = action.includes("Shift");
    const ctrlKey = action.includes("Ctrl");
    runScopeHandlers(
      view,
      new KeyboardEvent("keydown", { key: action.split("+").at(-1), shiftKey, ctrlKey }),
      "editor",
    );
  }
  const { from, to, empty } = view.state.selection.main;
  const text = view.state.doc.toString();
  view.destroy();
  return `${text.slice(0, from)}‸${empty ? "" : `${text.slice(from, to)}‸`}${text.slice(to)}`;
}

const bold = toggleMarks("**", "StrongEmphasis");
const typeX: Command = (view) => {
  view.dispatch({ ...view.state.replaceSelection("x"), userEvent: "input.type" });
  return true;
};
const table = "| a | b |\n|---|---|\n";

test.each<[string, Command | string, string]>([
  ["- a‸", "Enter", "- a\n- ‸"],
  ["1. a‸\n2. b", "Enter", "1. a\n2. ‸\n3. b"],
  ["- [x] a‸", "Enter", "- [x] a\n- [ ] ‸"],
  ["- a\n- ‸", "Enter", "- a\n\n‸"],
  ["- a\n\t- ‸", "Enter", "- a\n- ‸"],
  ["> a\n> ‸", "Enter", "> a\n\n‸"],
  ["```js‸\n\ntext", "Enter", "```js\n‸\n```\n\ntext"],
  ["```js‸\na\n```", "Enter", "```js\n‸\na\n```"],
  ["```‸\n\n```js\na\n```", "Enter", "```\n‸\n```\n\n```js\na\n```"],
  ["```py\nif a:\n    b‸\n```", "Enter", "```py\nif a:\n    b\n    ‸\n```"],
  ["```\n  - a‸\n```", "Enter", "```\n  - a\n  ‸\n```"],
  ["```\n> a‸\n```", "Enter", "```\n> a\n‸\n```"],
  ["> ```\n>   a‸\n> ```", "Enter", "> ```\n>   a\n>   ‸\n> ```"],
  ["a\n  ‸", "Enter", "a\n\n  ‸"],
  ["1. a‸", "Shift+Enter", "1. a\n   ‸"],
  ["- a\n  b‸", "Enter", "- a\n  b\n- ‸"],
  ["> 1. [x] a\n>    b‸", "Enter", "> 1. [x] a\n>    b\n> 2. [ ] ‸"],
  ["> a‸", "Shift+Enter", "> a\n> ‸"],
  ["---\na: b\n---‸", typeX, "---\na: b\n---\nx‸"],
  ["---\na: b\n---‸", "Enter", "---\na: b\n---\n‸"],
  ["---\na: b‸\n---", typeX, "---\na: bx‸\n---"],
  ["- a\n- b‸\n\t- c\n- d", "Tab", "- a\n\t- b‸\n\t\t- c\n- d"],
  ["- a\n  - b\n- c‸", "Tab", "- a\n  - b\n  - c‸"],
  ["1. a\n2. b‸", "Tab", "1. a\n\t1. b‸"],
  ["- a‸", "Tab", "- a‸"],
  ["3. a\n4. b‸\n\t1. c\n5. d\n\ntext\n\n7. e", "Tab", "3. a\n\t1. b‸\n\t\t1. c\n4. d\n\ntext\n\n7. e"],
  ["1. a\n\t1. b\n\t2. c‸\n\t3. d\n2. e", "Shift+Tab", "1. a\n\t1. b\n2. c‸\n\t1. d\n3. e"],
  ["1. a\n\t1. b‸", "Shift+Tab", "1. a\n2. b‸"],
  [`${table}| 1‸ | 2 |`, "Tab", `${table}| 1 | ‸2‸ |`],
  [`${table}| 1 | 2‸ |`, "Tab", `${table}| 1 | 2 |\n| ‸ |  |`],
  [`${table}| 1‸`, "Tab", `${table}| 1 | ‸ |`],
  [`${table}| ‸ |  |`, "Enter", `${table}\n‸`],
  ["‸|a|价格|\n|:-|-:|\n|[[x\\|y]]|1|", alignTable, "‸| a        | 价格 |\n| :------- | ---: |\n| [[x\\|y]] | 1    |"],
  ["a ‸b ‸c", bold, "a **‸b‸** c"],
  ["a wo‸rd", bold, "a **wo‸rd**"],
  ["a **wo‸rd**", bold, "a wo‸rd"],
  ["a **word‸**", bold, "a **word**‸"],
  ["a **‸**", bold, "a ‸"],
  ["# a‸", toggleHeading(2), "## a‸"],
  ["a‸", toggleTask, "- [ ] a‸"],
  ["> - [ ] a‸", toggleTask, "> - [x] a‸"],
  ["‸a\nb‸", toggleList(true), "1. ‸a\n2. b‸"],
  ["> a‸", toggleQuote, "a‸"],
  ["---\na: b\n---\n‸c", "Backspace", "---\na: b\n---\n‸c"],
  ["---\na: b\n---\nc‸", "Ctrl+a", "---\na: b\n---\n‸c‸"],
])("%j, then %s", (before, action, expected) => expect(applyAction(before, action)).toBe(expected));

test("words are counted in the body, and by character in Chinese", () => {
  expect(
    countBodyWords(
      EditorState.create({ doc: "---\na: b\n---\n# It's $9\n- [x] 你好 - ok", extensions: wordCountField }),
    ),
  ).toBe(5);
});

test("the incremental word count equals a full recount after any edits", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", " ", "\n", "好", "-") });
  const property = fc.property(text, fc.array(fc.tuple(fc.nat(20), fc.nat(4), text)), (doc, edits) => {
    let state = EditorState.create({ doc, extensions: wordCountField });
    countBodyWords(state);
    for (const [offset, deleteCount, insert] of edits) {
      const from = Math.min(offset, state.doc.length);
      state = state.update({
        changes: [
          { from: 0, insert },
          { from, to: Math.min(from + deleteCount, state.doc.length), insert },
        ],
      }).state;
    }
    expect(countBodyWords(state)).toBe(
      countBodyWords(EditorState.create({ doc: state.doc, extensions: wordCountField })),
    );
  });
  await fc.assert(property, { seed: 1 });
});
