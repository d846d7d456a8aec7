// The open vault, its panes and their tabs.

import { create } from "zustand";
import { api } from "../bridge";
import { showError } from "../components/toast";
import type { ViewPosition } from "../documents/document";
import { documentStore } from "../documents/documentStore";
import { isNote, isWithin, movePath, type PathMove } from "../lib/paths";
import { useLayout } from "./layout";
import {
  emptyHistory,
  type HistoryDirection,
  type HistoryEntry,
  type NavigationHistory,
  pushEntry,
  traverseHistory,
  updateEntries,
} from "./navigationHistory";
import { listPaneIds, removePaneNode, type SplitTree } from "./splitTree";
import { createFileTab, formatTabId, getTabKind, getTabPath } from "./tabKinds";
import {
  activateTab,
  copyTab,
  emptyTabList,
  isSameTab,
  mapTabs,
  type OpenTab,
  removeTabs,
  type Tab,
  type TabList,
} from "./tabs";

export interface Pane extends TabList {
  id: number;
  history: NavigationHistory;
}

export const createPane = (id: number, tabList: TabList): Pane => ({ id, ...tabList, history: emptyHistory });

/** Where to put the caret once a note is displayed. */
export interface NoteLocation {
  /** A heading's text, or "^id" for a block. */
  heading?: string;
  /** 1-based. */
  line?: number;
  /** Where the note's view was, for Back and Forward. */
  position?: ViewPosition;
  /** Whether to go to the note's first tracked change. */
  change?: boolean;
  /** Whether to focus the editor. */
  focus?: boolean;
  /** Returns the text that was typed while the note was loading. */
  takeBufferedText?(): string;
}

type OpenOptions = NoteLocation & { newTab?: boolean };

interface WorkspaceState {
  vault: { root: string; name: string } | null;
  panes: [Pane, ...Pane[]];
  splitTree: SplitTree;
  /** The pane that receives commands and newly opened tabs. */
  focusedPaneId: number;
  /** The most recently closed is last. */
  closedTabs: Tab[];
  /** Replaced by each call of openTab. The view in pane `paneId` acts on it, then calls clearDestination. */
  destination: (NoteLocation & { paneId: number; path: string }) | null;
  /** Offsets in the editor's text, by path. They are restored after a restart. */
  caretOffsets: Record<string, number>;
  /** One string for each tab, by formatTabId. Those of open tabs are restored after a restart. */
  tabStates: Record<string, string>;
  /** True while the page is about to reload for another vault, which its calls may already reach. */
  isLeaving: boolean;
}

export const useWorkspace = create<WorkspaceState>(() => ({
  vault: null,
  panes: [createPane(0, emptyTabList)],
  splitTree: 0,
  focusedPaneId: 0,
  closedTabs: [],
  destination: null,
  caretOffsets: {},
  tabStates: {},
  isLeaving: false,
}));

export const isLeaving = () => useWorkspace.getState().isLeaving;

export function getFocusedPane({ panes, focusedPaneId } = useWorkspace.getState()): Pane {
  return panes.find(({ id }) => id === focusedPaneId) ?? panes[0];
}

export function focusPane(paneId: number) {
  if (useWorkspace.getState().focusedPaneId !== paneId) useWorkspace.setState({ focusedPaneId: paneId });
}

/** The path of the file in the focused pane's active tab, or null. */
export const getActivePath = (state = useWorkspace.getState()) => getTabPath(getFocusedPane(state).activeTab);

/** Like getActivePath, but null unless the file is a note. */
export function getActiveNote(state = useWorkspace.getState()): string | null {
  const path = getActivePath(state);
  return path && isNote(path) ? path : null;
}

export const useActivePath = () => useWorkspace(getActivePath);

export const useActiveNote = () => useWorkspace(getActiveNote);

/** Whether any pane's active tab displays the file at `path`. */
export const isPathVisible = (path: string) =>
  useWorkspace.getState().panes.some(({ activeTab }) => getTabPath(activeTab) === path);

function updatePane({ panes }: WorkspaceState, paneId: number, update: (pane: Pane) => Partial<Pane>) {
  return panes.map((pane) => (pane.id === paneId ? { ...pane, ...update(pane) } : pane)) as typeof panes;
}

export function updateTabs(paneId: number, update: (list: TabList) => TabList) {
  useWorkspace.setState((state) => ({ panes: updatePane(state, paneId, update) }));
}

/** The mounted view of the document in the active tab of `pane`. */
export function findPaneView({ id, activeTab }: Pane) {
  const views = activeTab ? documentStore.find(activeTab.resource)?.views : [];
  return views?.find((view) => view.paneId === id && view.isMounted);
}

const captureEntry = (pane: Pane): HistoryEntry | null =>
  pane.activeTab && { tab: pane.activeTab, position: findPaneView(pane)?.capturePosition() };

function showTab(tab: Tab, { newTab, ...location }: OpenOptions, history: NavigationHistory) {
  useWorkspace.setState((state) => ({
    panes: updatePane(state, state.focusedPaneId, (pane) => ({ ...activateTab(pane, tab, newTab), history })),
    destination: { ...location, paneId: state.focusedPaneId, path: tab.resource },
  }));
  useLayout.setState({ isOverlayOpen: false });
}

