import { ChevronDown, ListChecks } from "lucide-react";
import { use, useEffect, useRef } from "react";
import type { TaskStatus } from "../../bridge";
import { Button } from "../../components/Button";
import { EmptyState } from "../../components/EmptyState";
import { Menu } from "../../components/Menu";
import type { VirtualListHandle } from "../../components/VirtualList";
import { isComposing } from "../../lib/keys";
import { formatCount } from "../../lib/text";
import { PaneIdContext } from "../../workspace/paneContext";
import { clearDestination, setTabState, useTabState, useWorkspace } from "../../workspace/workspace";
import { TaskList } from "./TaskList";
import { tasksTab } from "./tasksTab";
import { type TaskFilter, useTasks } from "./useTasks";
import "./tasks.css";

const statusLabels: [TaskStatus, string][] = [
  ["open", "Open"],
  ["done", "Done"],
  ["all", "Open and done"],
];

const groupingLabels: [boolean, string][] = [
  [false, "By note"],
  [true, "By due date"],
];

/** The filter is the tab's state, so it is restored after a restart. */
function useTaskFilter(): [TaskFilter, (update: Partial<TaskFilter>) => void] {
  const stored = new URLSearchParams(useTabState(tasksTab));
  const filter: TaskFilter = {
    query: stored.get("query") ?? "",
    status: statusLabels.find(([status]) => status === stored.get("status"))?.[0] ?? "open",
    by_due: stored.get("by_due") === "true",
  };
  function updateFilter(update: Partial<TaskFilter>) {
    for (const [name, value] of Object.entries(update)) stored.set(name, String(value));
    setTabState(tasksTab, stored.toString());
  }
  return [filter, updateFilter];
}

/** The tab that lists the checkboxes of all notes. */
export function TasksView() {
  const [filter, updateFilter] = useTaskFilter();
  const tasks = useTasks(filter);
  const { page, errorMessage } = tasks;
  const listRef = useRef<VirtualListHandle>(null);
  const fieldRef = useRef<HTMLInputElement>(null);
  const paneId = use(PaneIdContext);
  const destination = useWorkspace((state) => state.destination);
  const hasResult = page !== undefined || errorMessage !== undefined;
  useEffect(() => {
    if (!hasResult || destination?.paneId !== paneId || destination?.path !== tasksTab.resource) return;
    if (destination.focus) (listRef.current?.element ?? fieldRef.current)?.focus();
    clearDestination();
  }, [destination, paneId, hasResult]);

  return (
    <div className="tasks-view">
      <div className="tasks-toolbar">
        <ChoiceMenu labels={statusLabels} value={filter.status} onChange={(status) => updateFilter({ status })} />
        <ChoiceMenu labels={groupingLabels} value={filter.by_due} onChange={(by_due) => updateFilter({ by_due })} />
        <input
          ref={fieldRef}
          className="field"
          aria-label="Filter the tasks"
          placeholder="Filter: words, tag:, path:…"
          spellCheck={false}
          dir="auto"
          value={filter.query}
          onChange={(event) => updateFilter({ query: event.target.value })}
          onKeyDown={(event) => {
            if (event.key === "ArrowDown" && !isComposing(event.nativeEvent)) listRef.current?.element?.focus();
          }}
        />
        <span className="count" role="status">
          {page && formatCount(page.total, "task")}
        </span>
      </div>
      {page?.warning && <p className="tasks-remark">Note: {page.warning}.</p>}
      {errorMessage ? (
        <EmptyState title="The tasks could not be listed">{errorMessage}</EmptyState>
      ) : !page ? (
        <EmptyState title="Reading the notes…" />
      ) : page.total > 0 ? (
        <TaskList key={JSON.stringify(tasks.pageFilter)} ref={listRef} tasks={tasks} />
      ) : (
        <NoTasks filter={tasks.pageFilter} />
      )}
    </div>
  );
}

function NoTasks({ filter: { query, status } }: { filter: TaskFilter }) {
  if (query.trim()) return <EmptyState title="No task matches">Try fewer words, or include the done tasks.</EmptyState>;
  return (
    <EmptyState icon={ListChecks} title={status === "all" ? "No tasks" : `No ${status} tasks`}>
      Start a line of any note with “- [ ]”. Add 📅 2027-01-31 or [due:: 2027-01-31] for a due date.
    </EmptyState>
  );
}

interface ChoiceMenuProps<T> {
  labels: [T, string][];
  value: T;
  onChange(value: T): void;
}

function ChoiceMenu<T>({ labels, value, onChange }: ChoiceMenuProps<T>) {
  const items = labels.map(([choice, label]) => ({ label, checked: choice === value, run: () => onChange(choice) }));
  const trigger = (
    <Button kind="quiet">
      {items.find(({ checked }) => checked)?.label}
      <ChevronDown />
    </Button>
  );
  return <Menu trigger={trigger} items={items} />;
}
