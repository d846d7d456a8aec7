import { type CSSProperties, type ReactNode, useEffect } from "react";
import { useCommands } from "./commands";
import { defaultColumns, isNavigatorVisible, showNavigator, showPanel, useLayout } from "./layout";
import { showPalette } from "./Palette";
import "./columns.css";

interface ColumnsProps {
  navigator: ReactNode;
  panel: ReactNode;
  children: ReactNode;
}

/** The three columns. A hidden one stays mounted, so it keeps its state. */
export function Columns({ navigator, panel, children }: ColumnsProps) {
  const layout = useLayout();
  const hasNavigator = isNavigatorVisible(layout);
  const widthVariables = {
    "--navigator": `${layout.navigatorWidth}px`,
    "--panel": `${layout.panelWidth}px`,
  } as CSSProperties;

  useEffect(() => {
    const narrowQuery = matchMedia("(width < 1100px)");
    const updateLayout = () => useLayout.setState({ isNarrow: narrowQuery.matches, isOverlayOpen: false });
    updateLayout();
    narrowQuery.addEventListener("change", updateLayout);
    return () => narrowQuery.removeEventListener("change", updateLayout);
  }, []);

  useCommands([
    { id: "palette", title: "All commands", key: "Mod+K", run: showPalette },
    {
      id: "toggle-navigator",
      title: "Show or hide the navigator",
      key: "Mod+\\",
      run: () => showNavigator(!hasNavigator),
    },
    { id: "toggle-panel", title: "Show or hide the agent", key: "Mod+J", run: () => showPanel(!layout.isPanelOpen) },
  ]);

  return (
    <div className={layout.isNarrow ? "columns narrow" : "columns"} style={widthVariables}>
      <nav
        className="column-navigator"
        aria-label="Navigator"
        hidden={!hasNavigator}
        onKeyDown={(event) => event.key === "Escape" && layout.isNarrow && showNavigator(false)}
      >
        {navigator}
        <Resizer label="Navigator width" column="navigatorWidth" min={180} max={480} />
      </nav>
      {layout.isNarrow && hasNavigator && (
        <div className="navigator-backdrop" onPointerDown={() => showNavigator(false)} />
      )}
      <main className="column-note">{children}</main>
      <aside className="column-panel" aria-label="Agent" hidden={!layout.isPanelOpen}>
        <Resizer label="Agent panel width" column="panelWidth" min={320} max={900} />
        {panel}
      </aside>
    </div>
  );
}

interface ResizerProps {
  label: string;
  column: "navigatorWidth" | "panelWidth";
  min: number;
  max: number;
}

function Resizer({ label, column, min, max }: ResizerProps) {
  const width = useLayout((layout) => layout[column]);
  const isLeftColumn = column === "navigatorWidth";
  const setWidth = (newWidth: number) =>
    useLayout.setState({ [column]: Math.round(Math.min(Math.max(newWidth, min), max)) });
  return (
    <hr
      className="resizer"
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={min}
      aria-valuemax={max}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onMouseDown={(event) => event.preventDefault()}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId)) setWidth(isLeftColumn ? clientX : innerWidth - clientX);
      }}
      onDoubleClick={() => setWidth(defaultColumns[column])}
      onKeyDown={(event) => {
        const deltaPx = { ArrowLeft: -16, ArrowRight: 16 }[event.key];
        if (deltaPx) setWidth(width + (isLeftColumn ? deltaPx : -deltaPx));
      }}
    />
  );
}
