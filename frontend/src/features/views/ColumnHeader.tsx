import { ArrowDown, ArrowUp, TriangleAlert } from "lucide-react";
import { type PointerEvent, useRef } from "react";
import type { Column } from "../../bridge";
import { Menu, type MenuItem } from "../../components/Menu";
import { useView } from "./viewContext";

const minWidthPx = 48;
const resizeStepPx = 40;

const summariesByType: Record<string, string[]> = {
  number: ["Sum", "Average", "Median", "Min", "Max"],
  date: ["Earliest", "Latest"],
  datetime: ["Earliest", "Latest"],
  checkbox: ["Checked", "Unchecked"],
};

interface ColumnHeaderProps {
  column: Column;
  width: number;
  /** Called while the edge is dragged. */
  onResize(width: number): void;
}

export function ColumnHeader({ column, width, onResize }: ColumnHeaderProps) {
  const { state, actions } = useView();
  const { settings } = state;
  const [primarySort] = settings.sort ?? [];
  const isSorted = primarySort?.property === column.id;
  const dragStart = useRef({ x: 0, width });

  const saveWidth = (newWidth: number) =>
    actions.editView({ column_sizes: { [column.id]: Math.max(newWidth, minWidthPx) } });
  const getDraggedWidth = ({ clientX }: PointerEvent) =>
    Math.max(Math.round(dragStart.current.width + clientX - dragStart.current.x), minWidthPx);
  const createSortItem = (label: string, descending: boolean): MenuItem => ({
    label,
    checked: isSorted && Boolean(primarySort.descending) === descending,
    run: () => actions.editView({ sort: [{ property: column.id, descending }] }),
  });
  const createSummaryItem = (name: string): MenuItem => ({
    label: name,
    checked: column.summary === name,
    run: () => actions.editView({ summaries: { [column.id]: column.summary === name ? "" : name } }),
  });
  const otherColumns = (state.columns ?? []).map(({ id }) => id).filter((id) => id !== column.id);
  const items: MenuItem[] = [
    createSortItem("Sort ascending", false),
    createSortItem("Sort descending", true),
    { label: "Group by this column", run: () => actions.editView({ group: { property: column.id } }) },
    "separator",
    ...[...(summariesByType[column.type ?? ""] ?? []), "Filled", "Unique"].map(createSummaryItem),
    "separator",
    { label: "Widen", run: () => saveWidth(width + resizeStepPx) },
    { label: "Narrow", run: () => saveWidth(width - resizeStepPx) },
    { label: "Hide", disabled: otherColumns.length === 0, run: () => actions.editView({ columns: otherColumns }) },
  ];

  const sortDirection = primarySort?.descending ? "descending" : "ascending";
  return (
    // biome-ignore lint/a11y/useSemanticElements lint/a11y/useFocusableInteractive: see Table.tsx
    <div className="view-column" role="columnheader" aria-sort={isSorted ? sortDirection : undefined}>
      <Menu
        items={items}
        trigger={
          <button type="button" title={column.error ?? column.id}>
            {column.error && <TriangleAlert className="view-error" />}
            <bdi className="truncate">{column.name}</bdi>
            {isSorted && (primarySort.descending ? <ArrowDown /> : <ArrowUp />)}
          </button>
        }
      />
      <div
        className="view-resizer"
        onPointerDown={(event) => {
          dragStart.current = { x: event.clientX, width };
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={(event) =>
          event.currentTarget.hasPointerCapture(event.pointerId) && onResize(getDraggedWidth(event))
        }
        onPointerUp={(event) => event.clientX !== dragStart.current.x && saveWidth(getDraggedWidth(event))}
      />
    </div>
  );
}
