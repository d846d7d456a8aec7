// A table's source as a grid of cells, and the changes that edit it.

import type { ChangeSpec, EditorState, Line } from "@codemirror/state";
import { findEnclosingNode } from "../../../lib/syntaxTree";
import { parseCells } from "../markdown/nodes";

export interface TableGrid {
  /** The header and the body. The delimiter row is apart. */
  rows: Line[];
  delimiterRow: Line;
  /** What precedes each row, such as a quote's marks. */
  prefix: string;
  columnCount: number;
}

/** Row 0 is the header. */
export interface CellAddress {
  row: number;
  column: number;
}

/** A change to a table's structure, and the cell that is current after it. */
export interface GridEdit {
  changes: ChangeSpec;
  cell: CellAddress;
}

export type GridOperation = (grid: TableGrid, cell: CellAddress) => GridEdit | null;

export function findGrid(state: EditorState, offset: number): TableGrid | null {
  const table = findEnclosingNode(state, offset, "Table");
  if (!table) return null;
  const header = state.doc.lineAt(table.from);
  const lineCount = state.doc.lineAt(table.to).number - header.number + 1;
  const lines = Array.from({ length: lineCount }, (_, index) => state.doc.line(header.number + index));
  return {
    rows: lines.toSpliced(1, 1),
    delimiterRow: lines[1] ?? header,
    prefix: state.sliceDoc(header.from, table.from),
    columnCount: parseCells(header.text).length,
  };
}

export function findCellAt({ rows }: TableGrid, offset: number): CellAddress {
  const row = Math.max(
    0,
    rows.findLastIndex(({ from }) => from <= offset),
  );
  const { from = 0, text = "" } = rows[row] ?? {};
  return {
    row,
    column: Math.max(
      0,
      parseCells(text).findLastIndex((cell) => from + cell.from <= offset),
    ),
  };
}

/** The range of a cell's text, or undefined if its row is too short to have it. */
export function findCellRange({ rows }: TableGrid, { row, column }: CellAddress) {
  const { from = 0, text = "" } = rows[row] ?? {};
  const cell = parseCells(text)[column];
  return cell && { from: from + cell.from, to: from + cell.to };
}

/** The cells of `line` with their padding, and with `filler` for the missing ones. */
function splitRow({ columnCount }: TableGrid, { text }: Line, filler = "  "): string[] {
  const cells = parseCells(text).map(({ from, to }) => {
    const start = text.slice(0, from).search(/ *$/);
    return text.slice(start, to + text.slice(to).search(/[^ ]|$/));
  });
  return [...cells, ...Array<string>(Math.max(0, columnCount - cells.length)).fill(filler)];
}

const joinRow = ({ prefix }: TableGrid, cells: string[]) => `${prefix}|${cells.join("|")}|`;

/** Returns `text` as the content of one cell. */
export const escapeCellText = (text: string) =>
  text
    .trim()
    .replace(/\\.|\|/g, (match) => (match === "|" ? "\\|" : match))
    .replace(/\s*\n\s*/g, "<br>");

export function setCellText(grid: TableGrid, cell: CellAddress, text: string): ChangeSpec {
  const escaped = escapeCellText(text);
  const range = findCellRange(grid, cell);
  const line = grid.rows[cell.row];
  if (!line) return [];
  // Without its pipes, an empty first cell would vanish, and a final backslash would escape the next one.
  const isSafe = line.text.startsWith("|", grid.prefix.length) && !escaped.endsWith("\\");
  if (range && isSafe) return { ...range, insert: escaped };
  return {
    from: line.from,
    to: line.to,
    insert: joinRow(grid, splitRow(grid, line).with(cell.column, ` ${escaped} `)),
  };
}

function editColumns(grid: TableGrid, edit: (cells: string[], filler: string) => string[]): ChangeSpec {
  return [...grid.rows, grid.delimiterRow].map((line) => {
    const filler = line === grid.delimiterRow ? " --- " : "  ";
    return { from: line.from, to: line.to, insert: joinRow(grid, edit(splitRow(grid, line, filler), filler)) };
  });
}

export const addRow: GridOperation = (grid, { row, column }) => {
  const { to } = (row > 0 && grid.rows[row]) || grid.delimiterRow;
  const insert = `\n${joinRow(grid, Array<string>(grid.columnCount).fill("  "))}`;
  return { changes: { from: to, insert }, cell: { row: row + 1, column } };
};

export const deleteRow: GridOperation = ({ rows }, { row, column }) => {
  const line = rows[row];
  if (!line || row === 0) return null;
  return { changes: { from: line.from - 1, to: line.to }, cell: { row: Math.min(row, rows.length - 2), column } };
};

export const moveRow =
  (step: 1 | -1): GridOperation =>
  ({ rows }, { row, column }) => {
    const [line, other] = [rows[row], rows[row + step]];
    if (!line || !other || Math.min(row, row + step) === 0) return null;
    const changes = [
      { from: line.from, to: line.to, insert: other.text },
      { from: other.from, to: other.to, insert: line.text },
    ];
    return { changes, cell: { row: row + step, column } };
  };

export const addColumn: GridOperation = (grid, { row, column }) => ({
  changes: editColumns(grid, (cells, filler) => cells.toSpliced(column + 1, 0, filler)),
  cell: { row, column: column + 1 },
});

export const deleteColumn: GridOperation = (grid, { row, column }) =>
  grid.columnCount < 2
    ? null
    : {
        changes: editColumns(grid, (cells) => cells.toSpliced(column, 1)),
        cell: { row, column: Math.min(column, grid.columnCount - 2) },
      };

export const moveColumn =
  (step: 1 | -1): GridOperation =>
  (grid, { row, column }) => {
    const target = column + step;
    if (target < 0 || target >= grid.columnCount) return null;
    const moveCell = (cells: string[]) => cells.toSpliced(column, 1).toSpliced(target, 0, cells[column] ?? "");
    return { changes: editColumns(grid, moveCell), cell: { row, column: target } };
  };

/** Each has the same key in a cell's field, and a command for the caret in a table's source. */
export const gridOperations = [
  { id: "add-row", title: "Add a row below", symbol: "+", key: "Mod+Enter", run: addRow },
  { id: "row-up", title: "Move the row up", symbol: "↑", key: "Alt+ArrowUp", run: moveRow(-1) },
  { id: "row-down", title: "Move the row down", symbol: "↓", key: "Alt+ArrowDown", run: moveRow(1) },
  { id: "delete-row", title: "Delete the row", symbol: "×", run: deleteRow },
  { id: "add-column", title: "Add a column after", symbol: "+", key: "Mod+Shift+Enter", run: addColumn },
  { id: "column-back", title: "Move the column left", symbol: "←", key: "Alt+Shift+ArrowLeft", run: moveColumn(-1) },
  { id: "column-on", title: "Move the column right", symbol: "→", key: "Alt+Shift+ArrowRight", run: moveColumn(1) },
  { id: "delete-column", title: "Delete the column", symbol: "×", run: deleteColumn },
];
