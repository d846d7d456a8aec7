import { ErrorBoundary } from "../components/ErrorBoundary";
import { formatShortcut } from "../lib/keys";
import { runCommand } from "./commands";
import { Divider, formatPercent } from "./Divider";
import { PaneIdContext } from "./paneContext";
import { layOutTree } from "./splitTree";
import { TabBar } from "./TabBar";
import type { TabBarSlots } from "./TabStrip";
import { useTabCommands } from "./tabCommands";
import { PaneDropTarget } from "./tabDrag";
import { getTabKind, getTabTitle } from "./tabKinds";
import type { Tab } from "./tabs";
import { focusPane, type Pane, useWorkspace } from "./workspace";
import "./workspace.css";

/**
 * Every pane, each with its tab bar and the view of its active tab. They are siblings whatever the splits, so that
 * none is mounted again when another opens or closes.
 */
export function Panes(slots: TabBarSlots) {
  const panes = useWorkspace((state) => state.panes);
  const splitTree = useWorkspace((state) => state.splitTree);
  const focusedPaneId = useWorkspace((state) => state.focusedPaneId);
  useTabCommands();
  const nodes = layOutTree(splitTree);

  function renderPane(pane: Pane) {
    const { left = 0, top = 0, width = 1, height = 1 } = nodes.find(({ node }) => node === pane.id)?.bounds ?? {};
    const [x, y, w, h] = [left, top, width, height].map(formatPercent);
    const isAtRight = left + width > 0.9999;
    return (
      <PaneIdContext key={pane.id} value={pane.id}>
        <div
          className="pane"
          style={{ left: x, top: y, width: w, height: h }}
          data-focused={pane.id === focusedPaneId}
          onFocusCapture={() => focusPane(pane.id)}
          onPointerDownCapture={() => focusPane(pane.id)}
        >
          <TabBar pane={pane} isTopLeft={top === 0 && left === 0} isTopRight={top === 0 && isAtRight} {...slots} />
          {pane.activeTab ? <TabContent tab={pane.activeTab} /> : <EmptyPane />}
          <PaneDropTarget paneId={pane.id} />
        </div>
      </PaneIdContext>
    );
  }

  return (
    <>
      {panes.map(renderPane)}
      {nodes.map(
        ({ node, bounds }, index) => typeof node !== "number" && <Divider key={index} split={node} bounds={bounds} />,
      )}
    </>
  );
}

function TabContent({ tab }: { tab: Tab }) {
  const { label, View } = getTabKind(tab);
  return (
    <div className="active-tab" role="tabpanel" aria-label={getTabTitle(tab)}>
      <ErrorBoundary key={tab.kind} name={label}>
        <View resource={tab.resource} />
      </ErrorBoundary>
    </div>
  );
}

const suggestedCommands = [
  { id: "open-note", title: "Open a note", shortcut: "Mod+P" },
  { id: "new-note", title: "New note", shortcut: "Mod+N" },
  { id: "search", title: "Search the vault", shortcut: "Mod+Shift+F" },
  { id: "palette", title: "All commands", shortcut: "Mod+K" },
];

function EmptyPane() {
  return (
    <div className="empty-pane">
      <h2>No note is open</h2>
      {suggestedCommands.map(({ id, title, shortcut }) => (
        <button key={id} type="button" className="row" onClick={() => runCommand(id)}>
          <span className="row-name">{title}</span>
          <kbd>{formatShortcut(shortcut)}</kbd>
        </button>
      ))}
    </div>
  );
}
