import { type EditorState, StateField, type Text } from "@codemirror/state";
import { countWords } from "../../lib/wordCount";
import { getBodyStart } from "./markdown/frontmatter";

function countWordsInRange(doc: Text, from: number, to: number): number {
  let total = 0;
  for (const line of doc.iterRange(from, to)) total += countWords(line);
  return total;
}

/** `total` is computed on first use. After that, only the lines that change are counted again. */
export const wordCountField = StateField.define<{ total?: number }>({
  create: () => ({}),
  update({ total }, { changes, startState: { doc: oldDoc }, newDoc }) {
    if (total === undefined || changes.empty) return { total };
    // The lengths of the unchanged lines at the start and at the end.
    let prefixLength = oldDoc.length;
    let suffixLength = oldDoc.length;
    changes.iterChangedRanges((from, to) => {
      prefixLength = Math.min(prefixLength, oldDoc.lineAt(from).from);
      suffixLength = oldDoc.length - oldDoc.lineAt(to).to;
    });
    const removedCount = countWordsInRange(oldDoc, prefixLength, oldDoc.length - suffixLength);
    const addedCount = countWordsInRange(newDoc, prefixLength, newDoc.length - suffixLength);
    return { total: total - removedCount + addedCount };
  },
});

/** The number of words after the frontmatter. */
export function countBodyWords(state: EditorState): number {
  const cache = state.field(wordCountField);
  cache.total ??= countWordsInRange(state.doc, 0, state.doc.length);
  return cache.total - countWordsInRange(state.doc, 0, getBodyStart(state.doc));
}
