// Edits a drawn table in a field that covers one cell. Each key changes the note at once, so it is saved like any other.

import { isolateHistory, redo, undo } from "@codemirror/commands";
import { StateEffect } from "@codemirror/state";
import { type Command, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { createHistoryCommand } from "../../../documents/documentView";
import { createElement } from "../../../lib/element";
import { formatShortcut, isComposing, matchesShortcut } from "../../../lib/keys";
import { blurEffect } from "../preview/reveal";
import {
  addRow,
  type CellAddress,
  escapeCellText,
  findCellAt,
  findCellRange,
  findGrid,
  type GridOperation,
  gridOperations,
  setCellText,
  type TableGrid,
} from "./tableGrid";
import "./cellEditor.css";

/** Starts to edit the cell at an offset. */
const editCellEffect = StateEffect.define<number>();

class CellEditor {
  private readonly field = createElement("textarea");
  private readonly element = createElement("div", "cell-editor", this.createToolbar(), this.field);
  /** An offset in the delimiter row, which no edit of a cell removes. */
  private tableOffset = 0;
  private cell: CellAddress | null = null;

  constructor(private readonly view: EditorView) {
    this.field.ariaLabel = "Table cell";
    this.field.dir = "auto";
    this.field.oninput = () => this.writeCell();
    this.field.onkeydown = (event) => this.handleKey(event);
    this.field.onblur = () => document.activeElement !== this.field && this.close(); // not for the window's blur
  }

  private get grid(): TableGrid | null {
    return this.cell && findGrid(this.view.state, this.tableOffset);
  }

  private createToolbar() {
    const buttons = gridOperations.map(({ title, symbol, key, run }) => {
      const button = createElement("button", "", symbol);
      button.ariaLabel = title;
      button.title = key ? `${title} (${formatShortcut(key)})` : title;
      button.onclick = () => this.applyOperation(run);
      return button;
    });
    const toolbar = createElement("div", "cell-toolbar", "Row", ...buttons.slice(0, 4), "Column", ...buttons.slice(4));
    toolbar.onmousedown = (event) => event.preventDefault(); // the field keeps the focus
    return toolbar;
  }

  update({ state, changes, transactions, docChanged, geometryChanged }: ViewUpdate) {
    this.tableOffset = changes.mapPos(this.tableOffset, 1);
    const offset = transactions.flatMap(({ effects }) => effects).find((effect) => effect.is(editCellEffect))?.value;
    const grid = offset !== undefined && findGrid(state, offset);
    if (grid) {
      this.tableOffset = grid.delimiterRow.to;
      // The focus may not move during an update.
      queueMicrotask(() => this.selectCell(findCellAt(grid, offset), "end"));
    } else if (this.cell && (docChanged || geometryChanged)) {
      queueMicrotask(() => this.refresh());
    }
  }

  destroy() {
    this.close();
  }

  private close() {
    if (!this.cell) return;
    this.cell = null;
    this.element.remove();
  }

  private selectCell(cell: CellAddress, selection: "all" | "end" = "all") {
    if (!this.element.isConnected) this.view.scrollDOM.append(this.element);
    this.cell = cell;
    this.field.value = "";
    this.refresh();
    this.field.focus({ preventScroll: true });
    this.field.setSelectionRange(selection === "all" ? 0 : this.field.value.length, this.field.value.length);
    this.view.dispatch({ effects: blurEffect }); // a caret in the table would reveal its source
    this.refresh();
    this.field.scrollIntoView({ block: "nearest" });
  }

  /** Takes the cell's text from the note, where an undo or another author may have changed it, and covers the cell. */
  private refresh() {
    const { grid, cell, view } = this;
    if (!cell) return;
    if (!grid || cell.row >= grid.rows.length || cell.column >= grid.columnCount) return this.close();
    const range = findCellRange(grid, cell);
    const text = range ? view.state.sliceDoc(range.from, range.to) : "";
    if (escapeCellText(this.field.value) !== text) this.field.value = text;
    const tables = [...view.contentDOM.querySelectorAll<HTMLTableElement>(":scope > .md-block .md-table > table")];
    const table = tables.find((element) => view.state.doc.lineAt(view.posAtDOM(element)).from === grid.rows[0]?.from);
    const bounds = table?.rows[cell.row]?.cells[cell.column]?.getBoundingClientRect();
    if (!table || !bounds) return;
    const origin = view.scrollDOM.getBoundingClientRect();
    const tableBounds = table.getBoundingClientRect();
    for (const [name, pixels] of Object.entries({
      left: bounds.left - origin.left + view.scrollDOM.scrollLeft,
      top: bounds.top - origin.top + view.scrollDOM.scrollTop,
      width: bounds.width,
      height: bounds.height,
      "--table-left": tableBounds.left - bounds.left,
      "--table-top": Math.max(tableBounds.top, origin.top + 40) - bounds.top,
    })) {
      this.element.style.setProperty(name, `${pixels}px`);
    }
  }

  private writeCell() {
    const { grid, cell } = this;
    if (grid && cell && !this.view.state.readOnly)
      this.view.dispatch({ changes: setCellText(grid, cell, this.field.value), userEvent: "input.type" });
  }

  private applyOperation(operation: GridOperation, from = this.cell) {
    const edit = this.grid && from && !this.view.state.readOnly && operation(this.grid, from);
    if (!edit) return;
    const delimiterLine = this.view.state.doc.lineAt(this.tableOffset).number;
    this.view.dispatch({ changes: edit.changes, annotations: isolateHistory.of("full") });
    this.tableOffset = this.view.state.doc.line(delimiterLine).to;
    this.selectCell(edit.cell);
  }

  /** Moves by `step` cells in reading order. Past the last one, Tab adds a row and Enter leaves the table. */
  private moveBy(step: number, addsRow: boolean) {
    const { grid, cell } = this;
    if (!grid || !cell) return;
    const index = cell.row * grid.columnCount + cell.column + step;
    const target = { row: Math.floor(index / grid.columnCount), column: index % grid.columnCount };
    if (index < 0) return;
    if (target.row < grid.rows.length) this.selectCell(target);
    else if (addsRow) this.applyOperation(addRow, { row: cell.row, column: 0 });
    else this.returnToText(Math.max(grid.rows.at(-1)?.to ?? 0, grid.delimiterRow.to) + 1);
  }

  private returnToText(offset: number) {
    this.close();
    this.view.focus();
    this.view.dispatch({ selection: { anchor: Math.min(offset, this.view.state.doc.length) }, scrollIntoView: true });
  }

  private handleKey(event: KeyboardEvent) {
    const { grid, cell, view } = this;
    if (!grid || !cell || isComposing(event)) return;
    const handlers: Record<string, () => unknown> = {
      Tab: () => this.moveBy(1, true),
      "Shift+Tab": () => this.moveBy(-1, false),
      Enter: () => this.moveBy(grid.columnCount, false),
      ArrowDown: () => this.moveBy(grid.columnCount, false),
      ArrowUp: () => this.moveBy(-grid.columnCount, false),
      Escape: () => this.returnToText(findCellRange(grid, cell)?.to ?? this.tableOffset),
      "Mod+Z": () => createHistoryCommand(undo)(view),
      "Mod+Shift+Z": () => createHistoryCommand(redo)(view),
    };
    for (const { key, run } of gridOperations) if (key) handlers[key] = () => this.applyOperation(run);
    const handler = Object.entries(handlers).find(([key]) => matchesShortcut(key, event))?.[1];
    if (!handler) return;
    event.preventDefault();
    handler();
  }
}

export const cellEditor = ViewPlugin.fromClass(CellEditor);

/** Starts to edit the drawn cell at `offset`. Returns false if `view` cannot, as in an embed. */
export function editCellAt(view: EditorView, offset: number): boolean {
  if (view.state.readOnly || !view.plugin(cellEditor) || !findGrid(view.state, offset)) return false;
  view.dispatch({ effects: editCellEffect.of(offset) });
  return true;
}

export const editCellAtCaret: Command = (view) => editCellAt(view, view.state.selection.main.head);

/** Adapts `operation` to the caret in a table's source. */
export const createGridCommand =
  (operation: GridOperation): Command =>
  (view) => {
    const { head } = view.state.selection.main;
    const grid = findGrid(view.state, head);
    const edit = grid && operation(grid, findCellAt(grid, head));
    if (!edit) return false;
    const { state } = view.state.update({ changes: edit.changes });
    const editedGrid = findGrid(state, state.doc.line(grid.delimiterRow.number).to);
    const anchor = (editedGrid && findCellRange(editedGrid, edit.cell)?.to) ?? Math.min(head, state.doc.length);
    view.dispatch({
      changes: edit.changes,
      selection: { anchor },
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
    });
    return true;
  };
