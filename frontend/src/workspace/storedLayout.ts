// Converts between the stores and layout.json.

import type { Layout, PaneLayout } from "../bridge";
import { defaultColumns, useLayout } from "./layout";
import { clampRatio, type SplitTree } from "./splitTree";
import { formatTabId, getTabPath, parseTabId } from "./tabKinds";
import { createTabList, emptyTabList } from "./tabs";
import { closeEmptyPanes, createPane, getFocusedPane, type Pane, useWorkspace } from "./workspace";

/** Restores everything but `expanded`, which belongs to the file tree. A tab that no kind displays is dropped. */
export function restoreLayout({ carets = {}, tab_states = {}, ...layout }: Layout) {
  const panes: Pane[] = [];
  let focusedPaneId = 0;
  function restoreNode({
    tabs = [],
    pinned = [],
    active = "",
    focused,
    direction,
    ratio,
    children,
  }: PaneLayout): SplitTree {
    const [first, second] = children ?? [];
    if (first && second) {
      return {
        direction: direction === "down" ? "down" : "right",
        ratio: clampRatio(ratio ?? 0.5),
        children: [restoreNode(first), restoreNode(second)],
      };
    }
    const openTabs = tabs.flatMap((id) => {
      const tab = parseTabId(id);
      return tab ? { ...tab, isPinned: pinned.includes(id) } : [];
    });
    if (focused) focusedPaneId = panes.length;
    return panes.push(createPane(panes.length, createTabList(openTabs, parseTabId(active)))) - 1;
  }
  const splitTree = restoreNode(layout);
  const [firstPane = createPane(0, emptyTabList), ...otherPanes] = panes;
  useWorkspace.setState({
    panes: [firstPane, ...otherPanes],
    splitTree,
    focusedPaneId,
    caretOffsets: carets,
    tabStates: tab_states,
  });
  closeEmptyPanes();
  const { id, activeTab } = getFocusedPane();
  useWorkspace.setState({ destination: activeTab && { paneId: id, path: activeTab.resource, focus: true } });
  useLayout.setState({
    navigatorWidth: layout.navigator_width ?? defaultColumns.navigatorWidth,
    panelWidth: layout.panel_width ?? defaultColumns.panelWidth,
    isNavigatorOpen: !layout.hide_navigator,
    isPanelOpen: !layout.hide_panel,
  });
}

function captureNode(node: SplitTree): PaneLayout {
  if (typeof node !== "number")
    return { direction: node.direction, ratio: node.ratio, children: node.children.map(captureNode) };
  const { panes, focusedPaneId } = useWorkspace.getState();
  const { tabs = [], activeTab } = panes.find(({ id }) => id === node) ?? {};
  const pinnedTabs = tabs.filter(({ isPinned }) => isPinned);
  return {
    tabs: tabs.map(formatTabId),
    pinned: pinnedTabs.length > 0 ? pinnedTabs.map(formatTabId) : undefined,
    active: activeTab ? formatTabId(activeTab) : undefined,
    focused: (panes.length > 1 && node === focusedPaneId) || undefined,
  };
}

export function captureLayout(expandedDirectories: string[]): Layout {
  const { panes, splitTree, caretOffsets, tabStates } = useWorkspace.getState();
  const tabs = panes.flatMap((pane) => pane.tabs);
  const paths = tabs.flatMap((tab) => getTabPath(tab) ?? []);
  const ids = tabs.map(formatTabId);
  const openTabStates = Object.entries(tabStates).filter(([id]) => ids.includes(id));
  const columns = useLayout.getState();
  return {
    ...captureNode(splitTree),
    tab_states: openTabStates.length > 0 ? Object.fromEntries(openTabStates) : undefined,
    carets: Object.fromEntries(paths.map((path) => [path, caretOffsets[path] ?? 0])),
    expanded: expandedDirectories,
    navigator_width: columns.navigatorWidth,
    panel_width: columns.panelWidth,
    hide_navigator: !columns.isNavigatorOpen,
    hide_panel: !columns.isPanelOpen,
  };
}
