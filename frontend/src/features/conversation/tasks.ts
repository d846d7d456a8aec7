import type { TaskChange } from "../../bridge";

export interface Task {
  id: string;
  subject: string;
  status: string;
}

/** Returns `tasks` with `change` applied. A task that is created after all others are completed starts a new list. */
export function applyTaskChange(tasks: Task[], change: TaskChange): Task[] {
  const { created, id = "", subject = "", status } = change;
  if (created) {
    const hasUnfinishedTasks = tasks.some((task) => task.status !== "completed");
    return [...(hasUnfinishedTasks ? tasks : []), { id, subject, status: status || "pending" }];
  }
  return tasks
    .map((task) => (task.id === id ? { id, subject: subject || task.subject, status: status || task.status } : task))
    .filter((task) => task.status !== "deleted");
}
