import { createRoot } from "react-dom/client";
import "./theme.css";
import "./components/components.css";
import { App, fileTree } from "./App";
import { onSignal } from "./bridge";
import { showError } from "./components/toast";
import { runCommand } from "./workspace/commands";
import { installGlobalListeners } from "./workspace/globalListeners";
import { handleQuitRequest } from "./workspace/leave";
import { openVault, startSession } from "./workspace/session";
import { openFile } from "./workspace/workspace";

installGlobalListeners();
window.addEventListener("unhandledrejection", (event) => showError(event.reason));

onSignal("command", runCommand);
onSignal("quit", handleQuitRequest);
// The agent's open_note tool. It opens a new tab, and does not move the focus.
onSignal("show", ({ path, heading }: { path: string; heading?: string }) => openFile(path, { heading, newTab: true }));

startSession(fileTree).then(({ error_message, ambiguous_root }) => {
  const root = createRoot(document.getElementById("root") as HTMLElement);
  root.render(<App startupError={ambiguous_root ? undefined : error_message} />);
  if (ambiguous_root) openVault(ambiguous_root).catch(showError);
});
