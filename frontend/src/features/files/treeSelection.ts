// The tree's multiple selection.

import { create } from "zustand";
import { getDirectory } from "../../lib/paths";
import { getVisibleRows, type TreeRow } from "./rows";
import { useTreeStore } from "./treeStore";

interface SelectionState {
  /** Empty unless the user has selected rows. It may hold rows that are no longer visible, which do not count. */
  selected: ReadonlySet<string>;
  /** The fixed end of a range. */
  anchor: string | null;
}

export const useTreeSelection = create<SelectionState>(() => ({ selected: new Set(), anchor: null }));

export function clearSelection() {
  useTreeSelection.setState({ selected: new Set(), anchor: null });
}

export function toggleSelected(path: string) {
  const selected = new Set(useTreeSelection.getState().selected);
  if (!selected.delete(path)) selected.add(path);
  useTreeSelection.setState({ selected, anchor: path });
  useTreeStore.setState({ cursor: path });
}

export function selectAllRows(rows: TreeRow[]) {
  useTreeSelection.setState({ selected: new Set(rows.map(({ path }) => path)), anchor: null });
}

/** Selects the rows from the anchor, or else from the cursor, to `end`, and moves the cursor there. */
export function selectRange(rows: TreeRow[], end: TreeRow) {
  const findIndex = (path: string | null) => rows.findIndex((row) => row.path === path);
  const endIndex = findIndex(end.path);
  const candidates = [findIndex(useTreeSelection.getState().anchor), findIndex(useTreeStore.getState().cursor)];
  const anchorIndex = candidates.find((index) => index >= 0) ?? endIndex;
  const range = rows.slice(Math.min(anchorIndex, endIndex), Math.max(anchorIndex, endIndex) + 1);
  useTreeSelection.setState({ selected: new Set(range.map(({ path }) => path)), anchor: rows[anchorIndex]?.path });
  useTreeStore.setState({ cursor: end.path });
}

/** The selected rows' paths, with a slash after a directory's, less those inside a selected directory. */
export function getSelectedPaths(): string[] {
  const { selected } = useTreeSelection.getState();
  if (selected.size === 0) return [];
  const hasSelectedAncestor = (path: string): boolean =>
    path.includes("/") && (selected.has(getDirectory(path)) || hasSelectedAncestor(getDirectory(path)));
  const { listings, expanded } = useTreeStore.getState();
  return getVisibleRows(listings, expanded)
    .filter(({ path }) => selected.has(path) && !hasSelectedAncestor(path))
    .map(({ path, directory }) => (directory ? `${path}/` : path));
}

/** The paths of the selection, if a command on `row` applies to it: it has several rows, and `row` is one. */
export function findSelectionOf(row: TreeRow): string[] | undefined {
  const { selected } = useTreeSelection.getState();
  return selected.size > 1 && selected.has(row.path) ? getSelectedPaths() : undefined;
}
