// The keys and clicks that act on rows in every layout.

import { type KeyboardEvent, type MouseEvent, useEffect, useEffectEvent } from "react";
import type { ViewRow } from "../../bridge";
import { showError } from "../../components/toast";
import { isComposing, isModPressed, matchesShortcut } from "../../lib/keys";
import { openFile } from "../../workspace/workspace";
import { maxAttachedRowCount } from "./viewActions";
import { type OpenView, useViewData } from "./viewContext";
import { getRow } from "./viewStore";

export type KeyBindings = Record<string, (() => unknown) | undefined>;

export const openRow = (row: ViewRow | undefined, newTab = false) => row && openFile(row.path, { newTab, focus: true });

export function getCursorRow({ store }: OpenView) {
  const { pages, cursor } = store.data.getState();
  return getRow(pages, cursor);
}

/** Runs the binding that matches a key pressed on the layout's own element. `bindings` override the shared ones. */
export function handleLayoutKey(event: KeyboardEvent, view: OpenView, row: ViewRow | undefined, bindings: KeyBindings) {
  if (event.target !== event.currentTarget || isComposing(event.nativeEvent)) return;
  const { store, actions } = view;
  const hasSelection = store.data.getState().selectedPaths.size > 0;
  const allBindings: KeyBindings = {
    Enter: () => openRow(row),
    "Alt+Enter": () => openRow(row),
    "Mod+Enter": () => openRow(row, true),
    " ": () => row && store.toggleSelected(row.path),
    "Mod+Z": () => actions.undoEdit(),
    "Mod+L": hasSelection ? () => actions.attachRows().catch(showError) : undefined,
    Escape: hasSelection ? () => store.data.setState({ selectedPaths: new Set() }) : undefined,
    ...bindings,
  };
  const action = Object.entries(allBindings).find(([key]) => matchesShortcut(key, event.nativeEvent))?.[1];
  if (!action) return;
  event.preventDefault();
  action();
}

/** Binds each key to a move of the cursor, and the key with Shift to a move that selects the rows on the way. */
export function bindCursorMoves({ store }: OpenView, targets: Record<string, (cursor: number) => number>): KeyBindings {
  const getCursor = () => store.data.getState().cursor;
  const bindings: KeyBindings = {};
  for (const [key, getTarget] of Object.entries(targets)) {
    bindings[key] = () => store.moveCursor(getTarget(getCursor()));
    bindings[`Shift+${key}`] = () => {
      const start = getCursor();
      store.moveCursor(getTarget(start));
      store.selectRange(start, getCursor(), maxAttachedRowCount + 1).catch(showError);
    };
  }
  return bindings;
}

export const isLinkEvent = (event: MouseEvent) =>
  (event.target as Element).closest("[data-target], [data-tag]") !== null;

/** Moves the cursor to the clicked row. Returns true if Shift or Mod made the click a change of the selection. */
export function handleRowClick(event: MouseEvent, { store }: OpenView, row: ViewRow, index: number): boolean {
  const { cursor } = store.data.getState();
  store.data.setState({ cursor: index });
  if (event.shiftKey) store.selectRange(cursor, index, maxAttachedRowCount + 1).catch(showError);
  else if (isModPressed(event)) store.toggleSelected(row.path);
  else return false;
  return true;
}

/** Calls `reveal` each time that the store asks to scroll to the cursor. */
export function useCursorReveal(reveal: () => void) {
  const revealCount = useViewData((data) => data.revealCount);
  const onReveal = useEffectEvent(reveal);
  useEffect(() => {
    if (revealCount > 0) onReveal();
  }, [revealCount]);
}
