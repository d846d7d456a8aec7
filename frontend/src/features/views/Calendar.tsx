// biome-ignore-all lint/a11y/useSemanticElements: the days are a CSS grid
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and points with aria-activedescendant
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid handles the keys
// biome-ignore-all lint/a11y/noStaticElementInteractions: the grid handles the keys

// The layout "calendar": one month, with each row on the days from its date to its end date.

import { ChevronLeft, ChevronRight, Plus } from "lucide-react";
import { type MouseEvent, useEffect, useId, useMemo, useState } from "react";
import type { ViewRow } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { showToast } from "../../components/toast";
import { addDays, addMonths, countDaysBetween, formatDay, getToday, listMonthWeeks } from "../../lib/days";
import { isModPressed } from "../../lib/keys";
import { isNote } from "../../lib/paths";
import { RowName } from "./CellValue";
import { handleLayoutKey, type KeyBindings, openRow } from "./rowInput";
import { useCardDrag } from "./useCardDrag";
import { useView, useViewData } from "./viewContext";

/** The day "" holds the rows that have no date. */
interface Entry {
  day: string;
  row?: ViewRow;
}

/** The entries that a day shows until it has the cursor. */
const collapsedEntryCount = 3;

const getNoteKey = (id = "") => /^note\.(.*)/s.exec(id)?.[1];

