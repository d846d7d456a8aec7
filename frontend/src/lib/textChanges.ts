// The CodeMirror definitions that documents, the editor and its extensions share.

import { presentableDiff } from "@codemirror/merge";
import { Annotation, ChangeSet, Facet } from "@codemirror/state";

/** Annotates a transaction that applies another program's write to the file. Any other change is the user's. */
export const externalChange = Annotation.define<true>();

type Ranges = readonly { from: number; to: number }[];

const noRanges: Ranges = [];

/** The ranges of tracked changes, which the preview must not hide. */
export const markedRanges = Facet.define<Ranges, Ranges>({ combine: ([ranges]) => ranges ?? noRanges });

/** The whole-word changes that turn `oldText` into `newText`. The line separator is always "\n". */
export function computeChanges(oldText: string, newText: string): ChangeSet {
  const changes = presentableDiff(oldText, newText, { timeout: 200 }).map(({ fromA, toA, fromB, toB }) => ({
    from: fromA,
    to: toA,
    insert: newText.slice(fromB, toB),
  }));
  return ChangeSet.of(changes, oldText.length, "\n");
}
