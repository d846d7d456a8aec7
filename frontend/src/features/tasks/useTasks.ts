import { useCallback, useRef, useState } from "react";
import { api, type Task, type TaskLocation, type TaskRequest } from "../../bridge";
import { showError } from "../../components/toast";
import { TaskQueue } from "../../lib/taskQueue";
import { editDocument } from "../../workspace/documentEdits";
import { useVaultQuery } from "../../workspace/useVaultQuery";

/** Tasks are fetched in pages of this size: those that are visible, and one on each side. */
const pageSize = 50;

export type TaskFilter = Required<Pick<TaskRequest, "query" | "status" | "by_due">>;

/** A checkbox that the user has changed. */
interface Toggle extends TaskLocation {
  isDone: boolean;
  /** The first revision of the list that is fetched after the change is saved. Until then, isDone is displayed. */
  savedRevision: number;
}

const isSameTask = (a: TaskLocation, b: TaskLocation) => a.line === b.line && a.path === b.path;

/** Keeps the visible tasks that match `filter` current. A toggled task keeps its row until the filter changes. */
export function useTasks(filter: TaskFilter) {
  const filterKey = JSON.stringify(filter);
  const [firstPage, setFirstPage] = useState(0);
  const [lastPage, setLastPage] = useState(1);
  const [revision, setRevision] = useState(0);
  const revisionRef = useRef(0);
  const [stored, setStored] = useState({ filterKey, toggles: [] as Toggle[] });
  if (stored.filterKey !== filterKey) setStored({ filterKey, toggles: [] });
  const [editQueue] = useState(() => new TaskQueue());

  const { value, errorMessage } = useVaultQuery(`${firstPage} ${lastPage} ${revision} ${filterKey}`, async () => {
    const offset = firstPage * pageSize;
    const limit = (lastPage + 1) * pageSize - offset;
    const pinned = stored.toggles.map(({ path, line }) => ({ path, line }));
    return { offset, revision, filter, page: await api.ListTasks({ ...filter, offset, limit, pinned }) };
  });

  function isTaskDone(task: Task) {
    const toggle = stored.toggles.find((candidate) => isSameTask(candidate, task));
    return toggle && toggle.savedRevision > (value?.revision ?? 0) ? toggle.isDone : task.status === "done";
  }

  function updateToggles(update: (toggles: Toggle[]) => Toggle[]) {
    setStored((current) => ({ ...current, toggles: update(current.toggles) }));
  }

  async function toggleTask(task: Task) {
    const toggle = { path: task.path, line: task.line, isDone: !isTaskDone(task), savedRevision: Infinity };
    updateToggles((toggles) => [...toggles.filter((other) => !isSameTask(other, task)), toggle]);
    await editQueue
      .enqueue(() => editDocument(task.path, (text) => api.SetTaskDone(text, task, toggle.isDone)))
      .catch(showError);
    const savedRevision = ++revisionRef.current;
    updateToggles((toggles) => toggles.map((other) => (other === toggle ? { ...toggle, savedRevision } : other)));
    setRevision(savedRevision);
  }

  return {
    page: value?.page,
    /** The filter that `page` is for, which differs from `filter` while a newer request is in flight. */
    pageFilter: value?.filter ?? filter,
    errorMessage,
    getTask: (index: number): Task | undefined => value?.page.tasks?.[index - value.offset],
    setVisibleRange: useCallback((first: number, last: number) => {
      setFirstPage(Math.max(Math.floor(first / pageSize) - 1, 0));
      setLastPage(Math.floor(last / pageSize) + 1);
    }, []),
    isTaskDone,
    toggleTask,
  };
}

export type TasksState = ReturnType<typeof useTasks>;
