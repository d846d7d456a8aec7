import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronDown, ChevronRight, PanelTop, Table2 } from "lucide-react";
import {
  type ComponentType,
  type DragEvent,
  type KeyboardEvent,
  type MouseEvent,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { ContextMenu, type MenuItem } from "../../components/Menu";
import { showError } from "../../components/toast";
import { isModPressed, matchesShortcut } from "../../lib/keys";
import { getDirectory, getDisplayName, isWithin } from "../../lib/paths";
import { FileIcon } from "../../workspace/icons";
import { openTable } from "../../workspace/tables";
import { focusActiveTab, openFile, useActivePath } from "../../workspace/workspace";
import { getCreationItems, getFileMenuItems, moveIntoDirectory, promptRename, trashFile } from "./fileActions";
import { getVisibleRows, type TreeRow } from "./rows";
import { canMoveAllInto, getSelectionMenuItems, moveAllInto, trashAll } from "./selectionActions";
import {
  clearSelection,
  findSelectionOf,
  selectAllRows,
  selectRange,
  toggleSelected,
  useTreeSelection,
} from "./treeSelection";
import { setExpanded, useTreeStore } from "./treeStore";
import "./tree.css";

const rowHeight = 28;
const typeAheadTimeoutMs = 700;

/** A component rendered at the end of a row or a tab, such as the dot for an unreviewed change. */
export type Mark = ComponentType<{ path: string }>;

const setCursor = (row?: TreeRow) => row && useTreeStore.setState({ cursor: row.path });

function activateRow(row: TreeRow, options: { newTab?: boolean; focus?: boolean }) {
  setCursor(row);
  clearSelection();
  if (row.directory) setExpanded(row.path, !row.directory.isExpanded);
  else openFile(row.path, options);
}

/** Mod opens a new tab, except that it toggles a row once there is a selection: some window managers take Alt. */
function handleRowClick(event: MouseEvent, rows: TreeRow[], row: TreeRow) {
  const hasSelection = useTreeSelection.getState().selected.size > 0;
  if (event.shiftKey) selectRange(rows, row);
  else if (event.altKey || (hasSelection && isModPressed(event))) toggleSelected(row.path);
  else activateRow(row, { newTab: isModPressed(event) });
}

function getMenuItems(row?: TreeRow): MenuItem[] {
  if (!row) return getCreationItems("");
  const selection = findSelectionOf(row);
  if (selection) return getSelectionMenuItems(selection);
  const openInNewTabItem = {
    label: "Open in a new tab",
    icon: PanelTop,
    run: () => activateRow(row, { newTab: true }),
  };
  const openAsTableItem = { label: "Open as a table", icon: Table2, run: () => openTable("folder", row.path) };
  return [
    ...(row.directory ? [...getCreationItems(row.path), openAsTableItem] : [openInNewTabItem]),
    "separator",
    ...getFileMenuItems(row.path, !!row.directory),
  ];
}

/** The virtualized file tree. The focus stays on the tree element, not on its rows. */
export function Tree({ mark: Mark }: { mark?: Mark }) {
  const { listings, expanded, cursor, errorMessages } = useTreeStore();
  const activePath = useActivePath();
  const selected = useTreeSelection((state) => state.selected);
  const rows = useMemo(() => getVisibleRows(listings, expanded), [listings, expanded]);
  const cursorIndex = useMemo(() => rows.findIndex((row) => row.path === cursor), [rows, cursor]);
  const [menu, setMenu] = useState<{ x: number; y: number; row?: TreeRow } | null>(null);
  const scrollerRef = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scrollerRef.current,
    estimateSize: () => rowHeight,
    overscan: 6,
  });

  // Scrolls once per cursor move: the cursor's row may be listed later, and shifting rows must not cause a scroll.
  const lastScrolledPath = useRef<string>(null);
  useEffect(() => {
    if (cursorIndex < 0 || lastScrolledPath.current === cursor) return;
    lastScrolledPath.current = cursor;
    virtualizer.scrollToIndex(cursorIndex);
  }, [cursorIndex, cursor, virtualizer]);

  const getEventRow = (event: MouseEvent) => rows[Number((event.target as Element).closest(".row")?.id.slice(5) ?? -1)];
  const { target, handlers } = useDragToMove(getEventRow);
  const onKeyDown = useTreeKeyboard(rows, cursorIndex, (row) => {
    const rect = document.getElementById(`tree-${cursorIndex}`)?.getBoundingClientRect();
    setMenu({ x: (rect?.left ?? 0) + 40, y: rect?.bottom ?? 0, row });
  });

  return (
    <>
      <div
        ref={scrollerRef}
        className={target === "" ? "tree drop-target" : "tree"}
        role="tree"
        aria-label="Files"
        aria-multiselectable
        data-has-selection={selected.size > 0 || undefined}
        aria-activedescendant={cursorIndex < 0 ? undefined : `tree-${cursorIndex}`}
        tabIndex={0}
        onFocus={(event) => cursorIndex < 0 && event.target.matches(":focus-visible") && setCursor(rows[0])}
        onKeyDown={onKeyDown}
        onClick={(event) => {
          const row = getEventRow(event);
          if (row) handleRowClick(event, rows, row);
          else clearSelection();
        }}
        onAuxClick={(event) => {
          const row = getEventRow(event);
          if (row && !row.directory && event.button === 1) activateRow(row, { newTab: true });
        }}
        onContextMenu={(event) => {
          event.preventDefault();
          const row = getEventRow(event);
          if (!row || !selected.has(row.path)) clearSelection();
          setCursor(row);
          setMenu({ x: event.clientX, y: event.clientY, row });
        }}
        {...handlers}
      >
        <div className="tree-rows" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const { path, depth, directory, position, siblingCount } = rows[index] as TreeRow;
            return (
              // biome-ignore lint/a11y/useFocusableInteractive: the tree points at it with aria-activedescendant
              <div
                key={path}
                id={`tree-${index}`}
                className={target && isWithin(path, target) ? "row drop-target" : "row"}
                style={{ top: start, paddingLeft: 10 + 16 * depth }}
                role="treeitem"
                title={errorMessages.get(path) ?? path}
                aria-level={depth + 1}
                aria-posinset={position}
                aria-setsize={siblingCount}
                aria-expanded={directory?.isExpanded}
                aria-selected={selected.size > 0 ? selected.has(path) : path === activePath}
                data-cursor={index === cursorIndex || undefined}
                draggable
              >
                {!directory ? <FileIcon path={path} /> : directory.isExpanded ? <ChevronDown /> : <ChevronRight />}
                <bdi className="truncate row-name">{getDisplayName(path)}</bdi>
                {directory && directory.noteCount > 0 && (
                  <span className="count">{directory.noteCount.toLocaleString("en")}</span>
                )}
                {errorMessages.has(path) && <span className="count">Unreadable</span>}
                {Mark && <Mark path={path} />}
              </div>
            );
          })}
        </div>
      </div>
      {menu && (
        <ContextMenu
          position={menu}
          label="File actions"
          items={getMenuItems(menu.row)}
          onClose={() => setMenu(null)}
        />
      )}
    </>
  );
}

