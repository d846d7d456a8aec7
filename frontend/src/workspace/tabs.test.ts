import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  activateTab,
  cycleTabs,
  emptyTabList,
  insertTab,
  mapTabs,
  removeTabs,
  type Tab,
  type TabList,
  togglePin,
} from "./tabs";

const createTab = (resource: string, kind = "note"): Tab => ({ kind, resource });
const openAll = (resources: string[], inNewTab: boolean) =>
  resources.reduce((list, resource) => activateTab(list, createTab(resource), inNewTab), emptyTabList);
const getResources = (list: TabList) => list.tabs.map((tab) => tab.resource);

test("a pinned tab comes first, and is not replaced", () => {
  const pinned = togglePin(openAll(["a", "b"], true), createTab("b"));
  expect(getResources(activateTab(pinned, createTab("c")))).toEqual(["b", "c", "a"]);
});

test("closing the active tab activates its neighbour", () => {
  const list = openAll(["a", "b", "c", "b"], true);
  expect(removeTabs(list, (tab) => tab.resource === "b").activeTab).toEqual(createTab("c"));
  expect(removeTabs(list, (tab) => tab.resource !== "a").activeTab).toEqual(createTab("a"));
  expect(removeTabs(list, (tab) => tab.resource === "a").activeTab).toEqual(createTab("b"));
});

test("one resource can be open in two kinds", () => {
  const list = activateTab(openAll(["a"], true), createTab("a", "graph"), true);
  expect(list.tabs.map((tab) => tab.kind)).toEqual(["note", "graph"]);
});

test("no two tabs are equal, and the active tab is open", async () => {
  const anyTab = fc.record({ kind: fc.constantFrom("note", "image"), resource: fc.constantFrom("a", "b", "c") });
  const getKey = (tab: Tab | null) => tab && `${tab.kind}:${tab.resource}`;
  const operation = fc.oneof(
    fc.tuple(anyTab, fc.boolean()).map((args) => (list: TabList) => activateTab(list, ...args)),
    anyTab.map((tab) => (list: TabList) => togglePin(list, tab)),
    anyTab.map((closed) => (list: TabList) => removeTabs(list, (tab) => getKey(tab) === getKey(closed))),
    fc.constantFrom(1, -1).map((offset) => (list: TabList) => cycleTabs(list, offset)),
    fc.tuple(anyTab, anyTab).map((args) => (list: TabList) => insertTab(list, ...args)),
    fc.tuple(anyTab, anyTab).map(
      ([from, to]) =>
        (list: TabList) =>
          mapTabs(list, (tab) => (getKey(tab) === getKey(from) ? to : tab)),
    ),
  );
  const property = fc.property(fc.array(operation, { maxLength: 40, size: "max" }), (operations) => {
    const list = operations.reduce((current, applyOperation) => applyOperation(current), emptyTabList);
    const keys = list.tabs.map(getKey);
    expect(new Set(keys).size).toBe(keys.length);
    expect(keys.length ? keys : [null]).toContain(getKey(list.activeTab));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
