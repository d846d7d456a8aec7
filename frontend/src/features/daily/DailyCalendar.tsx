import { ChevronLeft, ChevronRight, Settings2 } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { api } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { addDays, addMonths, formatDay, getToday, listMonthWeeks } from "../../lib/days";
import { runCommand } from "../../workspace/commands";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { useActivePath } from "../../workspace/workspace";
import { openDailyNote } from "./dailyNotes";
import "./daily.css";

const dayStepsByKey: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };
const monthStepsByKey: Record<string, number> = { PageUp: -1, PageDown: 1 };

/** A month, in which each day that has a note is marked. */
export function DailyCalendar() {
  const [cursorDay, setCursorDay] = useState(getToday);
  const days = listMonthWeeks(cursorDay).flat();
  const [firstDay = cursorDay] = days;
  const { value: notes, errorMessage } = useVaultQuery(firstDay, () => api.ListDailyNotes(firstDay, days.length));
  const activePath = useActivePath();
  const gridRef = useRef<HTMLDivElement>(null);

  function moveCursor(event: KeyboardEvent) {
    const [dayStep, monthStep] = [dayStepsByKey[event.key], monthStepsByKey[event.key]];
    if (event.altKey || (!dayStep && !monthStep)) return;
    event.preventDefault();
    flushSync(() => setCursorDay(dayStep ? addDays(cursorDay, dayStep) : addMonths(cursorDay, monthStep ?? 0)));
    gridRef.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
  }

  function showToday() {
    setCursorDay(getToday());
    runCommand("today");
  }

  return (
    <div className="daily-calendar">
      <header>
        <h3 aria-live="polite">{formatDay(cursorDay, { month: "long", year: "numeric" })}</h3>
        <IconButton icon={ChevronLeft} label="Previous month" onClick={() => setCursorDay(addMonths(cursorDay, -1))} />
        <IconButton icon={ChevronRight} label="Next month" onClick={() => setCursorDay(addMonths(cursorDay, 1))} />
      </header>
      <div ref={gridRef} className="daily-days">
        {days.slice(0, 7).map((day) => (
          <small key={day} aria-hidden>
            {formatDay(day, { weekday: "narrow" })}
          </small>
        ))}
        {days.map((day) => {
          const dailyNote = notes?.find(({ date }) => date === day);
          const label = formatDay(day, { dateStyle: "full" });
          return (
            <button
              key={day}
              type="button"
              tabIndex={day === cursorDay ? 0 : -1}
              aria-label={dailyNote?.exists ? `${label}, has a note` : label}
              aria-current={day === getToday() ? "date" : undefined}
              aria-pressed={dailyNote?.path === activePath}
              data-has-note={dailyNote?.exists || undefined}
              data-other-month={day.slice(0, 7) !== cursorDay.slice(0, 7) || undefined}
              onKeyDown={moveCursor}
              onClick={({ ctrlKey, metaKey }) => dailyNote && openDailyNote(dailyNote, ctrlKey || metaKey)}
            >
              {Number(day.slice(8))}
            </button>
          );
        })}
      </div>
      {errorMessage && <p className="error-message">{errorMessage}</p>}
      <footer>
        <Button onClick={showToday}>Today</Button>
        <IconButton icon={Settings2} label="Settings for daily notes" onClick={() => runCommand("note-settings")} />
      </footer>
    </div>
  );
}
