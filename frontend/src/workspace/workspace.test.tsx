import * as fc from "fast-check";
import { act } from "react";
import { createRoot } from "react-dom/client";
import { beforeEach, expect, test, vi } from "vitest";
import { isImage, isNote } from "../lib/paths";
import { runCommand, useCommand } from "./commands";
import { closeFocusedPane, focusNextPane, moveTab, moveTabToSplit, splitPane } from "./paneActions";
import { PaneIdContext } from "./paneContext";
import { listPaneIds } from "./splitTree";
import { captureLayout, restoreLayout } from "./storedLayout";
import { registerTabKind } from "./tabKinds";
import { emptyTabList } from "./tabs";
import {
  applyMovesToTabs,
  closeTabsWithin,
  createPane,
  focusPane,
  getFocusedPane,
  getTabState,
  navigateHistory,
  openFile,
  openTab,
  reopenClosedTab,
  setTabState,
  useWorkspace,
} from "./workspace";

vi.stubGlobal("IS_REACT_ACT_ENVIRONMENT", true);

const View = () => null;
registerTabKind({ name: "note", label: "The note", matchesPath: isNote, View });
registerTabKind({ name: "image", label: "The image", matchesPath: isImage, View });
registerTabKind({ name: "graph", label: "The graph", View });

beforeEach(() => {
  const panes = [0, 1].map((id) => createPane(id, emptyTabList));
  const splitTree = { direction: "right", ratio: 0.5, children: [0, 1] };
  useWorkspace.setState({ ...useWorkspace.getInitialState(), panes, splitTree });
});

const listTabs = () =>
  useWorkspace.getState().panes.map(({ tabs }) => tabs.map((tab) => `${tab.kind}:${tab.resource}`));

test("a version 1 layout is restored with the kind of each tab, and captured unchanged", () => {
  const layout = {
    tabs: ["a.md", "b/c.png"],
    active: "b/c.png",
    carets: { "a.md": 7, "b/c.png": 0 },
    expanded: ["b"],
    navigator_width: 200,
    panel_width: 500,
    hide_navigator: false,
    hide_panel: true,
  };
  restoreLayout(layout);
  expect(listTabs()).toEqual([["note:a.md", "image:b/c.png"]]);
  expect(captureLayout(["b"])).toEqual(layout);
});

test("a note opens in the focused pane", () => {
  openFile("a.md");
  focusPane(1);
  openFile("b.md", { line: 3 });
  expect(listTabs()).toEqual([["note:a.md"], ["note:b.md"]]);
  expect(useWorkspace.getState().destination).toEqual({ paneId: 1, path: "b.md", line: 3 });
});

test("a directory move updates every pane, but not a directory that only shares its prefix", () => {
  openFile("ab/n.md");
  openFile("a/n.md", { newTab: true });
  focusPane(1);
  openFile("a/n.md");
  applyMovesToTabs([{ from: "a", to: "z" }]);
  expect(listTabs()).toEqual([["note:ab/n.md", "note:z/n.md"], ["note:z/n.md"]]);
});

test("a tab that displays no file is not moved or closed with a directory, and is restored with its state", () => {
  openTab({ kind: "graph", resource: "a" });
  applyMovesToTabs([{ from: "a", to: "z" }]);
  closeTabsWithin("a");
  expect(listTabs()).toEqual([["graph:a"]]);
  setTabState({ kind: "graph", resource: "a" }, "zoomed");
  const layout = captureLayout([]);
  useWorkspace.setState(useWorkspace.getInitialState());
  restoreLayout({ ...layout, tabs: [...(layout.tabs ?? []), "/unregistered/a"] });
  expect(listTabs()).toEqual([["graph:a"]]);
  expect(getTabState({ kind: "graph", resource: "a" })).toBe("zoomed");
});

test("closed tabs reopen in reverse order", () => {
  for (const path of ["a.md", "b.png"]) {
    openFile(path);
    closeTabsWithin(path);
  }
  for (let reopenCount = 0; reopenCount < 3; reopenCount++) reopenClosedTab();
  expect(listTabs()).toEqual([["image:b.png", "note:a.md"]]);
});

test("Back returns to the tab that was left, and replaces the current one only if that is gone", () => {
  openFile("a.md");
  openFile("b.md");
  openFile("c.md", { newTab: true });
  navigateHistory("back");
  expect([listTabs()[0], getFocusedPane().activeTab.resource]).toEqual([["note:b.md", "note:c.md"], "b.md"]);
  navigateHistory("back");
  expect(listTabs()[0]).toEqual(["note:a.md", "note:c.md"]);
  navigateHistory("forward");
  navigateHistory("forward");
  expect([listTabs()[0], getFocusedPane().activeTab.resource]).toEqual([["note:b.md", "note:c.md"], "c.md"]);
});

test("after any splits and moves the tree holds each pane once, none is empty, and the layout is restored", () => {
  const getActive = () => ({ paneId: getFocusedPane().id, tab: getFocusedPane().activeTab });
  const getFirstId = () => useWorkspace.getState().panes[0].id;
  const operation = fc.constantFrom(
    () => openFile("b.md", { newTab: true }),
    () => openFile("c.md"),
    () => splitPane(getActive(), "right"),
    () => moveTabToSplit(getActive(), getFirstId(), "down"),
    () => moveTab(getActive(), getFirstId()),
    () => useWorkspace.getState().panes.length > 1 && closeFocusedPane(),
    focusNextPane,
  );
  const property = fc.property(fc.array(operation, { maxLength: 30, size: "max" }), (operations) => {
    restoreLayout({ tabs: ["a.md"], pinned: ["a.md"] });
    for (const applyOperation of operations) applyOperation();
    const { panes, splitTree, focusedPaneId } = useWorkspace.getState();
    expect(listPaneIds(splitTree).sort()).toEqual(panes.map(({ id }) => id).sort());
    expect(listPaneIds(splitTree)).toContain(focusedPaneId);
    expect(panes.filter(({ tabs }) => tabs.length === 0)).toEqual([]);
    const layout = captureLayout([]);
    restoreLayout(layout);
    expect(captureLayout([])).toEqual(layout);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a command that two panes register runs only in the focused one", async () => {
  const onRun = vi.fn();
  function PaneCommand({ paneId }: { paneId: number }) {
    useCommand({ id: "bold", title: "Bold", run: () => onRun(paneId) });
    return null;
  }
  const root = createRoot(document.createElement("div"));
  const panes = [0, 1].map((paneId) => (
    <PaneIdContext key={paneId} value={paneId}>
      <PaneCommand paneId={paneId} />
    </PaneIdContext>
  ));
  await act(() => root.render(panes));
  focusPane(1);
  await runCommand("bold");
  focusPane(0);
  await runCommand("bold");
  await act(() => root.unmount());
  await runCommand("bold");
  expect(onRun.mock.calls).toEqual([[1], [0]]);
});
