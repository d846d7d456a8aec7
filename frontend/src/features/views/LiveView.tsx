// One view, with its toolbar and its layout, kept up to date with the vault.

import { Info, TriangleAlert } from "lucide-react";
import { type MouseEvent, type ReactNode, type RefObject, useEffect, useMemo, useRef, useState } from "react";
import { useStore } from "zustand";
import { api, type ViewSource, type ViewState } from "../../bridge";
import { Button } from "../../components/Button";
import { EmptyState } from "../../components/EmptyState";
import type { MenuItem } from "../../components/Menu";
import { formatError } from "../../components/toast";
import { isModPressed } from "../../lib/keys";
import { showSearchResults } from "../../workspace/layout";
import { getSourcePath, openLink } from "../../workspace/links";
import { onVaultChange } from "../../workspace/vaultChanges";
import { Board } from "./Board";
import { Calendar } from "./Calendar";
import { Cards, List } from "./CardList";
import { Table } from "./Table";
import { Toolbar } from "./Toolbar";
import { ViewActions, type ViewHost } from "./viewActions";
import { ViewContext } from "./viewContext";
import { getRow, ViewStore } from "./viewStore";
import "./views.css";

const maxBoardColumnCount = 100;
/** How often a view is checked for what no vault change reports: the time, and types.json. */
const clockIntervalMs = 15_000;

/** The row that had the cursor when each view was last displayed, so that Back returns to it. */
const lastCursorPaths = new Map<string, string>();

interface LiveViewProps {
  source: ViewSource;
  host: ViewHost;
  /** Added to the menu of views. They are also offered if the view cannot be read. */
  hostItems: Exclude<MenuItem, "separator">[];
  /** Whether the view is inside a note, where its height follows its rows. */
  isEmbedded?: boolean;
}

/** The element takes the focus while a view loads, and passes it to the layout. */
export function LiveView({ ref, host, ...props }: LiveViewProps & { ref?: RefObject<HTMLElement | null> }) {
  const ownRef = useRef<HTMLElement>(null);
  const sectionRef = ref ?? ownRef;
  useEffect(() => {
    const section = sectionRef.current;
    const observer = new MutationObserver(() => forwardFocus(section));
    if (section) observer.observe(section, { childList: true });
    return () => observer.disconnect();
  }, [sectionRef]);
  const focusLayout = () => sectionRef.current?.focus({ preventScroll: true });
  function selectView(name: string) {
    host.selectView(name);
    // The focus returns from a menu or a dialog first.
    setTimeout(focusLayout);
  }
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the layouts handle the keys
    <section
      ref={sectionRef}
      className={props.isEmbedded ? "view embedded" : "view"}
      aria-label="View"
      tabIndex={-1}
      onFocus={({ currentTarget }) => forwardFocus(currentTarget)}
      onClick={followClickedLink}
      onAuxClick={followClickedLink}
    >
      <ViewContent
        key={`${host.name}\n${props.source.view}`}
        host={{ ...host, selectView }}
        focusLayout={focusLayout}
        {...props}
      />
    </section>
  );
}

function forwardFocus(section: HTMLElement | null) {
  if (document.activeElement === section)
    section?.querySelector<HTMLElement>(".view-layout")?.focus({ preventScroll: true });
}

function ViewContent({ source, host, hostItems, isEmbedded, focusLayout }: LiveViewProps & { focusLayout(): void }) {
  const [store] = useState(() => new ViewStore(source, api));
  const [actions] = useState(() => new ViewActions(store, host, focusLayout));
  actions.host = host;
  const state = useStore(store.data, (data) => data.state);
  const errorMessage = useStore(store.data, (data) => data.errorMessage);
  const view = useMemo(() => state && { store, actions, state }, [store, actions, state]);

  const { path, text, view: viewName, this: thisPath } = source;
  useEffect(
    () => void store.setSource({ path, text, view: viewName, this: thisPath }),
    [store, path, text, viewName, thisPath],
  );
  useEffect(() => onVaultChange((change) => store.applyVaultChange(change)), [store]);
  useEffect(() => {
    const timer = setInterval(() => store.refresh(), clockIntervalMs);
    return () => clearInterval(timer);
  }, [store]);
  const cursorKey = `${host.name}\n${viewName}`;
  useEffect(() => {
    if (isEmbedded) return;
    const cursorPath = lastCursorPaths.get(cursorKey);
    if (cursorPath) store.revealRow(cursorPath);
    return () => {
      const { pages, cursor } = store.data.getState();
      lastCursorPaths.set(cursorKey, (cursor > 0 && getRow(pages, cursor)?.path) || "");
    };
  }, [store, cursorKey, isEmbedded]);

  const failure = errorMessage ?? state?.error;
  return (
    <>
      <ViewContext value={view ?? null}>
        {view && <Toolbar hostItems={hostItems} />}
        {view && !failure && <Layout state={view.state} />}
      </ViewContext>
      {failure && (
        <EmptyState
          icon={TriangleAlert}
          title="This view cannot be shown"
          actions={hostItems.map(({ label, run }) => (
            <Button key={label} onClick={run}>
              {label}
            </Button>
          ))}
        >
          {formatError(failure)}
        </EmptyState>
      )}
    </>
  );
}

/** Inside a note, the note's own listener takes these clicks first. */
function followClickedLink(event: MouseEvent) {
  const link = (event.target as Element).closest<HTMLElement>("[data-target], [data-tag]");
  // React also bubbles the events of popovers, whose links are text that is being edited.
  if (!link || event.button > 1 || !event.currentTarget.contains(link)) return;
  const { target = "", tag } = link.dataset;
  if (tag) showSearchResults(`tag:${tag}`);
  else openLink(getSourcePath(link), target, { newTab: event.button === 1 || isModPressed(event) });
}

/** Returns the element of the view's layout, or else why the view is displayed as a table. */
function selectLayout({ layout, type, groups, settings }: ViewState): { element?: ReactNode; reason?: string } {
  switch (layout) {
    case "cards":
      return { element: <Cards /> };
    case "list":
      return { element: <List /> };
    case "kanban":
      if (!settings.group)
        return { reason: "A board needs a property for its columns. Choose one under Sort, Group by." };
      if (!groups || groups.length > maxBoardColumnCount)
        return groups ? { reason: `A board has at most ${maxBoardColumnCount} columns, so this is a table.` } : {};
      return { element: <Board key={settings.group.property} groups={groups} /> };
    case "calendar":
      if (!settings.date_property) return { reason: "A calendar needs a date. Choose one under Properties." };
      return { element: <Calendar /> };
    default:
      return type && type !== "table" ? { reason: `Sidenote has no “${type}” layout, so this is a table.` } : {};
  }
}

function Layout({ state }: { state: ViewState }) {
  const { element, reason } = selectLayout(state);
  const notices = [...(reason ? [reason] : []), ...(state.warnings ?? [])];
  const isEmpty = state.total === 0 && state.layout !== "calendar" && !state.groups?.length;
  return (
    <>
      {notices.map((notice) => (
        <p key={notice} className="view-notice" role="note">
          <Info />
          {formatError(notice)}
        </p>
      ))}
      {isEmpty ? (
        <EmptyState title="No rows">Change the filter, or add a note with New.</EmptyState>
      ) : (
        (element ?? <Table />)
      )}
    </>
  );
}
