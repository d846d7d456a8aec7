import type { EditorState, StateCommand } from "@codemirror/state";
import { parseCells } from "../markdown/nodes";
import { findGrid } from "./tableGrid";

function findTableAtCaret(state: EditorState) {
  const grid = findGrid(state, state.selection.main.head);
  if (!grid || state.readOnly) return null;
  const rows = grid.rows.toSpliced(1, 0, grid.delimiterRow);
  return { rows, prefix: grid.prefix, end: rows.at(-1)?.to ?? 0 };
}

/** Selects the next (`step` 1) or previous (-1) cell. After the last cell it appends a row. */
export const moveToAdjacentCell =
  (step: 1 | -1): StateCommand =>
  ({ state, dispatch }) => {
    const table = findTableAtCaret(state);
    if (!table) return false;
    const { main } = state.selection;
    const columnCount = parseCells(table.rows[0]?.text ?? "").length;
    const row = state.doc.lineAt(main.to);
    const rowCells = parseCells(row.text);
    if (step === 1 && rowCells.length < columnCount && main.to >= row.from + (rowCells.at(-1)?.from ?? 0)) {
      // Append the missing cells of an incomplete row.
      const closedRow = row.text.trimEnd().replace(/(?<!\|)$/, " |");
      const from = row.from + row.text.trimEnd().length;
      const anchor = row.from + closedRow.length + 1;
      const insert = closedRow.slice(from - row.from) + "  |".repeat(columnCount - rowCells.length);
      dispatch(state.update({ changes: { from, to: row.to, insert }, selection: { anchor }, userEvent: "input" }));
      return true;
    }
    const cells = table.rows
      .toSpliced(1, 1)
      .flatMap((row) => parseCells(row.text).map(({ from, to }) => ({ anchor: row.from + from, head: row.from + to })));
    const cellIndex = cells.findLastIndex(({ anchor }) => anchor <= main.to);
    const next = cells[cellIndex + step];
    if (next) dispatch(state.update({ selection: next, scrollIntoView: true, userEvent: "select" }));
    else if (step === 1) {
      const insert = `\n${table.prefix}|${"  |".repeat(columnCount)}`;
      const anchor = table.end + table.prefix.length + 3;
      dispatch(
        state.update({
          changes: { from: table.end, insert },
          selection: { anchor },
          scrollIntoView: true,
          userEvent: "input",
        }),
      );
    }
    return true;
  };

/** Enter at the end of a table's last row starts a paragraph after the table, and removes the row if it is empty. */
export const exitTable: StateCommand = ({ state, dispatch }) => {
  const table = findTableAtCaret(state);
  const last = table?.rows.at(-1);
  const { head, empty } = state.selection.main;
  if (!table || !last || !empty || head <= last.from || head === last.to) return false;
  if (!/^[\s|]*$/.test(state.sliceDoc(head, last.to))) return false;
  const from = /^[\s|]*$/.test(last.text) ? last.from - 1 : last.to;
  dispatch(
    state.update({
      changes: { from, to: last.to, insert: "\n\n" },
      selection: { anchor: from + 2 },
      scrollIntoView: true,
      userEvent: "input",
    }),
  );
  return true;
};

const getDisplayWidth = (text: string) =>
  [...text].length + (text.match(/[\u1100-\u115f\u2e80-\ud7a3\uff01-\uff60]|\p{Emoji_Presentation}/gu)?.length ?? 0);

/** Pads the cells of the table at the caret so that its columns line up in the source. */
export const alignTable: StateCommand = ({ state, dispatch }) => {
  const table = findTableAtCaret(state);
  if (!table) return false;
  const grid = table.rows.map(({ text }) => parseCells(text).map(({ from, to }) => text.slice(from, to)));
  const widths: number[] = [];
  for (const row of grid.toSpliced(1, 1))
    for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 3, getDisplayWidth(cell));
  const changes = table.rows.map(({ from, to }, rowIndex) => {
    const cells = (grid[rowIndex] ?? []).map((cell, i) => {
      const columnWidth = widths[i] ?? 3;
      return rowIndex === 1
        ? `${cell[0]}${"-".repeat(columnWidth - 2)}${cell.at(-1)}`
        : cell + " ".repeat(columnWidth - getDisplayWidth(cell));
    });
    return { from, to, insert: `${table.prefix}| ${cells.join(" | ")} |` };
  });
  dispatch(state.update({ changes, userEvent: "input.format" }));
  return true;
};
