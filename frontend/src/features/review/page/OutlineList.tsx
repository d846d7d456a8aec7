import { type KeyboardEvent, type ReactNode, useEffect, useId, useMemo, useRef, useState } from "react";
import type { FileDiff, Outline } from "../../../bridge";
import { VirtualList, type VirtualListHandle } from "../../../components/VirtualList";
import { formatResource, type ReviewAddress } from "../reviewTab";
import { OutlineRow, openChangedFile } from "./OutlineRow";
import { buildRows, clampCursor, initialCursor, moveCursor, type Row } from "./outlineRows";
import { useFocusRequest } from "./useFocusRequest";
import { useFileDiffs } from "./useOutline";

/** A row, or one of its hunks. */
export interface OutlineTarget {
  row: Row;
  diff: FileDiff | undefined;
  /** -1 for the row itself. */
  hunkIndex: number;
  /** Collapses the row, and moves the cursor past it. */
  dismissRow(): void;
}

interface OutlineListProps {
  address: ReviewAddress;
  outline: Outline;
  renderControls(target: OutlineTarget): ReactNode;
  /** Handles `key` at the cursor, and returns whether it did. */
  onKey(key: string, target: OutlineTarget): boolean;
}

const initialHunkLimit = 40;
const estimateRowHeight = () => 96;

/** The groups and files of `outline`, virtualized, with a cursor for the keyboard. */
export function OutlineList({ address, outline, renderControls, onKey }: OutlineListProps) {
  const [expandedByKey, setExpandedByKey] = useState<Record<string, boolean>>({});
  const [hunkLimits, setHunkLimits] = useState<Record<string, number>>({});
  const [requestedCursor, setCursor] = useState(initialCursor);
  const { diffsByKey, requestDiff } = useFileDiffs(address);
  const rows = useMemo(() => buildRows(outline, expandedByKey), [outline, expandedByKey]);
  const listRef = useRef<VirtualListHandle>(null);
  const cursorId = useId();
  useFocusRequest(formatResource(address), () => listRef.current?.element?.focus());

  const getHunkLimit = ({ key }: Row) => hunkLimits[key] ?? initialHunkLimit;
  const countHunks = (row: Row) =>
    row.isExpanded ? Math.min(diffsByKey[row.key]?.hunks?.length ?? 0, getHunkLimit(row)) : 0;
  const cursor = clampCursor(requestedCursor, rows, countHunks);
  // Only a key scrolls to the cursor: a click is in view already, and a refresh must not move the page.
  const [keyPressCount, setKeyPressCount] = useState(0);
  useEffect(() => {
    if (keyPressCount > 0) document.getElementById(cursorId)?.scrollIntoView({ block: "nearest" });
  }, [keyPressCount, cursorId]);

  const setExpanded = ({ key }: Row, isExpanded: boolean) =>
    setExpandedByKey((current) => ({ ...current, [key]: isExpanded }));

  function selectRow(rowIndex: number, hunkIndex = -1) {
    const row = rows[rowIndex];
    if (row) setCursor({ key: row.key, rowIndex, hunkIndex });
  }

  function createTarget(row: Row, rowIndex: number, hunkIndex: number): OutlineTarget {
    function dismissRow() {
      setExpanded(row, false);
      selectRow(rowIndex + 1 + (row.group && row.isExpanded ? row.files.length : 0));
    }
    return { row, diff: diffsByKey[row.key], hunkIndex, dismissRow };
  }

  function jumpToRow(rowIndex: number) {
    selectRow(rowIndex);
    listRef.current?.scrollToIndex(rowIndex);
  }

  function stepCursor(step: 1 | -1) {
    const next = moveCursor(cursor, step, rows, countHunks);
    setCursor(next);
    if (!document.getElementById(cursorId)) listRef.current?.scrollToIndex(next.rowIndex);
  }

  function handleKeyDown(event: KeyboardEvent) {
    const row = rows[cursor.rowIndex];
    const isOnControl = event.target !== event.currentTarget && ["Enter", " "].includes(event.key);
    if (!row || isOnControl || event.ctrlKey || event.metaKey || event.altKey) return;
    const openTarget = () =>
      row.file
        ? openChangedFile(row.file, diffsByKey[row.key]?.hunks?.[cursor.hunkIndex])
        : setExpanded(row, !row.isExpanded);
    const handlers: Record<string, () => void> = {
      ArrowDown: () => stepCursor(1),
      ArrowUp: () => stepCursor(-1),
      Home: () => jumpToRow(0),
      End: () => jumpToRow(rows.length - 1),
      ArrowRight: () => setExpanded(row, true),
      ArrowLeft: () => setExpanded(row, false),
      Enter: openTarget,
    };
    const handler = handlers[event.key];
    handler?.();
    // The key's position serves a layout with no Latin letters.
    const key = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
    if (!handler && (event.repeat || !onKey(key, createTarget(row, cursor.rowIndex, cursor.hunkIndex)))) return;
    event.preventDefault();
    setKeyPressCount((count) => count + 1);
  }

  function renderRow(rowIndex: number) {
    const row = rows[rowIndex];
    if (!row) return null;
    return (
      <OutlineRow
        key={row.key}
        row={row}
        diff={diffsByKey[row.key]}
        visibleHunkCount={getHunkLimit(row)}
        cursorIndex={cursor.rowIndex === rowIndex ? cursor.hunkIndex : undefined}
        cursorId={cursorId}
        renderControls={(hunkIndex) => renderControls(createTarget(row, rowIndex, hunkIndex))}
        requestDiff={requestDiff}
        onSelect={(hunkIndex) => selectRow(rowIndex, hunkIndex)}
        onToggle={() => setExpanded(row, !row.isExpanded)}
        onShowMore={() => setHunkLimits({ ...hunkLimits, [row.key]: 4 * getHunkLimit(row) })}
      />
    );
  }

  return (
    <VirtualList
      ref={listRef}
      className="outline-list"
      role="tree"
      aria-label="Changes"
      aria-activedescendant={cursorId}
      tabIndex={0}
      count={rows.length}
      isMeasured
      getItemHeight={estimateRowHeight}
      renderItem={renderRow}
      onKeyDown={handleKeyDown}
      // A button that is clicked may be removed, which would drop the focus.
      onClick={({ currentTarget }) => currentTarget.contains(document.activeElement) && currentTarget.focus()}
    />
  );
}
