// The registry of views by tab kind. App.tsx fills it before the session starts.

import type { ComponentType } from "react";
import { getDisplayName } from "../lib/paths";
import type { Tab } from "./tabs";

export interface TabViewProps {
  resource: string;
}

export interface TabKind {
  /** The value of Tab.kind. */
  name: string;
  /** Names the view in an error message, as in "The note". */
  label: string;
  /**
   * Whether this kind displays the file at `path`. The resources of a kind that has this method are paths: its tabs
   * follow moves and have the file menu. The first registered match wins.
   */
  matchesPath?(path: string): boolean;
  /** The default is the display name of `resource`. */
  getTitle?(resource: string): string;
  /** The default is the file's icon, or none. */
  Icon?: ComponentType<TabViewProps>;
  /** Stays mounted while its pane switches between tabs of this kind. */
  View: ComponentType<TabViewProps>;
}

const tabKinds = new Map<string, TabKind>();

export function registerTabKind(kind: TabKind) {
  tabKinds.set(kind.name, kind);
}

export function getTabKind({ kind }: Tab): TabKind {
  const tabKind = tabKinds.get(kind);
  if (!tabKind) throw new Error(`tab kind "${kind}" is not registered`);
  return tabKind;
}

export const getTabTitle = (tab: Tab) => getTabKind(tab).getTitle?.(tab.resource) ?? getDisplayName(tab.resource);

/** The tab that displays the file at `path`, or undefined if no kind does. */
export function createFileTab(path: string): Tab | undefined {
  const tabKind = [...tabKinds.values()].find((kind) => kind.matchesPath?.(path));
  return tabKind && { kind: tabKind.name, resource: path };
}

/** The path of the file that `tab` displays, or null if it displays none. */
export const getTabPath = (tab: Tab | null) => (tab && getTabKind(tab).matchesPath ? tab.resource : null);

/** Identifies `tab` in the stored layout: its path if that opens it, or else "/KIND/RESOURCE", which is no path. */
export const formatTabId = ({ kind, resource }: Tab) =>
  createFileTab(resource)?.kind === kind ? resource : `/${kind}/${resource}`;

/** The inverse of formatTabId. Returns undefined if no registered kind displays the tab. */
export function parseTabId(id: string): Tab | undefined {
  const [, kind, resource = ""] = /^\/([^/]+)\/(.*)$/s.exec(id) ?? [];
  if (kind === undefined) return createFileTab(id);
  return tabKinds.has(kind) ? { kind, resource } : undefined;
}
