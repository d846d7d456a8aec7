// The editor decorations for tracked changes.

import type { Range, Text } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { createElement } from "../../lib/element";
import { countWords } from "../../lib/wordCount";
import { type ChangeMark, getMarks, trackingField } from "./marks";

const maxRemovedLength = 1200;

class RemovedTextWidget extends WidgetType {
  constructor(
    private text: string,
    private block = false,
  ) {
    super();
  }

  eq(other: RemovedTextWidget) {
    return other.text === this.text && other.block === this.block;
  }

  toDOM() {
    return this.block ? createElement("div", "tracked-line", this.createDeletion()) : this.createDeletion();
  }

  private createDeletion() {
    const text = this.text.trim() ? this.text : this.text.replaceAll("\n", "↵");
    const deletion = createElement("del", "tracked", text);
    if (text.length <= maxRemovedLength) return deletion;
    const head = text.slice(0, maxRemovedLength).replace(/\s\S*$/, " ");
    const label = `… and ${countWords(text.slice(head.length)).toLocaleString("en")} more words`;
    const expandButton = createElement("button", "", label);
    expandButton.onclick = () => deletion.replaceChildren(text);
    deletion.replaceChildren(head, expandButton);
    return deletion;
  }

  /** Only the button handles its own events; a click on the text moves the caret to the change. */
  ignoreEvent({ target }: Event) {
    return target instanceof HTMLButtonElement;
  }
}

const insertionMark = Decoration.mark({ tagName: "ins", class: "tracked" });
const changedLineDecoration = Decoration.line({ class: "tracked-line" });

/** Whole removed lines are block widgets, since inline they would inherit the style of the following line. */
const removesWholeLines = (doc: Text, { from, oldText }: ChangeMark) =>
  oldText.endsWith("\n") && doc.lineAt(from).from === from;

// CodeMirror accepts block decorations only from state, not from a view function.
const removedLineDecorations = EditorView.decorations.compute([trackingField], (state) =>
  Decoration.set(
    getMarks(state)
      .filter((mark) => removesWholeLines(state.doc, mark))
      .map(({ from, oldText }) =>
        Decoration.widget({ widget: new RemovedTextWidget(oldText, true), block: true, side: -1 }).range(from),
      ),
  ),
);

const viewportDecorations = EditorView.decorations.of(({ state, viewport }) => {
  const ranges: Range<Decoration>[] = [];
  const lineStarts = new Set<number>();
  for (const mark of getMarks(state)) {
    const { from, to, oldText } = mark;
    if (to < viewport.from || from > viewport.to) continue;
    const isInline = oldText && !removesWholeLines(state.doc, mark);
    if (isInline) ranges.push(Decoration.widget({ widget: new RemovedTextWidget(oldText), side: -1 }).range(from));
    if (from < to) ranges.push(insertionMark.range(from, to));
    else if (!isInline) continue;
    const lastOffset = Math.min(Math.max(from, to - 1), viewport.to);
    for (let offset = Math.max(from, viewport.from); offset <= lastOffset; offset = state.doc.lineAt(offset).to + 1)
      lineStarts.add(state.doc.lineAt(offset).from);
  }
  return Decoration.set([...ranges, ...[...lineStarts].map((offset) => changedLineDecoration.range(offset))], true);
});

export const markDecorations = [removedLineDecorations, viewportDecorations];