/** Activates `tab` in the focused pane. If that leaves the current place, Back returns there. */
export function openTab(tab: Tab, options: OpenOptions = {}) {
  const pane = getFocusedPane();
  const isJump = !isSameTab(tab, pane.activeTab) || Boolean(options.heading ?? options.line);
  const origin = isJump && captureEntry(pane);
  showTab(tab, options, origin ? pushEntry(pane.history, origin) : pane.history);
}

/** Returns to the nearest entry of the focused pane's history, in its own tab if that is still open. */
export function navigateHistory(direction: HistoryDirection) {
  const pane = getFocusedPane();
  const target = pane.history[direction].at(-1);
  const origin = captureEntry(pane);
  if (target && origin)
    showTab(target.tab, { position: target.position, focus: true }, traverseHistory(pane.history, direction, origin));
}

/** Opens the file at `path` in a tab or, if no tab kind displays it, in the system's default application. */
export function openFile(path: string, options: OpenOptions = {}) {
  const tab = createFileTab(path);
  if (tab) openTab(tab, options);
  else api.OpenAttachment(path).catch(showError);
}

/** Focuses the view in the focused pane. */
export function focusActiveTab() {
  const { activeTab } = getFocusedPane();
  if (activeTab) openTab(activeTab, { focus: true });
}

/** Closes the tabs that match, and drops them from the pane's history. A pane that this empties closes too. */
export function closeTabs(paneId: number, predicate: (tab: OpenTab) => boolean) {
  useWorkspace.setState((state) => {
    const closedTabs = (state.panes.find(({ id }) => id === paneId)?.tabs ?? []).filter(predicate).map(copyTab);
    const isClosed = (tab: Tab) => closedTabs.some((closed) => isSameTab(closed, tab));
    return {
      panes: updatePane(state, paneId, (pane) => ({
        ...removeTabs(pane, isClosed),
        history: updateEntries(pane.history, (entries) => entries.filter(({ tab }) => !isClosed(tab))),
      })),
      closedTabs: [...state.closedTabs, ...closedTabs],
    };
  });
  closeEmptyPanes();
}

/** Closes each pane that has no tab, except the last. A neighbour takes its focus. */
export function closeEmptyPanes() {
  for (const { id, activeTab } of useWorkspace.getState().panes) {
    const { panes, splitTree, focusedPaneId } = useWorkspace.getState();
    const [first, ...others] = panes.filter((pane) => pane.id !== id);
    if (activeTab || !first) continue;
    const ids = listPaneIds(splitTree);
    const neighborId = ids[ids.indexOf(id) - 1] ?? ids[1] ?? first.id;
    useWorkspace.setState({
      panes: [first, ...others],
      splitTree: removePaneNode(splitTree, id),
      focusedPaneId: focusedPaneId === id ? neighborId : focusedPaneId,
    });
  }
}

/** Closes, in every pane, the tabs of the file or directory `path`. */
export function closeTabsWithin(path: string) {
  const isAffected = (tab: Tab) => getTabPath(tab) !== null && isWithin(tab.resource, path);
  for (const { id } of useWorkspace.getState().panes) closeTabs(id, isAffected);
}

export function reopenClosedTab() {
  const { closedTabs } = useWorkspace.getState();
  const tab = closedTabs.at(-1);
  if (!tab) return;
  useWorkspace.setState({ closedTabs: closedTabs.slice(0, -1) });
  openTab(tab, { newTab: true, focus: true });
}

/** Updates every pane's tabs for files that have moved. A new extension can change a tab's kind. */
export function applyMovesToTabs(moves: PathMove[]) {
  const moveTab = (tab: Tab) => {
    if (getTabPath(tab) === null) return tab;
    const resource = movePath(tab.resource, moves);
    const keepsKind = getTabKind(tab).matchesPath?.(resource);
    const movedTab = (keepsKind ? undefined : createFileTab(resource)) ?? { kind: tab.kind, resource };
    const state = getTabState(tab);
    if (state !== undefined) setTabState(movedTab, state);
    return movedTab;
  };
  const moveEntries = (entries: HistoryEntry[]) => entries.map((entry) => ({ ...entry, tab: moveTab(entry.tab) }));
  for (const pane of useWorkspace.getState().panes) {
    const moved = { ...mapTabs(pane, moveTab), history: updateEntries(pane.history, moveEntries) };
    updateTabs(pane.id, () => moved);
  }
}

export function clearDestination() {
  useWorkspace.setState({ destination: null });
}

export function setCaretOffset(path: string, offset: number) {
  useWorkspace.setState(({ caretOffsets }) => ({ caretOffsets: { ...caretOffsets, [path]: offset } }));
}

export const getTabState = (tab: Tab, state = useWorkspace.getState()) => state.tabStates[formatTabId(tab)];

export const useTabState = (tab: Tab) => useWorkspace((state) => getTabState(tab, state));

export function setTabState(tab: Tab, value: string) {
  useWorkspace.setState(({ tabStates }) => ({ tabStates: { ...tabStates, [formatTabId(tab)]: value } }));
}

const leaveHandlers: (() => Promise<unknown>)[] = [];

/** Registers `save` to run before the program quits or opens another vault. */
export function addLeaveHandler(save: () => Promise<unknown>) {
  leaveHandlers.push(save);
}

/** A handler that fails is reported, and does not stop the others. */
export async function runLeaveHandlers() {
  await Promise.all(leaveHandlers.map((save) => save().catch(showError)));
}