function useTreeKeyboard(rows: TreeRow[], cursorIndex: number, showMenu: (row: TreeRow) => void) {
  const typeAhead = useRef({ text: "", time: 0 });
  const getRowAt = (step: number) => rows[Math.min(Math.max(cursorIndex + step, 0), rows.length - 1)] as TreeRow;
  const moveCursor = (step: number) => setCursor(getRowAt(step));
  const extendSelection = (step: number) => selectRange(rows, getRowAt(step));

  function jumpToName({ key, timeStamp }: KeyboardEvent) {
    const text =
      (timeStamp - typeAhead.current.time < typeAheadTimeoutMs ? typeAhead.current.text : "") + key.toLowerCase();
    typeAhead.current = { text, time: timeStamp };
    const matchesPrefix = (row: TreeRow) => getDisplayName(row.path).toLowerCase().startsWith(text);
    setCursor(rows.slice(cursorIndex + Number(text.length === 1)).find(matchesPrefix) ?? rows.find(matchesPrefix));
  }

  return (event: KeyboardEvent) => {
    const row = rows[cursorIndex];
    if (!row) return void (/^Arrow/.test(event.key) && setCursor(rows[0]));
    const trashRow = () => {
      const selection = findSelectionOf(row);
      (selection ? trashAll(selection) : trashFile(row.path)).then(() => setCursor(rows[cursorIndex - 1]), showError);
    };
    const actions: Record<string, () => unknown> = {
      ArrowDown: () => moveCursor(1),
      ArrowUp: () => moveCursor(-1),
      PageDown: () => moveCursor(15),
      PageUp: () => moveCursor(-15),
      Home: () => moveCursor(-rows.length),
      End: () => moveCursor(rows.length),
      "Shift+ArrowDown": () => extendSelection(1),
      "Shift+ArrowUp": () => extendSelection(-1),
      "Shift+Home": () => extendSelection(-rows.length),
      "Shift+End": () => extendSelection(rows.length),
      "Shift+ ": () => toggleSelected(row.path),
      "Mod+A": () => selectAllRows(rows),
      ArrowRight: () => row.directory && (row.directory.isExpanded ? moveCursor(1) : setExpanded(row.path, true)),
      ArrowLeft: () =>
        row.directory?.isExpanded
          ? setExpanded(row.path, false)
          : setCursor(rows.find(({ path }) => path === getDirectory(row.path))),
      Enter: () => activateRow(row, { focus: true }),
      "Mod+Enter": () => activateRow(row, { focus: true, newTab: true }),
      " ": () =>
        event.timeStamp - typeAhead.current.time < typeAheadTimeoutMs ? jumpToName(event) : activateRow(row, {}),
      Escape: useTreeSelection.getState().selected.size > 0 ? clearSelection : focusActiveTab,
      F2: () => promptRename(row.path),
      Delete: trashRow,
      "Mod+Backspace": trashRow,
      ContextMenu: () => showMenu(row),
      "Shift+F10": () => showMenu(row),
    };
    const action = Object.entries(actions).find(([key]) => matchesShortcut(key, event.nativeEvent))?.[1];
    if (action) action();
    else if (event.key.length === 1 && !event.ctrlKey && !event.metaKey && !event.altKey) jumpToName(event);
    else return;
    event.preventDefault();
  };
}

