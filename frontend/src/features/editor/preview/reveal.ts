// Determines where markup is revealed: at the selection while the editor has focus, and around tracked changes.

import { searchPanelOpen } from "@codemirror/search";
import { type EditorState, type SelectionRange, StateEffect, StateField } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { markedRanges } from "../../../lib/textChanges";
import { showSource } from "./context";

interface RevealState {
  focused: boolean;
  /** While true, `range` is frozen: revealing markup would shift the text during a drag selection. */
  isPointerDown: boolean;
  range: SelectionRange | null;
}

const updateRevealState = StateEffect.define<Partial<RevealState>>();

export const blurEffect = updateRevealState.of({ focused: false, isPointerDown: false });

const revealObservers = EditorView.domEventObservers({
  focus: (_, view) => view.dispatch({ effects: updateRevealState.of({ focused: true }) }),
  blur(_, view) {
    // A window blur does not change the active element, and keeps the markup revealed.
    if (view.root.activeElement !== view.contentDOM) view.dispatch({ effects: blurEffect });
  },
  mousedown(event, view) {
    if (event.button !== 0) return;
    view.dispatch({ effects: updateRevealState.of({ isPointerDown: true }) });
    const listeners = new AbortController();
    const handleRelease = () => {
      listeners.abort();
      if (view.dom.isConnected) view.dispatch({ effects: updateRevealState.of({ isPointerDown: false }) });
    };
    for (const eventType of ["mouseup", "dragend", "keydown"])
      window.addEventListener(eventType, handleRelease, { signal: listeners.signal });
  },
});

export const revealField = StateField.define<RevealState>({
  create: () => ({ focused: false, isPointerDown: false, range: null }),
  update(previous, transaction) {
    let { focused, isPointerDown } = previous;
    for (const effect of transaction.effects)
      if (effect.is(updateRevealState)) ({ focused = focused, isPointerDown = isPointerDown } = effect.value);
    const selected = focused || searchPanelOpen(transaction.state) ? transaction.newSelection.main : null;
    const range = isPointerDown ? (previous.range?.map(transaction.changes) ?? null) : selected;
    const isSameRange = range && previous.range ? range.eq(previous.range) : range === previous.range;
    return isSameRange && focused === previous.focused && isPointerDown === previous.isPointerDown
      ? previous
      : { focused, isPointerDown, range };
  },
  provide: () => revealObservers,
});

export function isRevealed(state: EditorState, from: number, to: number): boolean {
  const range = state.field(revealField, false)?.range;
  if (state.facet(showSource) || (range != null && range.from <= to && range.to >= from)) return true;
  // A tracked change that starts or ends inside the range may affect its markup.
  return state
    .facet(markedRanges)
    .some((mark) => (mark.from > from && mark.from < to) || (mark.to > from && mark.to < to));
}

export const overlapsTrackedChange = (state: EditorState, from: number, to: number) =>
  state.facet(markedRanges).some((mark) => mark.from < to && mark.to > from);

export const hasRevealStateChanged = (previous: EditorState, next: EditorState) =>
  previous.field(revealField, false) !== next.field(revealField, false) ||
  previous.facet(showSource) !== next.facet(showSource) ||
  previous.facet(markedRanges) !== next.facet(markedRanges);
