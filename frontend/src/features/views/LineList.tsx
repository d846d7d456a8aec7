// The virtual list of a table, a list or cards: the rows, some to a line, under the headings of their groups.

import { type ComponentProps, type ReactNode, useCallback, useMemo, useRef } from "react";
import type { Cell, Column, Group } from "../../bridge";
import { VirtualList, type VirtualListHandle } from "../../components/VirtualList";
import { CellValue, isEmptyCell } from "./CellValue";
import { createLines, findRowAcrossLines, type RowRange } from "./lines";
import { bindCursorMoves, getCursorRow, handleLayoutKey, type KeyBindings, useCursorReveal } from "./rowInput";
import { useView } from "./viewContext";

export const rowHeight = 32;
const headingHeight = 40;

type ListProps = Omit<ComponentProps<typeof VirtualList>, "ref" | "count" | "getItemHeight" | "renderItem">;

interface LineListProps extends ListProps {
  lineHeight: number;
  rowsPerLine?: number;
  renderLine(rows: RowRange): ReactNode;
  getKeyBindings?(): KeyBindings;
}

export function LineList({ lineHeight, rowsPerLine = 1, renderLine, getKeyBindings, ...props }: LineListProps) {
  const view = useView();
  const { store, state } = view;
  const listRef = useRef<VirtualListHandle>(null);
  const lines = useMemo(() => createLines(state.groups, state.total, rowsPerLine), [state, rowsPerLine]);
  const getItemHeight = useCallback(
    (index: number) => (lines.getLine(index).group ? headingHeight : lineHeight),
    [lines, lineHeight],
  );
  const onRangeChange = useCallback(
    (first: number, last: number) =>
      store.setVisibleRange("", lines.getLine(first).offset, lines.getLine(last).offset + rowsPerLine),
    [store, lines, rowsPerLine],
  );
  useCursorReveal(() => {
    const { cursor } = store.data.getState();
    listRef.current?.scrollToIndex(cursor === 0 ? 0 : lines.findLineIndex(cursor));
  });

  function getAllKeyBindings(): KeyBindings {
    const pageLineCount = Math.max(Math.floor((listRef.current?.element?.clientHeight ?? 0) / lineHeight) - 2, 1);
    const moveAcrossLines = (offset: number) => (cursor: number) => findRowAcrossLines(lines, cursor, offset);
    const cursorMoves = bindCursorMoves(view, {
      ArrowDown: moveAcrossLines(1),
      ArrowUp: moveAcrossLines(-1),
      ArrowRight: (cursor) => cursor + 1,
      ArrowLeft: (cursor) => cursor - 1,
      PageDown: moveAcrossLines(pageLineCount),
      PageUp: moveAcrossLines(-pageLineCount),
      Home: () => 0,
      End: () => state.total,
    });
    return { ...cursorMoves, ...getKeyBindings?.() };
  }

  return (
    <VirtualList
      {...props}
      ref={listRef}
      tabIndex={0}
      aria-label={state.name}
      count={lines.count}
      getItemHeight={getItemHeight}
      onRangeChange={onRangeChange}
      onKeyDown={(event) => {
        handleLayoutKey(event, view, getCursorRow(view), getAllKeyBindings());
        props.onKeyDown?.(event);
      }}
      renderItem={(index) => {
        const line = lines.getLine(index);
        return line.group ? <GroupHeading group={line.group} columns={state.columns} /> : renderLine(line);
      }}
    />
  );
}

export function GroupLabel({ group }: { group: Group }) {
  const { settings, columns } = useView().state;
  const id = settings.group?.property ?? "";
  const propertyName = columns?.find((column) => column.id === id)?.name ?? id.replace(/^\w+\./, "");
  // A number or a checkbox means nothing by itself.
  const needsName = group.value.kind === "number" || group.value.kind === "boolean";
  return (
    <>
      {needsName && <bdi className="muted truncate">{propertyName}</bdi>}
      <bdi className="truncate">{isEmptyCell(group.value) ? "No value" : <CellValue cell={group.value} />}</bdi>
      <span className="count">{group.count.toLocaleString("en")}</span>
    </>
  );
}

function GroupHeading({ group, columns }: { group: Group; columns: Column[] | null }) {
  return (
    <div className="view-group">
      <GroupLabel group={group} />
      {columns?.map((column) => (
        <Summary key={column.id} label={`${column.summary} of ${column.name}`} cell={group.summaries?.[column.id]} />
      ))}
    </div>
  );
}

export function Summary({ label, cell }: { label?: string; cell?: Cell }) {
  if (!cell) return null;
  const isNumber = cell.kind === "number";
  return (
    <span className="view-summary" title={isNumber ? cell.text : undefined}>
      <span className="muted">{label}</span>{" "}
      {isNumber ? Number(cell.text).toLocaleString("en", { maximumFractionDigits: 2 }) : <CellValue cell={cell} />}
    </span>
  );
}
