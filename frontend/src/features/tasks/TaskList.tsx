import { type KeyboardEvent, type Ref, useId, useState } from "react";
import type { Task } from "../../bridge";
import { VirtualList, type VirtualListHandle } from "../../components/VirtualList";
import { stripMarkdown } from "../../lib/text";
import { openFile } from "../../workspace/workspace";
import { countDaysUntil, formatDueDate, removeDueMarker } from "./dueDates";
import type { TasksState } from "./useTasks";

const rowHeight = 32;
const getRowHeight = () => rowHeight;

const openTask = ({ path, line }: Task) => openFile(path, { line, newTab: true, focus: true });

/** One row for each task. A group's note or date stands on its first visible row. Space ticks, and Enter opens. */
export function TaskList({ tasks, ref }: { tasks: TasksState; ref: Ref<VirtualListHandle> }) {
  const listId = useId();
  const count = tasks.page?.total ?? 0;
  const isByDue = tasks.pageFilter.by_due;
  const [selectedIndex, setSelectedIndex] = useState(0);
  const activeIndex = Math.min(selectedIndex, count - 1);
  const [topIndex, setTopIndex] = useState(0);
  const now = new Date();

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const rowsPerPage = Math.floor(event.currentTarget.clientHeight / rowHeight);
    const offsets = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: rowsPerPage,
      PageUp: -rowsPerPage,
      End: count,
      Home: -count,
    };
    const offset = offsets[event.key as keyof typeof offsets];
    const task = tasks.getTask(activeIndex);
    if (offset) setSelectedIndex(Math.max(Math.min(activeIndex + offset, count - 1), 0));
    else if (event.key === "Enter" && task) openTask(task);
    else if (event.key !== " ") return;
    else if (task && !event.repeat) tasks.toggleTask(task);
    event.preventDefault();
  }

  function renderRow(index: number) {
    const task = tasks.getTask(index);
    if (!task) return null;
    const previous = tasks.getTask(index - 1);
    const startsGroup = !previous || (isByDue ? previous.due !== task.due : previous.path !== task.path);
    const isDone = tasks.isTaskDone(task);
    const text = stripMarkdown(removeDueMarker(task.text, task.due));
    const isOverdue = !isDone && task.due !== undefined && countDaysUntil(task.due, now) < 0;
    const noteLabel = <bdi title={task.path}>{task.title}</bdi>;
    const dueLabel = task.due && (
      <time dateTime={task.due} className={isOverdue ? "overdue" : undefined} title={isOverdue ? "Overdue" : task.due}>
        {formatDueDate(task.due, now)}
      </time>
    );
    return (
      // biome-ignore lint/a11y/useFocusableInteractive: the list has the focus, and names its active option
      <div
        id={`${listId}-${index}`}
        role="option"
        aria-selected={index === activeIndex}
        aria-checked={isDone}
        aria-posinset={index + 1}
        aria-setsize={count}
        className={startsGroup ? "task-row starts-group" : "task-row"}
        onPointerDown={() => setSelectedIndex(index)}
      >
        <span className="task-group truncate">
          {(startsGroup || index === topIndex) && (isByDue ? dueLabel || "No date" : noteLabel)}
        </span>
        <input
          type="checkbox"
          tabIndex={-1}
          aria-label={text}
          checked={isDone}
          onChange={() => tasks.toggleTask(task)}
        />
        <button type="button" tabIndex={-1} className="task-text truncate" title={text} onClick={() => openTask(task)}>
          <bdi>{text}</bdi>
        </button>
        <span className="task-detail truncate">{isByDue ? noteLabel : dueLabel}</span>
      </div>
    );
  }

  return (
    <VirtualList
      ref={ref}
      className="task-list"
      role="listbox"
      tabIndex={0}
      aria-label="Tasks"
      aria-activedescendant={`${listId}-${activeIndex}`}
      count={count}
      activeIndex={activeIndex}
      getItemHeight={getRowHeight}
      renderItem={renderRow}
      onRangeChange={tasks.setVisibleRange}
      onScroll={(event) => setTopIndex(Math.round(event.currentTarget.scrollTop / rowHeight))}
      onKeyDown={onKeyDown}
    />
  );
}
