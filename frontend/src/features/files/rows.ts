import type { DirectoryListing } from "../../bridge";
import { joinPath } from "../../lib/paths";

/** One row of the tree. */
export interface TreeRow {
  path: string;
  depth: number;
  /** Set for a directory. */
  directory?: { isExpanded: boolean; noteCount: number };
  /** The 1-based index among the `siblingCount` entries of the parent. */
  position: number;
  siblingCount: number;
}

/** Returns the visible rows: a directory's children follow it if it is expanded and its listing is loaded. */
export function getVisibleRows(
  listings: ReadonlyMap<string, DirectoryListing>,
  expanded: ReadonlySet<string>,
): TreeRow[] {
  const rows: TreeRow[] = [];
  function appendChildren(parent: string, depth: number) {
    const { directories = [], files = [] } = listings.get(parent) ?? {};
    const siblingCount = directories.length + files.length;
    let position = 0;
    for (const { name, note_count: notes } of directories) {
      position++;
      const path = joinPath(parent, name);
      const isExpanded = expanded.has(path);
      rows.push({ path, depth, directory: { isExpanded, noteCount: notes }, position, siblingCount });
      if (isExpanded) appendChildren(path, depth + 1);
    }
    for (const name of files) {
      position++;
      rows.push({ path: joinPath(parent, name), depth, position, siblingCount });
    }
  }
  appendChildren("", 0);
  return rows;
}
