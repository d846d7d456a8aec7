// Hides the frontmatter, and renders the note's header (its name and properties) under its title.

import {
  EditorSelection,
  EditorState,
  type Extension,
  Facet,
  type Range,
  type Text,
  type Transaction,
} from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { markedRanges } from "../../../lib/textChanges";
import { findFence } from "../../../workspace/noteBlocks";
import { getBodyStart, getFrontmatterEnd } from "../markdown/frontmatter";
import { showSource } from "./context";
import { isRevealed, overlapsTrackedChange, revealField } from "./reveal";
import { Widget } from "./widgets";

/** Returns the H1 line that starts the body, or null. */
export function findTitleLine(doc: Text) {
  const first = doc.lineAt(getBodyStart(doc)).number;
  for (let number = first; number <= Math.min(doc.lines, first + 10); number++) {
    const line = doc.line(number);
    if (line.text.trim()) return line.text.startsWith("# ") ? line : null;
  }
  return null;
}

const maxLeadingHtmlLength = 2000;

/** Returns the initial caret offset, which is below the title, and outside a live fence or HTML that starts the body. */
export function getInitialCaretOffset(doc: Text): number {
  const title = findTitleLine(doc);
  const offset = title
    ? Math.min(title.to + (doc.sliceString(title.to, title.to + 2) === "\n\n" ? 2 : 1), doc.length)
    : getBodyStart(doc);
  if (/^<(center|details|div|h[1-6]|p|table)[\s>]/i.test(doc.lineAt(offset).text)) {
    const blankLineIndex = doc.sliceString(offset, offset + maxLeadingHtmlLength).indexOf("\n\n");
    if (blankLineIndex >= 0) return offset + blankLineIndex + 1;
  }
  const language = /^(?:```+|~~~+) *(\w+)$/.exec(doc.lineAt(offset).text)?.[1];
  if (!language || !findFence(language)) return offset;
  return title ? offset - 1 : doc.length;
}

/** Whether the frontmatter is displayed as YAML source. Selecting the whole note does not reveal it. */
export function isFrontmatterVisible(state: EditorState): boolean {
  const end = getFrontmatterEnd(state.doc);
  const containsSelection = isRevealed(state, 0, end) && state.selection.main.to <= end;
  return end > 0 && (state.facet(showSource) || containsSelection || overlapsTrackedChange(state, 0, end));
}

class HeaderWidget extends Widget<[element: HTMLElement]> {
  toDOM() {
    return this.values[0];
  }

  ignoreEvent() {
    return true;
  }
}

const headerElement = Facet.define<HTMLElement>();

const decorations = EditorView.decorations.compute(
  ["doc", "selection", revealField, showSource, markedRanges, headerElement],
  (state) => {
    const [container] = state.facet(headerElement);
    if (!container || state.facet(showSource)) return Decoration.none;
    const { doc } = state;
    const end = getFrontmatterEnd(doc);
    const title = findTitleLine(doc);
    const widget = new HeaderWidget(container);
    const ranges: Range<Decoration>[] = [
      Decoration.widget({ widget, block: true, side: title ? 1 : -1 }).range(title?.to ?? 0),
    ];
    if (end && !isFrontmatterVisible(state)) ranges.push(Decoration.replace({ block: true }).range(0, end));
    return Decoration.set(ranges, true);
  },
);

/** Transaction filter that keeps the selection and edits out of hidden frontmatter. */
function protectHiddenFrontmatter(transaction: Transaction) {
  const { startState: state, changes, selection } = transaction;
  const end = getFrontmatterEnd(state.doc);
  if (!end || isFrontmatterVisible(state) || state.selection.main.to <= end || end === state.doc.length)
    return transaction;
  if (transaction.isUserEvent("select.search") || transaction.isUserEvent("input.replace")) return transaction;
  let touchesFrontmatter = false;
  changes.iterChangedRanges((from) => {
    touchesFrontmatter ||= from <= end;
  });
  if (touchesFrontmatter) return [];
  if (!selection || selection.main.from > end) return transaction;
  const clampToBody = (pos: number) => Math.max(pos, end + 1);
  return [
    transaction,
    {
      selection: EditorSelection.single(clampToBody(selection.main.anchor), clampToBody(selection.main.head)),
      sequential: true,
    },
  ];
}

/** Transaction filter for a note that ends at its frontmatter's closing line: inserts a newline before typed text. */
function insertBodySeparator(transaction: Transaction) {
  const { startState: state, newDoc } = transaction;
  const end = getFrontmatterEnd(state.doc);
  if (!end || end < state.doc.length || state.selection.main.from < end || state.facet(showSource)) return transaction;
  const isTyping = transaction.isUserEvent("input") && !transaction.isUserEvent("input.type.compose");
  if (!isTyping || newDoc.length <= end || newDoc.lineAt(end).to === end) return transaction;
  return [transaction, { changes: { from: end, insert: "\n" }, sequential: true }];
}

export const createHeaderExtension = (container: HTMLElement): Extension => [
  headerElement.of(container),
  decorations,
  EditorState.transactionFilter.of(protectHiddenFrontmatter),
  EditorState.transactionFilter.of(insertBodySeparator),
];
