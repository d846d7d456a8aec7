import { useCommand } from "../../workspace/commands";
import type { Tab } from "../../workspace/tabs";
import { openTab } from "../../workspace/workspace";

export const tasksTab: Tab = { kind: "tasks", resource: "" };

export function useTasksCommand() {
  useCommand({ id: "tasks", title: "Show all tasks", run: () => openTab(tasksTab, { newTab: true, focus: true }) });
}
