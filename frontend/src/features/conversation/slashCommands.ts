// Lists and parses the CLI's slash commands.

import { api, type Command, type State } from "../../bridge";
import { runCommand } from "../../workspace/commands";
import { configureConversation } from "./panelStore";

/** Commands that configure or debug the CLI's own terminal UI, or serve its remote sessions. */
const hiddenCommandPattern = /^(__.*|agents|auto-mode-setup|color|focus|heapdump|workflow-launch-exec)$/;

export const getSlashCommands = (state: State): Command[] =>
  state.cli?.commands?.filter(({ name }) => !hiddenCommandPattern.test(name)) ?? [];

const getEffortLevels = (state: State) =>
  state.cli?.models?.flatMap((model) => model.supportedEffortLevels ?? []) ?? [];

/** Handlers for commands that change state that the panel owns. Sent to the CLI, they would desynchronize the two. */
const localHandlers: Record<string, (state: State, argument: string) => Promise<unknown>> = {
  clear: () => runCommand("new-conversation"),
  mcp: () => runCommand("mcp-servers"),
  rename: (state, title) => api.RenameConversation(state.id, title),
  async model(state, model) {
    if (!model) throw new Error("Name a model after /model, or choose one under the message.");
    await configureConversation(state, { model });
  },
  async effort(state, effort) {
    const levels = ["auto", ...new Set(getEffortLevels(state))];
    if (!levels.includes(effort)) throw new Error(`After /effort, give one of: ${levels.join(", ")}.`);
    await configureConversation(state, { effort: effort === "auto" ? "" : effort });
  },
};

/** Returns undefined unless `text` starts with a known command. `run` is set if the panel handles it locally. */
export function parseSlashCommand(text: string, state: State): { run?(): Promise<unknown> } | undefined {
  const [, name = "", argument = ""] = /^\/(\S+)(.*)/s.exec(text) ?? [];
  if (!getSlashCommands(state).some((command) => command.name === name)) return undefined;
  const handler = Object.hasOwn(localHandlers, name) ? localHandlers[name] : undefined;
  return { run: handler && (() => handler(state, argument.trim())) };
}
