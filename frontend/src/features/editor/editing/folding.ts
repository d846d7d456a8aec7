// Folding of headings and list items. The arrow is a CSS pseudo-element, so it does not affect caret movement.

import {
  codeFolding,
  foldable,
  foldEffect,
  foldedRanges,
  foldService,
  syntaxTree,
  unfoldEffect,
} from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { createElement } from "../../../lib/element";
import { getHeadingLevel } from "../markdown/nodes";

const sectionFoldService = foldService.of((state, lineStart, lineEnd) => {
  const heading = syntaxTree(state).topNode.childAfter(lineStart);
  const level = heading && heading.from <= lineEnd ? getHeadingLevel(heading) : 0;
  if (!heading || !level) return null;
  let last = heading;
  for (let next = last.nextSibling; next && (getHeadingLevel(next) || 7) > level; next = next.nextSibling) last = next;
  return last.to > heading.to ? { from: heading.to, to: last.to } : null;
});

function findFoldAt(state: EditorState, lineEnd: number) {
  let fold: { from: number; to: number } | undefined;
  foldedRanges(state).between(lineEnd, lineEnd, (from, to) => {
    if (from === lineEnd) fold = { from, to };
  });
  return fold;
}

export function toggleFoldAt(view: EditorView, pos: number): boolean {
  const { state } = view;
  const line = state.doc.lineAt(pos);
  const folded = findFoldAt(state, line.to);
  const range = folded ?? foldable(state, line.from, line.to);
  if (!range) return false;
  const { head } = state.selection.main;
  const selection = head > range.from && head < range.to ? { anchor: range.from } : undefined;
  view.dispatch({ effects: (folded ? unfoldEffect : foldEffect).of(range), selection });
  return true;
}

export const folding = [
  sectionFoldService,
  codeFolding({
    placeholderDOM: (_, onclick) =>
      Object.assign(createElement("span", "md-folded", "⋯"), { title: "Unfold", onclick }),
  }),
  EditorView.domEventHandlers({
    mousedown({ target, clientX }, view) {
      if (!(target instanceof HTMLElement) || !target.matches(".md-foldable")) return false;
      const { paddingLeft, textIndent } = getComputedStyle(target);
      const textStart =
        target.getBoundingClientRect().left + Number.parseFloat(paddingLeft) + Number.parseFloat(textIndent);
      return clientX < textStart - 2 && clientX > textStart - 24 && toggleFoldAt(view, view.posAtDOM(target));
    },
  }),
];
