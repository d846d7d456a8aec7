// The ranges of a note's tracked changes in the editor, whose text may be newer or older than the file.

import { type ChangeDesc, type EditorState, StateEffect, StateField, Text } from "@codemirror/state";
import type { Tracked } from "../../bridge";
import { computeChanges, externalChange, markedRanges } from "../../lib/textChanges";

/** The range from..to replaced `oldText`. */
export interface ChangeMark {
  from: number;
  to: number;
  oldText: string;
  /** The index in `Tracked.pieces`. */
  pieceIndex: number;
}

const noMarks: ChangeMark[] = [];

function computeMarks(tracked: Tracked | undefined, doc: Text): ChangeMark[] {
  if (!tracked?.hunks || tracked.op === "created") return noMarks; // a new note would be one change that spans its whole text
  const marks: ChangeMark[] = [];
  let text = "";
  tracked.hunks.forEach(({ unchanged: same, old: oldText, new: newText }, pieceIndex) => {
    const from = text.length + same.length;
    if (oldText || newText) marks.push({ from, to: from + newText.length, oldText, pieceIndex });
    text += same + newText;
  });
  const editorText = doc.toString();
  return text === editorText ? marks : mapMarks(marks, computeChanges(text, editorText), Text.of(text.split("\n")));
}

/** Maps `marks` through a user edit. As in Go, an edit inside a mark removes the edited lines from it. */
export function mapMarks(marks: ChangeMark[], changes: ChangeDesc, previous: Text): ChangeMark[] {
  let remaining = marks;
  changes.iterChangedRanges((from, to) => {
    remaining = remaining.flatMap((mark) => {
      if (from >= mark.to || to <= mark.from) return mark;
      const head = { ...mark, to: previous.lineAt(from).from - 1 };
      const tail = { ...mark, from: previous.lineAt(to).to + 1, oldText: "" };
      return [head, tail].filter((part) => part.from < part.to);
    });
  });
  return remaining.map((mark) => {
    const to = changes.mapPos(mark.to, -1);
    return { ...mark, from: Math.min(changes.mapPos(mark.from, 1), to), to };
  });
}

export const setTracked = StateEffect.define<Tracked>();

export const trackingField = StateField.define<{ tracked?: Tracked; marks: ChangeMark[] }>({
  create: () => ({ marks: noMarks }),
  update(previous, transaction) {
    const tracked = transaction.effects.find((effect) => effect.is(setTracked))?.value ?? previous.tracked;
    if (tracked !== previous.tracked || transaction.annotation(externalChange))
      return { tracked, marks: computeMarks(tracked, transaction.newDoc) };
    if (!transaction.docChanged || previous.marks.length === 0) return previous;
    return { tracked, marks: mapMarks(previous.marks, transaction.changes, transaction.startState.doc) };
  },
  provide: (field) => markedRanges.from(field, ({ marks }) => marks),
});

export const getMarks = (state: EditorState) => state.field(trackingField, false)?.marks ?? noMarks;

/** Returns the mark that contains or touches the caret. */
export function findMarkAtCaret(state: EditorState): ChangeMark | undefined {
  const { head } = state.selection.main;
  return getMarks(state).findLast(({ from, to }) => from <= head && head <= to);
}
