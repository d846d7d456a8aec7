import { showToast } from "../components/toast";
import { type Command, useCommands } from "./commands";
import { closeFocusedPane, focusNextPane, getNextPaneId, moveTab, splitPane, type TabLocation } from "./paneActions";
import { cycleTabs, findActiveTab, isSameTab, togglePin } from "./tabs";
import {
  closeTabs,
  focusActiveTab,
  getFocusedPane,
  navigateHistory,
  reopenClosedTab,
  updateTabs,
  useWorkspace,
} from "./workspace";

function switchTab(offset: number) {
  updateTabs(getFocusedPane().id, (list) => cycleTabs(list, offset));
  focusActiveTab();
}

function closeTab({ paneId, tab }: TabLocation) {
  if (tab.isPinned) return showToast("This tab is pinned. Unpin it to close it.");
  closeTabs(paneId, (other) => isSameTab(other, tab));
  focusActiveTab();
}

const hasClosedTabs = () => useWorkspace.getState().closedTabs.length > 0;
const hasSplit = () => useWorkspace.getState().panes.length > 1;

/** Returns a command that is available while the focused pane has a tab. */
function createTabCommand(id: string, title: string, run: (active: TabLocation) => void, key?: string): Command {
  function runOnActiveTab() {
    const pane = getFocusedPane();
    const tab = findActiveTab(pane);
    if (tab) run({ paneId: pane.id, tab });
  }
  return { id, title, key, when: () => getFocusedPane().activeTab !== null, run: runOnActiveTab };
}

const moveToNextPane = (active: TabLocation) => moveTab(active, getNextPaneId(active.paneId));

const tabCommands: Command[] = [
  { id: "reopen-tab", title: "Reopen the closed tab", key: "Mod+Shift+T", when: hasClosedTabs, run: reopenClosedTab },
  createTabCommand("focus-note", "Go to the note", focusActiveTab, "F6"),
  createTabCommand("close-tab", "Close the tab", closeTab, "Mod+W"),
  createTabCommand("next-tab", "Next tab", () => switchTab(1), "Ctrl+Tab"),
  createTabCommand("previous-tab", "Previous tab", () => switchTab(-1), "Ctrl+Shift+Tab"),
  createTabCommand("back", "Go back", () => navigateHistory("back"), "Mod+Alt+ArrowLeft"),
  createTabCommand("forward", "Go forward", () => navigateHistory("forward"), "Mod+Alt+ArrowRight"),
  createTabCommand("pin-tab", "Pin or unpin the tab", ({ paneId, tab }) =>
    updateTabs(paneId, (list) => togglePin(list, tab)),
  ),
  createTabCommand("split-right", "Split right", (active) => splitPane(active, "right"), "Mod+Alt+S"),
  createTabCommand("split-down", "Split down", (active) => splitPane(active, "down"), "Mod+Alt+Shift+S"),
  { ...createTabCommand("move-tab", "Move the tab to the next pane", moveToNextPane, "Mod+Shift+F6"), when: hasSplit },
  { id: "next-pane", title: "Go to the next pane", key: "Mod+F6", when: hasSplit, run: focusNextPane },
  { id: "close-pane", title: "Close the pane", when: hasSplit, run: closeFocusedPane },
];

/** Registers the commands that act on the focused pane and its tabs. */
export const useTabCommands = () => useCommands(tabCommands);