/** Moves files by drag and drop. `target` is the directory that a drop would move into. */
function useDragToMove(getEventRow: (event: MouseEvent) => TreeRow | undefined) {
  const draggedPaths = useRef<string[]>([]);
  const [target, setTarget] = useState<string | null>(null);

  useEffect(() => {
    const timer = target ? setTimeout(setExpanded, 900, target, true) : undefined;
    return () => clearTimeout(timer);
  }, [target]);

  function getDropDirectory(event: DragEvent): string | null {
    const row = getEventRow(event);
    const directory = row?.directory ? row.path : getDirectory(row?.path ?? "");
    return canMoveAllInto(draggedPaths.current, directory) ? directory : null;
  }

  function endDrag() {
    draggedPaths.current = [];
    setTarget(null);
  }

  function handleDragOver(event: DragEvent) {
    const directory = getDropDirectory(event);
    setTarget(directory);
    if (directory === null) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "move";
  }

  const handlers = {
    onDragStart(event: DragEvent) {
      const row = getEventRow(event);
      if (!row) return;
      draggedPaths.current = findSelectionOf(row) ?? [row.directory ? `${row.path}/` : row.path];
      // Dropped in a note or the composer, a file becomes a link to it.
      const formatLink = (path: string) =>
        path.endsWith("/") ? path.slice(0, -1) : `[[${path.replace(/\.md$/i, "")}]]`;
      event.dataTransfer.setData("text/plain", draggedPaths.current.map(formatLink).join("\n"));
    },
    onDragEnter: handleDragOver,
    onDragOver: handleDragOver,
    onDrop(event: DragEvent) {
      const directory = getDropDirectory(event);
      const [first = "", ...others] = draggedPaths.current;
      if (directory !== null && others.length > 0) moveAllInto(draggedPaths.current, directory).catch(showError);
      else if (directory !== null) moveIntoDirectory(first.replace(/\/$/, ""), directory);
      endDrag();
    },
    onDragEnd: endDrag,
  };
  return { target, handlers };
}
