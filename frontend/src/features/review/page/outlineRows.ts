// The rows of a review page, and the cursor that moves over them and their hunks.

import type { FileGroup, Outline, OutlineFile } from "../../../bridge";

export type Row = { key: string; files: OutlineFile[]; isExpanded: boolean } & (
  | { group: FileGroup; file?: undefined }
  | { group?: undefined; file: OutlineFile; isInGroup: boolean }
);

/** `hunkIndex` is -1 on the row itself. `rowIndex` applies once the row with `key` is gone. */
export interface Cursor {
  key: string;
  rowIndex: number;
  hunkIndex: number;
}

export const initialCursor: Cursor = { key: "", rowIndex: 0, hunkIndex: -1 };

export const listFiles = ({ groups, files }: Outline): OutlineFile[] => [
  ...(groups ?? []).flatMap((group) => group.files ?? []),
  ...(files ?? []),
];

/** A file outside the vault has no id. */
export const getFileKey = ({ file, path }: OutlineFile) => `file ${file || path}`;

/** Groups are collapsed and files are expanded, unless `expandedByKey` says otherwise. */
export function buildRows(outline: Outline, expandedByKey: Record<string, boolean>): Row[] {
  function createFileRow(file: OutlineFile, isInGroup: boolean): Row {
    const key = getFileKey(file);
    return { key, file, files: [file], isInGroup, isExpanded: expandedByKey[key] ?? true };
  }
  const groupRows = (outline.groups ?? []).flatMap((group): Row[] => {
    const files = group.files ?? [];
    const isExpanded = expandedByKey[group.id] ?? false;
    const fileRows = isExpanded ? files.map((file) => createFileRow(file, true)) : [];
    return [{ key: group.id, group, files, isExpanded }, ...fileRows];
  });
  return [...groupRows, ...(outline.files ?? []).map((file) => createFileRow(file, false))];
}

export type HunkCounter = (row: Row) => number;

/** Returns `cursor` on the nearest position that `rows` has. */
export function clampCursor(cursor: Cursor, rows: Row[], countHunks: HunkCounter): Cursor {
  const matchIndex = rows.findIndex(({ key }) => key === cursor.key);
  const rowIndex = matchIndex >= 0 ? matchIndex : Math.max(0, Math.min(cursor.rowIndex, rows.length - 1));
  const row = rows[rowIndex];
  if (!row) return initialCursor;
  return { key: row.key, rowIndex, hunkIndex: matchIndex < 0 ? -1 : Math.min(cursor.hunkIndex, countHunks(row) - 1) };
}

/** Moves a clamped `cursor` by one hunk or row. It stops at either end. */
export function moveCursor(cursor: Cursor, step: 1 | -1, rows: Row[], countHunks: HunkCounter): Cursor {
  const row = rows[cursor.rowIndex];
  const hunkIndex = cursor.hunkIndex + step;
  if (row && hunkIndex >= -1 && hunkIndex < countHunks(row)) return { ...cursor, hunkIndex };
  const rowIndex = cursor.rowIndex + step;
  const next = rows[rowIndex];
  return next ? { key: next.key, rowIndex, hunkIndex: step > 0 ? -1 : countHunks(next) - 1 } : cursor;
}
