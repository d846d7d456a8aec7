import { EditorState } from "@codemirror/state";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { noteLanguage } from "../markdown/syntax";
import { escapeCellText, findCellRange, findGrid, gridOperations, setCellText } from "./tableGrid";

function readCells(state) {
  const grid = findGrid(state, state.doc.line(4).to);
  const readCell = (row, column) => {
    const range = findCellRange(grid, { row, column });
    return range ? state.sliceDoc(range.from, range.to) : "";
  };
  return grid.rows.map((_, row) => Array.from({ length: grid.columnCount }, (_, column) => readCell(row, column)));
}

const moveItem = (items, index, step) => items.toSpliced(index, 1).toSpliced(index + step, 0, items[index]);

const modelOperations = {
  "add-row": (cells, { row }) =>
    cells.toSpliced(
      row + 1,
      0,
      cells[0].map(() => ""),
    ),
  "row-up": (cells, { row }) => moveItem(cells, row, -1),
  "row-down": (cells, { row }) => moveItem(cells, row, 1),
  "delete-row": (cells, { row }) => cells.toSpliced(row, 1),
  "add-column": (cells, { column }) => cells.map((values) => values.toSpliced(column + 1, 0, "")),
  "column-back": (cells, { column }) => cells.map((values) => moveItem(values, column, -1)),
  "column-on": (cells, { column }) => cells.map((values) => moveItem(values, column, 1)),
  "delete-column": (cells, { column }) => cells.map((values) => values.toSpliced(column, 1)),
};

test("any edits leave a table with the expected cells, and the text around it", () => {
  const tables = [
    "| a | b |\n|---|:-:|\n| 1 | [[x\\|y]] |\n| 2",
    "a | b\n--- | ---\n1 | 2",
    "> |a|b|\n> |-|-|\n> |1||",
  ];
  const text = fc.string({ unit: fc.constantFrom("x", " ", "|", "\\|", "\n", "字"), maxLength: 4 });
  const step = fc.tuple(fc.nat(9), fc.nat(9), fc.oneof(text, fc.constantFrom(...gridOperations)));
  const property = fc.property(fc.constantFrom(...tables), fc.array(step, { maxLength: 12 }), (table, steps) => {
    let state = EditorState.create({ doc: `Before\n\n${table}\n\nAfter`, extensions: noteLanguage });
    let expected = readCells(state);
    for (const [row, column, action] of steps) {
      const grid = findGrid(state, state.doc.line(4).to);
      const cell = { row: row % grid.rows.length, column: column % grid.columnCount };
      const changes = action.run ? action.run(grid, cell)?.changes : setCellText(grid, cell, action);
      if (!changes) continue;
      state = state.update({ changes }).state;
      expected = action.run
        ? modelOperations[action.id](expected, cell)
        : expected.with(cell.row, expected[cell.row].with(cell.column, escapeCellText(action)));
      expect(readCells(state)).toEqual(expected);
    }
    expect(state.doc.toString()).toMatch(/^Before\n\n[^\n][\s\S]*[^\n]\n\nAfter$/);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
