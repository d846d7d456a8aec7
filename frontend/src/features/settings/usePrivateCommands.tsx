import { useEffect } from "react";
import { showModal } from "../../components/modal";
import { type Command, useCommands } from "../../workspace/commands";
import { findPrivateRoot, getPrivacyAction, usePrivatePaths, watchPrivatePaths } from "../../workspace/privatePaths";
import { useActivePath } from "../../workspace/workspace";
import { PrivatePathsDialog } from "./PrivatePathList";

/** Watches the open vault's private paths, and registers their commands. */
export function usePrivateCommands() {
  useEffect(watchPrivatePaths, []);
  const activePath = useActivePath();
  const isPrivate = usePrivatePaths(({ paths }) => Boolean(activePath && findPrivateRoot(paths, activePath)));
  const commands: Command[] = [
    { id: "private-paths", title: "List the private paths", run: () => showModal(<PrivatePathsDialog />) },
  ];
  if (activePath) {
    const title = isPrivate ? "Show this file to the agent" : "Hide this file from the agent";
    commands.push({ id: "toggle-private", title, run: () => getPrivacyAction(activePath).run() });
  }
  useCommands(commands);
}
