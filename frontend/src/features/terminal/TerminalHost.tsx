import { ErrorBoundary } from "../../components/ErrorBoundary";
import { createLazyComponent } from "../../components/lazyComponent";
import { useCommand } from "../../workspace/commands";
import { showProgram, toggleDrawer, toggleShortcut, useDrawer } from "./drawerStore";

const TerminalDrawer = createLazyComponent(async () => (await import("./TerminalDrawer")).TerminalDrawer);

/** Runs the CLI's sign-in in the terminal drawer. */
export const startSignIn = () => showProgram("sign-in");

/** Registers the terminal's command, and loads the drawer when its first program starts. */
export function TerminalHost() {
  const hasPrograms = useDrawer(({ programs }) => programs.length > 0);
  useCommand({ id: "terminal", title: "Show or hide the terminal", key: toggleShortcut, run: toggleDrawer });
  if (!hasPrograms) return null;
  return (
    <ErrorBoundary name="The terminal">
      <TerminalDrawer />
    </ErrorBoundary>
  );
}
