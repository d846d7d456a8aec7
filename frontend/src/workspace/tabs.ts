// A pane's tabs as an immutable value. Each function returns the next value, in which no two tabs are equal and
// the pinned ones come first.

/** What a tab displays. */
export interface Tab {
  /** The name of a registered TabKind. */
  kind: string;
  /** Identifies the content within its kind. For a kind that displays files, it is the path. */
  resource: string;
}

/** A pinned tab is never replaced by another. */
export type OpenTab = Tab & { isPinned?: boolean };

export interface TabList {
  tabs: OpenTab[];
  /** Null only if `tabs` is empty. */
  activeTab: Tab | null;
}

export const emptyTabList: TabList = { tabs: [], activeTab: null };

export const isSameTab = (a: Tab, b: Tab | null) => a.kind === b?.kind && a.resource === b.resource;

const findTabIndex = (tabs: Tab[], tab: Tab | null) => tabs.findIndex((other) => isSameTab(other, tab));

export const copyTab = ({ kind, resource }: Tab): Tab => ({ kind, resource });

export const findActiveTab = ({ tabs, activeTab }: TabList): OpenTab | undefined => tabs[findTabIndex(tabs, activeTab)];

/** Drops duplicates from `tabs`. If `activeTab` is not among them, the first tab is active. */
export function createTabList(tabs: OpenTab[], activeTab?: Tab | null): TabList {
  const uniqueTabs = tabs
    .filter((tab, index) => findTabIndex(tabs, tab) === index)
    .sort((a, b) => Number(b.isPinned ?? false) - Number(a.isPinned ?? false));
  const active = uniqueTabs[findTabIndex(uniqueTabs, activeTab ?? null)] ?? uniqueTabs[0];
  return { tabs: uniqueTabs, activeTab: active ? copyTab(active) : null };
}

/** Activates `tab`. If it is not open, it replaces the active tab or, with `inNewTab` or a pin, follows it. */
export function activateTab({ tabs, activeTab }: TabList, tab: Tab, inNewTab = false): TabList {
  if (findTabIndex(tabs, tab) >= 0) return { tabs, activeTab: copyTab(tab) };
  const activeIndex = findTabIndex(tabs, activeTab);
  const current = tabs[activeIndex];
  const isReplaced = current && !current.isPinned && !inNewTab;
  const newTab = copyTab(tab);
  return createTabList(isReplaced ? tabs.with(activeIndex, newTab) : tabs.toSpliced(activeIndex + 1, 0, newTab), tab);
}

/** Removes the tabs that match. If the active tab does, the next remaining tab becomes active, or else the last. */
export function removeTabs({ tabs, activeTab }: TabList, predicate: (tab: OpenTab) => boolean): TabList {
  const remainingTabs = tabs.filter((tab) => !predicate(tab));
  const nextTab = tabs.slice(findTabIndex(tabs, activeTab)).find((tab) => !predicate(tab));
  return createTabList(remainingTabs, nextTab ?? remainingTabs.at(-1));
}

/** Activates the tab that is `offset` positions after the active one, wrapping at either end. */
export function cycleTabs({ tabs, activeTab }: TabList, offset: number): TabList {
  return createTabList(tabs, tabs.at((findTabIndex(tabs, activeTab) + offset) % tabs.length));
}

/** Puts `tab`, which may be open already, at the index of `target` or else last, and activates it. */
export function insertTab({ tabs }: TabList, tab: OpenTab, target: Tab | null = null): TabList {
  const targetIndex = findTabIndex(tabs, target);
  const otherTabs = tabs.filter((other) => !isSameTab(other, tab));
  const insertedTab = tabs[findTabIndex(tabs, tab)] ?? tab;
  return createTabList(otherTabs.toSpliced(targetIndex < 0 ? tabs.length : targetIndex, 0, insertedTab), tab);
}

export function togglePin({ tabs, activeTab }: TabList, tab: Tab): TabList {
  const toggled = tabs.map((other) => (isSameTab(other, tab) ? { ...other, isPinned: !other.isPinned } : other));
  return createTabList(toggled, activeTab);
}

/** Replaces every tab with the result of `transform`. Of tabs that become equal, the first stays. */
export function mapTabs({ tabs, activeTab }: TabList, transform: (tab: Tab) => Tab): TabList {
  const mappedTabs = tabs.map((tab) => ({ ...tab, ...transform(copyTab(tab)) }));
  return createTabList(mappedTabs, activeTab && transform(activeTab));
}
