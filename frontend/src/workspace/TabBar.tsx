import {
  ArrowLeft,
  ArrowRight,
  Ellipsis,
  Highlighter,
  HistoryIcon,
  PanelLeft,
  PanelRight,
  TableOfContents,
} from "lucide-react";
import { IconButton } from "../components/Button";
import { Menu } from "../components/Menu";
import { isNote } from "../lib/paths";
import { runCommand } from "./commands";
import { isNavigatorVisible, useLayout } from "./layout";
import { type TabBarSlots, TabStrip } from "./TabStrip";
import { getTabPath } from "./tabKinds";
import type { Pane } from "./workspace";

interface TabBarProps extends TabBarSlots {
  pane: Pane;
  /** Whether the pane is in that corner. Only such a pane has the button of the adjacent column. */
  isTopLeft: boolean;
  isTopRight: boolean;
}

const bindCommand = (id: string) => ({ onClick: () => runCommand(id) });

export function TabBar(props: TabBarProps) {
  const { activeTab, history } = props.pane;
  const path = getTabPath(activeTab);
  const isNoteTab = path !== null && isNote(path);
  const hasNavigator = useLayout(isNavigatorVisible);
  const isPanelOpen = useLayout((layout) => layout.isPanelOpen);
  return (
    <header className="tab-bar">
      {!hasNavigator && props.isTopLeft && (
        <IconButton
          icon={PanelLeft}
          label="Show the navigator"
          shortcut={"Mod+\\"}
          {...bindCommand("toggle-navigator")}
        />
      )}
      <TabStrip {...props} />
      {activeTab && (
        <>
          <IconButton
            icon={ArrowLeft}
            label="Back"
            shortcut="Mod+Alt+ArrowLeft"
            disabled={!history.back.length}
            {...bindCommand("back")}
          />
          <IconButton
            icon={ArrowRight}
            className="secondary"
            label="Forward"
            shortcut="Mod+Alt+ArrowRight"
            disabled={!history.forward.length}
            {...bindCommand("forward")}
          />
          <IconButton
            icon={TableOfContents}
            className="secondary"
            label="Outline"
            shortcut="Mod+Shift+O"
            disabled={!isNoteTab}
            {...bindCommand("outline")}
          />
          <IconButton
            icon={HistoryIcon}
            className="secondary"
            label="History of this note"
            disabled={!isNoteTab}
            {...bindCommand("history")}
          />
          <IconButton
            icon={Highlighter}
            className="secondary"
            label="Who wrote this"
            disabled={!isNoteTab}
            {...bindCommand("authorship")}
          />
        </>
      )}
      {path && (
        <Menu
          align="end"
          trigger={<IconButton icon={Ellipsis} label="File actions" />}
          items={props.getFileMenuItems(path)}
        />
      )}
      {props.isTopRight && (
        <IconButton
          icon={PanelRight}
          label={isPanelOpen ? "Hide the agent" : "Show the agent"}
          shortcut="Mod+J"
          {...bindCommand("toggle-panel")}
        />
      )}
    </header>
  );
}
