import { EditorSelection, type StateCommand, type TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { isExternalUrl } from "../../../lib/links";
import { findEnclosingNode } from "../../../lib/syntaxTree";
import { createPrefixTransaction, getSelectedLines } from "./lists";

/** Wraps the selection, or the word at the caret, in `mark`. Inside a `nodeName` node it removes the marks instead. */
export const toggleMarks =
  (mark: string, nodeName: string): StateCommand =>
  ({ state, dispatch }) => {
    const { main } = state.selection;
    const markLength = mark.length;
    const applyEdit = (spec: TransactionSpec) => dispatch(state.update(spec, { userEvent: "input.format" }));
    const node = findEnclosingNode(state, main.from, nodeName);
    const open = node?.firstChild;
    const close = node?.lastChild;
    const isAtClosingMark = main.empty && state.sliceDoc(main.to, main.to + markLength) === mark;
    if (isAtClosingMark && !node && state.sliceDoc(main.to - markLength, main.to) === mark) {
      applyEdit({ changes: { from: main.to - markLength, to: main.to + markLength } });
    } else if (isAtClosingMark && (!node || close?.from === main.to)) {
      applyEdit({ selection: { anchor: main.to + markLength } }); // move the caret past the closing mark
    } else if (open && close && main.to <= close.to && main.from < close.to) {
      applyEdit({ changes: [open, close].map(({ from, to }) => ({ from, to })) });
    } else {
      const word = main.empty ? state.wordAt(main.head) : null;
      const text = state.sliceDoc(main.from, main.to);
      const from = word?.from ?? main.from + Math.max(text.search(/\S/), 0);
      const to = word?.to ?? Math.max(from, main.from + text.trimEnd().length);
      applyEdit({
        changes: [from, to].map((offset) => ({ from: offset, insert: mark })),
        selection: main.empty
          ? { anchor: main.head + markLength }
          : EditorSelection.single(from + markLength, to + markLength),
      });
    }
    return true;
  };

/** Makes the selected lines headings of `level`. A line that already has that level becomes plain text. */
export const toggleHeading =
  (level: number): StateCommand =>
  ({ state, dispatch }) => {
    const marks = `${"#".repeat(level)} `;
    const changes = getSelectedLines(state).map(({ from, text }) => {
      const oldPrefix = /^#{1,6} /.exec(text)?.[0] ?? "";
      return { from, to: from + oldPrefix.length, insert: oldPrefix === marks ? "" : marks };
    });
    dispatch(createPrefixTransaction(state, changes));
    return true;
  };

export const toggleQuote: StateCommand = ({ state, dispatch }) => {
  const lines = getSelectedLines(state);
  const isQuoted = lines.every(({ text }) => text.startsWith(">"));
  const changes = lines.map(({ from, text }) =>
    isQuoted ? { from, to: from + (text[1] === " " ? 2 : 1) } : { from, insert: "> " },
  );
  dispatch(createPrefixTransaction(state, changes));
  return true;
};

/** Wraps the selection in `before` and `after`, and puts the caret `caretOffsetFromEnd` characters from the end. */
export const surroundSelection =
  (before: string, after: string, caretOffsetFromEnd = after.length): StateCommand =>
  ({ state, dispatch }) => {
    const { from, to } = state.selection.main;
    const prefix = before.includes("\n") && from > state.doc.lineAt(from).from ? "\n" : "";
    const changes = [
      { from, insert: prefix + before },
      { from: to, insert: after },
    ];
    const anchor = to + prefix.length + before.length + after.length - caretOffsetFromEnd;
    dispatch(state.update({ changes, selection: { anchor }, userEvent: "input.format", scrollIntoView: true }));
    return true;
  };

/** Enter after an opening code or math fence inserts the closing fence, so that the block excludes later text. */
export const closeFence: StateCommand = ({ state, dispatch }) => {
  const { head, empty } = state.selection.main;
  const line = state.doc.lineAt(head);
  const [, prefix = "", fence] = /^([\s>]*)(`{3,}|\$\$)[^`$]*$/.exec(line.text) ?? [];
  const block = findEnclosingNode(state, head, "FencedCode", "MathBlock");
  if (!fence || !empty || head < line.to || state.readOnly || !block || block.from < line.from) return false;
  // An unclosed fence extends to the end of the note, or to the closing fence of the next block.
  const fenceCount = state.sliceDoc(line.to, block.to).split(fence).length - 1;
  if (fenceCount === 1) return false;
  const anchor = head + 1 + prefix.length;
  dispatch(
    state.update({
      changes: { from: head, insert: `\n${prefix}\n${prefix}${fence}` },
      selection: { anchor },
      userEvent: "input",
      scrollIntoView: true,
    }),
  );
  return true;
};

/** Typing a mark over a selection wraps the selection. Pasting a URL over a selection makes it a link. */
export const selectionWrapping = [
  EditorView.inputHandler.of((view, from, to, text) => {
    const { main } = view.state.selection;
    if (main.empty || main.from !== from || main.to !== to || view.compositionStarted || !/^[*_=~`$]$/.test(text))
      return false;
    const changes = [from, to].map((offset) => ({ from: offset, insert: text }));
    view.dispatch({ changes, selection: { anchor: from + 1, head: to + 1 }, userEvent: "input.type" });
    return true;
  }),
  EditorView.domEventHandlers({
    paste(event, view) {
      const { state } = view;
      const { from, to } = state.selection.main;
      const pasted = event.clipboardData?.getData("text/plain").trim() ?? "";
      const selected = state.sliceDoc(from, to);
      const isPlainText =
        /^[^\n[\]]+$/.test(selected) &&
        !isExternalUrl(selected) &&
        !findEnclosingNode(state, from, "Link", "FencedCode", "InlineCode", "Frontmatter");
      return (
        isPlainText &&
        !state.readOnly &&
        /^https?:\/\/\S+$/.test(pasted) &&
        surroundSelection("[", `](${pasted})`, 0)(view)
      );
    },
  }),
];
