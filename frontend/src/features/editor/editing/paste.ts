// Pastes HTML as Markdown. The plain text is inserted first, so one undo brings it back.

import { isolateHistory } from "@codemirror/commands";
import { type EditorState, Prec } from "@codemirror/state";
import { type Command, EditorView } from "@codemirror/view";
import { readClipboardText } from "../../../bridge";
import { showError } from "../../../components/toast";
import { findEnclosingNode } from "../../../lib/syntaxTree";
import { showSource } from "../preview/context";

/** Above this length, HTML is pasted as its plain text, since the conversion would block the window. */
const maxHtmlLength = 4 << 20;

const literalNodes = ["FencedCode", "CodeBlock", "InlineCode", "MathBlock", "Frontmatter", "Table"];

const normalizeLineEnds = (text: string) => text.replace(/\r\n?/g, "\n");

function insertText(view: EditorView, text: string) {
  view.dispatch({ ...view.state.replaceSelection(text), userEvent: "input.paste", scrollIntoView: true });
}

/** Surrounds `markdown` with the blank lines that its blocks need in place of from..to. */
function separateBlocks({ doc }: EditorState, from: number, to: number, markdown: string): string {
  if (!/\n|^(#+|[->]|\d+\.) /.test(markdown)) return markdown;
  const countLineEnds = (text: string) => text.replace(/[^\n]/g, "").length;
  const before = /\n*$/.exec(doc.sliceString(Math.max(0, from - 2), from))?.[0] ?? "";
  const after = /^\n*/.exec(doc.sliceString(to, to + 2))?.[0] ?? "";
  const prefix = from === 0 ? "" : "\n".repeat(2 - countLineEnds(before));
  return prefix + markdown + (to === doc.length ? "\n" : "\n".repeat(2 - countLineEnds(after)));
}

async function replaceWithMarkdown(view: EditorView, from: number, text: string, html: string) {
  const { convertHtml, convertTabSeparated } = await import("./htmlToMarkdown");
  const markdown = html ? convertHtml(html) : convertTabSeparated(text);
  const to = from + text.length;
  if (!markdown || markdown === text || view.state.sliceDoc(from, to) !== text) return;
  // A converter trims the spaces around a few words.
  const [leading = "", trailing = ""] = markdown.includes("\n") ? [] : [/^ */.exec(text)?.[0], / *$/.exec(text)?.[0]];
  const insert = separateBlocks(view.state, from, to, leading + markdown + trailing);
  const changes = view.state.changes({ from, to, insert });
  view.dispatch({
    changes,
    selection: view.state.selection.map(changes, 1),
    annotations: isolateHistory.of("before"),
    userEvent: "input.paste",
    scrollIntoView: true,
  });
}

function handlePaste({ clipboardData }: ClipboardEvent, view: EditorView): boolean {
  const { state } = view;
  const text = normalizeLineEnds(clipboardData?.getData("text/plain") ?? "");
  const html = clipboardData?.getData("text/html") ?? "";
  const { from } = state.selection.main;
  const mayConvert = text !== "" && (html !== "" || text.includes("\t")) && html.length + text.length < maxHtmlLength;
  if (!mayConvert || state.readOnly || state.facet(showSource) || findEnclosingNode(state, from, ...literalNodes))
    return false;
  insertText(view, text);
  replaceWithMarkdown(view, view.state.selection.main.head - text.length, text, html).catch(showError);
  return true;
}

/** It comes after the handler of pasted files. */
export const markdownPaste = Prec.low(EditorView.domEventHandlers({ paste: handlePaste }));

export const pastePlainText: Command = (view) => {
  readClipboardText().then((text) => insertText(view, normalizeLineEnds(text)), showError);
  return true;
};
