// biome-ignore-all lint/a11y/useSemanticElements: a <table> cannot position its rows, which a virtual list requires
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and points with aria-activedescendant
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid handles the keys

import { type CSSProperties, type KeyboardEvent, type MouseEvent, memo, useCallback, useId, useState } from "react";
import type { Cell, Column, ViewRow } from "../../bridge";
import { isModPressed } from "../../lib/keys";
import { isNote } from "../../lib/paths";
import { bufferKeystrokes } from "../../workspace/typeAhead";
import { CellEditor, type CellTarget } from "./CellEditor";
import { Checkbox, getPreviousText, isEmptyCell, isNameColumn, MarkedValue, RowName } from "./CellValue";
import { ColumnHeader } from "./ColumnHeader";
import { LineList, rowHeight, Summary } from "./LineList";
import { getCursorRow, handleRowClick, isLinkEvent, type KeyBindings, openRow } from "./rowInput";
import { useView, useViewData } from "./viewContext";
import { getRow } from "./viewStore";

const widthsByType: Record<string, number> = { number: 92, checkbox: 92, date: 112, datetime: 150 };

const getDefaultWidth = (column: Column) => (isNameColumn(column) ? 220 : (widthsByType[column.type ?? ""] ?? 150));

const isEditable = (row: ViewRow, column: Column) => Boolean(column.key) && isNote(row.path);

const isCheckbox = (column: Column, cell?: Cell) =>
  cell?.kind === "boolean" || (column.type === "checkbox" && isEmptyCell(cell));

const noColumns: Column[] = [];