export function Calendar() {
  const view = useView();
  const { state, store, actions } = view;
  const selectedPaths = useViewData((data) => data.selectedPaths);
  const id = useId();
  const [month, setMonth] = useState(() => addMonths(getToday(), 0));
  const [cursor, setCursor] = useState({ day: getToday(), path: "" });
  const weeks = useMemo(() => listMonthWeeks(month), [month]);
  useEffect(() => void store.setDays(weeks[0]?.[0] ?? "", weeks.at(-1)?.at(-1) ?? ""), [store, weeks]);
  const { rows, total = 0, undated_rows: undatedRows, undated_total: undatedTotal = 0 } = state.calendar ?? {};
  const dateKey = getNoteKey(state.settings.date_property);
  const endDateKey = getNoteKey(state.settings.end_date_property);

  function listRows(day: string): ViewRow[] {
    if (!day) return undatedRows ?? [];
    return rows?.filter(({ start = "", end }) => start.slice(0, 10) <= day && day <= (end || start).slice(0, 10)) ?? [];
  }
  const cursorRows = listRows(cursor.day);
  const cursorRow = cursorRows.find(({ path }) => path === cursor.path) ?? cursorRows[0];

  function moveCursor(day: string, path = "") {
    setCursor({ day, path });
    if (day && !weeks.flat().includes(day)) setMonth(addMonths(day, 0));
  }
  function showMonth(day: string) {
    setMonth(addMonths(day, 0));
    setCursor({ day, path: "" });
  }
  /** Shifts the row's date and end date by the distance from the entry's day to `targetDay`. Their times stay. */
  function moveEntry({ day, row }: Entry, targetDay: string) {
    if (!row || day === targetDay) return;
    if (!dateKey || !isNote(row.path)) return showToast("This date is not a note's property, so it cannot be moved.");
    const shiftDate = (date: string) => addDays(date, countDaysBetween(day, targetDay));
    const values = { [dateKey]: row.start ? shiftDate(row.start) : targetDay };
    if (endDateKey && row.start && row.end && row.end !== row.start) values[endDateKey] = shiftDate(row.end);
    moveCursor(targetDay, row.path);
    return actions.setProperties(row.path, values);
  }
  const drag = useCardDrag<Entry>(moveEntry);
  const promptNewNote = (day: string) => dateKey && actions.promptNewNote({ [dateKey]: day });

  function getKeyBindings(): KeyBindings {
    const bindings: KeyBindings = {
      PageDown: () => showMonth(addMonths(month, 1)),
      PageUp: () => showMonth(addMonths(month, -1)),
      Home: () => showMonth(getToday()),
      End: () => undatedTotal > 0 && moveCursor(""),
      Enter: () => (cursorRow ? openRow(cursorRow) : promptNewNote(cursor.day)),
    };
    for (const [key, dayCount] of Object.entries({ ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 })) {
      const targetDay = cursor.day ? addDays(cursor.day, dayCount) : month;
      // Up and Down pass through the entries of a day before they leave it.
      const stepsWithinDay = cursorRow && (Math.abs(dayCount) === 7) === Boolean(cursor.day);
      const nextRow = stepsWithinDay ? cursorRows[cursorRows.indexOf(cursorRow) + Math.sign(dayCount)] : undefined;
      bindings[key] = () => (nextRow ? moveCursor(cursor.day, nextRow.path) : moveCursor(targetDay));
      // Until the last move has arrived, the cursor's row is not on its day, and another row must not move instead.
      const isCursorRowLoaded = !cursor.path || cursorRow?.path === cursor.path;
      bindings[`Alt+${key}`] = () => isCursorRowLoaded && moveEntry({ day: cursor.day, row: cursorRow }, targetDay);
    }
    return bindings;
  }

  function renderEntry(day: string, row: ViewRow) {
    const hasCursor = day === cursor.day && row === cursorRow;
    function onClick(event: MouseEvent) {
      event.stopPropagation();
      if (isModPressed(event)) store.toggleSelected(row.path);
      else openRow(row);
    }
    return (
      <div
        key={row.path}
        id={hasCursor ? `${id}-cursor` : undefined}
        className="view-entry"
        data-note={row.path}
        data-cursor={hasCursor || undefined}
        data-selected={selectedPaths.has(row.path) || undefined}
        onClick={onClick}
        {...drag.getSourceProps({ day, row })}
      >
        <RowName row={row} />
      </div>
    );
  }

  function renderDay(day: string) {
    const dayRows = listRows(day);
    const hasCursor = day === cursor.day;
    const hiddenCount = hasCursor ? 0 : dayRows.length - collapsedEntryCount;
    return (
      <div
        key={day}
        id={hasCursor && !cursorRow ? `${id}-cursor` : undefined}
        className={day.startsWith(month.slice(0, 7)) ? "view-day" : "view-day outside"}
        role="gridcell"
        aria-label={formatDay(day, { dateStyle: "full" })}
        aria-current={day === getToday() ? "date" : undefined}
        data-day={day}
        data-cursor={(hasCursor && !cursorRow) || undefined}
        onClick={() => setCursor({ day, path: "" })}
        {...drag.getTargetProps(day)}
      >
        <header>
          <time>{Number(day.slice(8))}</time>
          {dateKey && (
            <IconButton icon={Plus} label="New note on this day" tabIndex={-1} onClick={() => promptNewNote(day)} />
          )}
        </header>
        {dayRows.slice(0, hiddenCount > 0 ? collapsedEntryCount : undefined).map((row) => renderEntry(day, row))}
        {hiddenCount > 0 && <span className="count">{hiddenCount} more</span>}
      </div>
    );
  }

  return (
    <>
      <div className="view-month">
        <h2 aria-live="polite">{formatDay(month, { month: "long", year: "numeric" })}</h2>
        {total > (rows?.length ?? 0) && (
          <span className="count">
            The first {rows?.length} of {total.toLocaleString("en")}
          </span>
        )}
        <IconButton icon={ChevronLeft} label="Previous month" onClick={() => showMonth(addMonths(month, -1))} />
        <Button kind="quiet" onClick={() => showMonth(getToday())}>
          Today
        </Button>
        <IconButton icon={ChevronRight} label="Next month" onClick={() => showMonth(addMonths(month, 1))} />
      </div>
      <div
        className="view-layout view-calendar"
        role="grid"
        tabIndex={0}
        aria-label={state.name}
        aria-activedescendant={`${id}-cursor`}
        onKeyDown={(event) => handleLayoutKey(event, view, cursorRow, getKeyBindings())}
      >
        <div className="view-weekdays" role="row">
          {weeks[0]?.map((day) => (
            <div key={day} role="columnheader">
              {formatDay(day, { weekday: "short" })}
            </div>
          ))}
        </div>
        {weeks.map((week) => (
          <div key={week[0]} className="view-week" role="row">
            {week.map(renderDay)}
          </div>
        ))}
        {undatedTotal > 0 && (
          <div className="view-undated" role="row">
            <span className="count">{undatedTotal.toLocaleString("en")} with no date</span>
            {listRows("").map((row) => renderEntry("", row))}
          </div>
        )}
      </div>
    </>
  );
}
