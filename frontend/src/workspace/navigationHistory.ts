// A pane's Back and Forward stacks, as an immutable value.

import type { ViewPosition } from "../documents/document";
import type { Tab } from "./tabs";

export type HistoryDirection = "back" | "forward";

/** A tab, and where its view was when the user left it. */
export interface HistoryEntry {
  tab: Tab;
  position?: ViewPosition;
}

/** The nearest entry of each direction is last. */
export type NavigationHistory = Record<HistoryDirection, HistoryEntry[]>;

export const emptyHistory: NavigationHistory = { back: [], forward: [] };

const maxHistoryLength = 50;

export const pushEntry = ({ back }: NavigationHistory, origin: HistoryEntry): NavigationHistory => ({
  back: [...back, origin].slice(-maxHistoryLength),
  forward: [],
});

/** Removes the nearest entry of `direction`, and makes `origin` the nearest of the other. */
export function traverseHistory(history: NavigationHistory, direction: HistoryDirection, origin: HistoryEntry) {
  const opposite = direction === "back" ? "forward" : "back";
  return { ...history, [direction]: history[direction].slice(0, -1), [opposite]: [...history[opposite], origin] };
}

export const updateEntries = (
  { back, forward }: NavigationHistory,
  update: (entries: HistoryEntry[]) => HistoryEntry[],
): NavigationHistory => ({ back: update(back), forward: update(forward) });
