import { ChevronDown, Columns2, Pin, PinOff, Rows2, X } from "lucide-react";
import { type ComponentType, type KeyboardEvent, useEffect, useRef, useState } from "react";
import { api } from "../bridge";
import { IconButton } from "../components/Button";
import { ContextMenu, Menu, type MenuItem } from "../components/Menu";
import { getDirectory } from "../lib/paths";
import { FileIcon } from "./icons";
import { splitPane } from "./paneActions";
import { getStripDropProps, getTabDragProps } from "./tabDrag";
import { formatTabId, getTabKind, getTabPath, getTabTitle } from "./tabKinds";
import { activateTab, cycleTabs, isSameTab, type OpenTab, type Tab, togglePin } from "./tabs";
import { useVaultQuery } from "./useVaultQuery";
import { closeTabs, focusActiveTab, focusPane, type Pane, updateTabs } from "./workspace";

/** What features contribute to the tabs that display files. */
export interface TabBarSlots {
  /** Rendered after the tab's title. */
  Badge: ComponentType<{ path: string }>;
  getFileMenuItems(path: string): MenuItem[];
}

/** A pane's tabs. They keep a readable width and scroll, and a menu lists them all once they do not fit. */
export function TabStrip({ pane, Badge, getFileMenuItems }: TabBarSlots & { pane: Pane }) {
  const paths = pane.tabs.flatMap((tab) => getTabPath(tab) ?? []);
  const { value: notes } = useVaultQuery(paths.join("\n"), () => api.DescribeNotes(paths));
  const [menu, setMenu] = useState<{ x: number; y: number; tab: OpenTab } | null>(null);
  const [isOverflowing, setOverflowing] = useState(false);
  const listRef = useRef<HTMLDivElement>(null);
  const activeTabId = pane.activeTab && formatTabId(pane.activeTab);

  useEffect(() => {
    const list = listRef.current;
    if (!list) return;
    const activeElement = list.querySelector<HTMLElement>("[aria-selected=true]");
    if (list.contains(document.activeElement)) activeElement?.focus();
    // It also fires once at the start.
    const observer = new ResizeObserver(() => {
      setOverflowing(list.scrollWidth > list.clientWidth);
      activeElement?.parentElement?.scrollIntoView({ inline: "nearest", block: "nearest" });
    });
    observer.observe(list);
    return () => observer.disconnect();
  }, [activeTabId, pane.tabs]);

  function onKeyDown(event: KeyboardEvent) {
    const offset = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (offset && !event.altKey) updateTabs(pane.id, (list) => cycleTabs(list, offset));
  }

  function selectTab(tab: Tab) {
    updateTabs(pane.id, (list) => activateTab(list, tab));
    focusPane(pane.id);
    focusActiveTab();
  }

  const closeTab = (tab: Tab) => closeTabs(pane.id, (other) => isSameTab(other, tab));
  const togglePinOf = (tab: Tab) => updateTabs(pane.id, (list) => togglePin(list, tab));

  function getMenuItems(tab: OpenTab): MenuItem[] {
    const path = getTabPath(tab);
    const location = { paneId: pane.id, tab };
    const closeOthers = () => closeTabs(pane.id, (other) => !isSameTab(other, tab) && !other.isPinned);
    const items: MenuItem[] = [
      { label: "Close", icon: X, shortcut: "Mod+W", run: () => closeTab(tab) },
      { label: "Close the others", icon: X, run: closeOthers },
      { label: tab.isPinned ? "Unpin" : "Pin", icon: tab.isPinned ? PinOff : Pin, run: () => togglePinOf(tab) },
      { label: "Split right", icon: Columns2, shortcut: "Mod+Alt+S", run: () => splitPane(location, "right") },
      { label: "Split down", icon: Rows2, shortcut: "Mod+Alt+Shift+S", run: () => splitPane(location, "down") },
    ];
    return path ? [...items, "separator", ...getFileMenuItems(path)] : items;
  }

  function renderTab(tab: OpenTab) {
    const { kind, resource } = tab;
    const path = getTabPath(tab);
    const isActive = isSameTab(tab, pane.activeTab);
    const title = getTabTitle(tab);
    const { Icon } = getTabKind(tab);
    return (
      <div key={`${kind}:${resource}`} className="tab" data-pinned={tab.isPinned || undefined}>
        <div
          role="tab"
          title={path ?? title}
          aria-selected={isActive}
          tabIndex={isActive ? 0 : -1}
          onKeyDown={onKeyDown}
          onClick={() => selectTab(tab)}
          onAuxClick={(event) => event.button === 1 && !tab.isPinned && closeTab(tab)}
          onContextMenu={(event) => {
            event.preventDefault();
            setMenu({ x: event.clientX, y: event.clientY, tab });
          }}
          {...getTabDragProps({ paneId: pane.id, tab })}
          {...getStripDropProps(pane.id, tab)}
        >
          {Icon && <Icon resource={resource} />}
          {!Icon && path && <FileIcon path={path} type={notes?.find((note) => note.path === path)?.type} />}
          <bdi className="truncate">{title}</bdi>
          {path && <Badge path={path} />}
        </div>
        {tab.isPinned ? (
          <IconButton icon={Pin} label={`Unpin ${title}`} tabIndex={-1} onClick={() => togglePinOf(tab)} />
        ) : (
          <IconButton icon={X} label={`Close ${title}`} tabIndex={-1} onClick={() => closeTab(tab)} />
        )}
      </div>
    );
  }

  const tabMenuItems = pane.tabs.map((tab) => ({
    label: getTabTitle(tab),
    detail: getDirectory(getTabPath(tab) ?? "") || undefined,
    checked: isSameTab(tab, pane.activeTab),
    run: () => selectTab(tab),
  }));

  return (
    <>
      <div
        ref={listRef}
        className="tabs"
        role="tablist"
        aria-label="Open notes"
        onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
        {...getStripDropProps(pane.id, null)}
      >
        {pane.tabs.map(renderTab)}
      </div>
      {isOverflowing && (
        <Menu align="end" trigger={<IconButton icon={ChevronDown} label="All tabs" />} items={tabMenuItems} />
      )}
      {menu && (
        <ContextMenu position={menu} label="Tab actions" items={getMenuItems(menu.tab)} onClose={() => setMenu(null)} />
      )}
    </>
  );
}
