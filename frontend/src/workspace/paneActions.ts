// Splits and closes panes, and moves tabs between them.

import { listPaneIds, replaceNode, type SplitDirection } from "./splitTree";
import { copyTab, emptyTabList, insertTab, isSameTab, type OpenTab, removeTabs, type Tab } from "./tabs";
import {
  closeEmptyPanes,
  closeTabs,
  createPane,
  focusActiveTab,
  focusPane,
  getFocusedPane,
  updateTabs,
  useWorkspace,
} from "./workspace";

/** A tab, with the pane that has it. */
export interface TabLocation {
  paneId: number;
  tab: OpenTab;
}

/** Adds an empty pane beside `paneId`, and returns its id. An id is reused, so that a document's views stay few. */
function addPane(paneId: number, direction: SplitDirection): number {
  const { panes, splitTree } = useWorkspace.getState();
  let id = 0;
  while (panes.some((pane) => pane.id === id)) id++;
  useWorkspace.setState({
    panes: [...panes, createPane(id, emptyTabList)],
    splitTree: replaceNode(splitTree, paneId, { direction, ratio: 0.5, children: [paneId, id] }),
  });
  return id;
}

function showInPane(paneId: number, tab: OpenTab, target: Tab | null) {
  updateTabs(paneId, (list) => insertTab(list, tab, target));
  focusPane(paneId);
  focusActiveTab();
}

/** Shows `tab` in a new pane too. */
export function splitPane({ paneId, tab }: TabLocation, direction: SplitDirection) {
  showInPane(addPane(paneId, direction), copyTab(tab), null);
}

/** Moves `source` to the pane `paneId`: to the index of its tab `target`, or else to the end. */
export function moveTab(source: TabLocation, paneId: number, target: Tab | null = null) {
  if (source.paneId !== paneId)
    updateTabs(source.paneId, (list) => removeTabs(list, (tab) => isSameTab(tab, source.tab)));
  showInPane(paneId, source.tab, target);
  closeEmptyPanes();
}

/** Moves `source` to a new pane beside `paneId`. The only tab of that pane is shown in both. */
export function moveTabToSplit(source: TabLocation, paneId: number, direction: SplitDirection) {
  const isOnlyTab = source.paneId === paneId && getPane(paneId)?.tabs.length === 1;
  if (isOnlyTab) splitPane(source, direction);
  else moveTab(source, addPane(paneId, direction));
}

const getPane = (paneId: number) => useWorkspace.getState().panes.find(({ id }) => id === paneId);

/** The pane after `paneId` in reading order, wrapping at the end. */
export function getNextPaneId(paneId: number): number {
  const ids = listPaneIds(useWorkspace.getState().splitTree);
  return ids[(ids.indexOf(paneId) + 1) % ids.length] ?? paneId;
}

export function focusNextPane() {
  focusPane(getNextPaneId(getFocusedPane().id));
  focusActiveTab();
}

/** Closes the focused pane. Its pinned tabs move to the next one. */
export function closeFocusedPane() {
  const { id, tabs } = getFocusedPane();
  const nextId = getNextPaneId(id);
  for (const tab of tabs.filter(({ isPinned }) => isPinned)) moveTab({ paneId: id, tab }, nextId);
  closeTabs(id, () => true);
  focusActiveTab();
}
