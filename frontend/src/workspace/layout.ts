import { flushSync } from "react-dom";
import { create } from "zustand";

interface ColumnLayout {
  navigatorWidth: number;
  panelWidth: number;
  isNavigatorOpen: boolean;
  isPanelOpen: boolean;
}

export const defaultColumns: ColumnLayout = {
  navigatorWidth: 250,
  panelWidth: 430,
  isNavigatorOpen: true,
  isPanelOpen: true,
};

interface LayoutState extends ColumnLayout {
  /** Whether the window is too narrow for three columns, which makes the navigator an overlay. */
  isNarrow: boolean;
  isOverlayOpen: boolean;
  /** What the navigator displays: "files", or the id of one of its sections. */
  section: string;
  /** The text in the search field. */
  query: string;
}

export const useLayout = create<LayoutState>(() => ({
  ...defaultColumns,
  isNarrow: false,
  isOverlayOpen: false,
  section: "files",
  query: "",
}));

export const isNavigatorVisible = (layout: LayoutState) =>
  layout.isNarrow ? layout.isOverlayOpen : layout.isNavigatorOpen;

/** Renders synchronously, so that the caller can focus an element that the update reveals. */
const setLayoutSync = (update: Partial<LayoutState>) => flushSync(() => useLayout.setState(update));

export function showNavigator(isVisible = true) {
  setLayoutSync(useLayout.getState().isNarrow ? { isOverlayOpen: isVisible } : { isNavigatorOpen: isVisible });
}

/** The panel stays mounted while it is hidden. */
export function showPanel(isVisible = true) {
  setLayoutSync({ isPanelOpen: isVisible });
}

export function showSection(section: string) {
  setLayoutSync({ section });
  showNavigator();
}

/** Displays the search results for `query`, such as "tag:later". */
export function showSearchResults(query: string) {
  useLayout.setState({ query });
  showSection("search");
}
