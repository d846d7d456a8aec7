import { use, useEffect, useRef } from "react";
import { showError } from "../components/toast";
import { isComposing, matchesShortcut } from "../lib/keys";
import { PaneIdContext } from "./paneContext";
import { useWorkspace } from "./workspace";

/** An action that the palette, a shortcut or a native menu can run. */
export interface Command {
  id: string;
  title: string;
  /** A shortcut such as "Mod+Shift+F". An element that handles it and calls preventDefault takes precedence. */
  key?: string;
  /** If set, the shortcut applies only while the returned element has focus, and overrides other commands there. */
  getKeyTarget?(): Element | undefined;
  /** Whether the command is currently available. The default is true. */
  when?(): boolean;
  /** A rejected promise is reported. */
  run(): unknown;
}

interface CommandSource {
  paneId: number | undefined;
  commandsRef: { current: Command[] };
}

const commandSources = new Set<CommandSource>();

/** Registers `commands` while the component is mounted. Inside a pane, they are available only while it is focused. */
export function useCommands(commands: Command[]) {
  const paneId = use(PaneIdContext);
  const commandsRef = useRef(commands);
  useEffect(() => {
    commandsRef.current = commands;
  });
  useEffect(() => {
    const source = { paneId, commandsRef };
    commandSources.add(source);
    return () => void commandSources.delete(source);
  }, [paneId]);
}

export function useCommand(command: Command) {
  useCommands([command]);
}

/** The currently available commands, of the window and of the focused pane. */
export function getAvailableCommands(): Command[] {
  const { focusedPaneId } = useWorkspace.getState();
  return [...commandSources]
    .filter(({ paneId }) => paneId === undefined || paneId === focusedPaneId)
    .flatMap(({ commandsRef }) => commandsRef.current)
    .filter((command) => command.when?.() ?? true);
}

export async function runCommand(id: string) {
  try {
    const command = getAvailableCommands().find((candidate) => candidate.id === id);
    await command?.run();
  } catch (error) {
    showError(error);
  }
}

/** Runs the command whose shortcut matches `event`. */
export function dispatchShortcut(event: KeyboardEvent) {
  if (event.defaultPrevented || isComposing(event)) return;
  const candidates = getAvailableCommands().filter(({ key }) => key && matchesShortcut(key, event));
  const command =
    candidates.find(({ getKeyTarget }) => getKeyTarget?.() === event.target) ??
    candidates.find(({ getKeyTarget }) => !getKeyTarget);
  if (!command) return;
  event.preventDefault();
  runCommand(command.id);
}