export function Table() {
  const view = useView();
  const { state, store, actions } = view;
  const { pages, cursor, selectedPaths } = useViewData((data) => data);
  const columns = state.columns ?? noColumns;
  const id = useId();
  const [requestedColumn, setCursorColumn] = useState(0);
  const cursorColumn = Math.min(requestedColumn, columns.length - 1);
  const [editedCell, setEditedCell] = useState<CellTarget>();
  /** The widths that the user has set, until the view's file has them. */
  const [resized, setResized] = useState({ state, widths: {} as Record<string, number> });
  const savedWidths = { ...state.settings.column_sizes, ...(resized.state === state && resized.widths) };
  const widths = columns.map((column) => savedWidths[column.id] ?? getDefaultWidth(column));
  const hasSummaries = columns.some(({ summary }) => summary);

  /** Opens, toggles or edits a cell. `initialText` replaces its value. */
  const activateCell = useCallback(
    (row: ViewRow, rowIndex: number, columnIndex: number, initialText = "") => {
      const column = columns[columnIndex];
      const cell = row.cells?.[columnIndex];
      const element = document.getElementById(`${id}-${rowIndex}-${columnIndex}`);
      if (!column || !isEditable(row, column)) return initialText || openRow(row);
      if (isCheckbox(column, cell))
        return initialText || actions.setProperties(row.path, { [column.key ?? ""]: cell?.text !== "true" });
      if (!element) return store.moveCursor(rowIndex);
      const initialTexts = [initialText];
      const takeKeystrokes = bufferKeystrokes();
      const takeBufferedText = () => initialTexts.splice(0).join("") + takeKeystrokes();
      setEditedCell({ path: row.path, column, element, takeBufferedText });
    },
    [columns, id, actions, store],
  );

  const onCellClick = useCallback(
    (event: MouseEvent, row: ViewRow, rowIndex: number, columnIndex: number) => {
      const column = columns[columnIndex];
      if (!column || isLinkEvent(event)) return;
      setCursorColumn(columnIndex);
      const isNameClick = (event.target as Element).closest(".view-name bdi") && !event.shiftKey;
      if (isNameClick) return void openRow(row, isModPressed(event));
      const changesSelection = handleRowClick(event, view, row, rowIndex);
      if (!changesSelection && isEditable(row, column) && event.detail < 2) activateCell(row, rowIndex, columnIndex);
    },
    [columns, view, activateCell],
  );

  function moveToColumn(index: number) {
    const columnIndex = Math.max(Math.min(index, columns.length - 1), 0);
    setCursorColumn(columnIndex);
    document.getElementById(`${id}-${cursor}-${columnIndex}`)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function getKeyBindings(): KeyBindings {
    const row = getCursorRow(view);
    const column = columns[cursorColumn];
    if (!row || !column) return {};
    const cell = row.cells?.[cursorColumn];
    const activate = () => activateCell(row, cursor, cursorColumn);
    const clearCell = () =>
      isEditable(row, column) && !isEmptyCell(cell) && actions.setProperties(row.path, { [column.key ?? ""]: null });
    return {
      ArrowRight: () => moveToColumn(cursorColumn + 1),
      ArrowLeft: () => moveToColumn(cursorColumn - 1),
      Enter: activate,
      Delete: clearCell,
      Backspace: clearCell,
      ...(isEditable(row, column) && { F2: activate }),
      ...(isEditable(row, column) && isCheckbox(column, cell) && { " ": activate }),
    };
  }

  function editOnTyping(event: KeyboardEvent) {
    const row = getCursorRow(view);
    const isCharacter = [...event.key].length === 1 && event.ctrlKey === event.altKey && !event.metaKey;
    if (!row || !isCharacter || event.defaultPrevented || event.target !== event.currentTarget) return;
    event.preventDefault();
    activateCell(row, cursor, cursorColumn, event.key);
  }

  function closeEditor(columnOffset?: number) {
    setEditedCell(undefined);
    if (columnOffset === undefined) return;
    document.getElementById(id)?.focus({ preventScroll: true });
    if (columnOffset !== 0) moveToColumn(cursorColumn + columnOffset);
  }

  const style = {
    "--columns": widths
      .map((width, index) => (index < widths.length - 1 ? `${width}px` : `minmax(${width}px, 1fr)`))
      .join(" "),
    "--table-width": `${widths.reduce((sum, width) => sum + width, 0)}px`,
  } as CSSProperties;
  const header = (
    <div className="view-row view-header" role="row" aria-rowindex={1}>
      {columns.map((column, index) => (
        <ColumnHeader
          key={column.id}
          column={column}
          width={widths[index] ?? 0}
          onResize={(width) => setResized({ state, widths: { ...savedWidths, [column.id]: width } })}
        />
      ))}
    </div>
  );
  const footer = hasSummaries && (
    <div className="view-row view-footer" role="row">
      {columns.map((column) => (
        <div key={column.id} className="view-cell" role="gridcell">
          <Summary label={column.summary} cell={state.summaries?.[column.id]} />
        </div>
      ))}
    </div>
  );
  return (
    <>
      <LineList
        id={id}
        className="view-layout view-table"
        style={style}
        role="grid"
        aria-multiselectable
        aria-rowcount={state.total + 1}
        aria-activedescendant={state.total > 0 ? `${id}-${cursor}-${cursorColumn}` : undefined}
        header={header}
        headerHeight={rowHeight}
        footer={footer}
        footerHeight={hasSummaries ? rowHeight : 0}
        lineHeight={rowHeight}
        getKeyBindings={getKeyBindings}
        onKeyDown={editOnTyping}
        renderLine={({ offset }) => {
          const row = getRow(pages, offset);
          if (!row) return <div className="view-row" />;
          return (
            <TableRow
              gridId={id}
              row={row}
              index={offset}
              columns={columns}
              cursorColumn={offset === cursor ? cursorColumn : -1}
              isSelected={selectedPaths.has(row.path)}
              onCellClick={onCellClick}
            />
          );
        }}
      />
      {editedCell && (
        <CellEditor key={`${editedCell.path}\n${editedCell.column.id}`} target={editedCell} onClose={closeEditor} />
      )}
    </>
  );
}

interface TableRowProps {
  gridId: string;
  row: ViewRow;
  index: number;
  columns: Column[];
  /** -1 unless the row has the cursor. */
  cursorColumn: number;
  isSelected: boolean;
  onCellClick(event: MouseEvent, row: ViewRow, rowIndex: number, columnIndex: number): void;
}

const TableRow = memo(({ gridId, row, index, columns, cursorColumn, isSelected, onCellClick }: TableRowProps) => (
  <div className="view-row" role="row" aria-rowindex={index + 2} aria-selected={isSelected} data-note={row.path}>
    {columns.map((column, columnIndex) => (
      <div
        key={column.id}
        id={`${gridId}-${index}-${columnIndex}`}
        className="view-cell"
        role="gridcell"
        data-column={column.id}
        data-cursor={columnIndex === cursorColumn || undefined}
        aria-readonly={!isEditable(row, column)}
        onClick={(event) => onCellClick(event, row, index, columnIndex)}
      >
        <CellContent row={row} column={column} cell={row.cells?.[columnIndex]} />
      </div>
    ))}
  </div>
));

function CellContent({ row, column, cell }: { row: ViewRow; column: Column; cell?: Cell }) {
  if (isNameColumn(column)) return <RowName row={row} name={cell?.text} />;
  if (
    isEmptyCell(cell) &&
    isCheckbox(column, cell) &&
    isEditable(row, column) &&
    getPreviousText(row, column) === undefined
  )
    return <Checkbox isChecked={false} />;
  return <MarkedValue row={row} column={column} cell={cell} />;
}
