import {
  ArrowDownUp,
  CalendarDays,
  ChevronDown,
  Columns3,
  LayoutGrid,
  List,
  ListFilter,
  type LucideIcon,
  MessageSquarePlus,
  Plus,
  SquareKanban,
  Table2,
} from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../../components/Button";
import { Menu, type MenuItem } from "../../components/Menu";
import { showPrompt } from "../../components/modal";
import { Popover } from "../../components/Popover";
import { showError } from "../../components/toast";
import { formatCount } from "../../lib/text";
import { countConditions, FilterControls } from "./FilterControls";
import { ColumnControls, SortControls } from "./OrderControls";
import { PropertiesProvider } from "./PropertyPicker";
import { type OpenView, useView, useViewData } from "./viewContext";

const layouts: Record<string, { label: string; icon: LucideIcon }> = {
  table: { label: "Table", icon: Table2 },
  cards: { label: "Cards", icon: LayoutGrid },
  list: { label: "List", icon: List },
  kanban: { label: "Board", icon: SquareKanban },
  calendar: { label: "Calendar", icon: CalendarDays },
};

const getLayoutIcon = (layout: string) => layouts[layout]?.icon ?? Table2;

/** The items that add, rename and remove the views of a file. */
function getViewItems({ state, actions }: OpenView): MenuItem[] {
  const promptForName = (title: string, action: string, editKey: "added_view" | "name", value?: string) => () =>
    showPrompt({
      title,
      field: { label: "Name", value },
      action,
      async run(name) {
        await actions.editViewOrThrow({ [editKey]: name.trim() });
        actions.host.selectView(name.trim());
      },
    });
  const confirmRemoval = () =>
    showPrompt({
      title: `Remove the view “${state.name}”?`,
      text: "Its notes stay, and so do the other views of the file.",
      action: "Remove",
      isDestructive: true,
      run: () => actions.editViewOrThrow({ removes_view: true }).then(() => actions.host.selectView("")),
    });
  return [
    { label: "Add a view…", run: promptForName("Add a view", "Add", "added_view") },
    { label: "Rename this view…", run: promptForName("Rename the view", "Rename", "name", state.name) },
    { label: "Remove this view…", disabled: (state.views?.length ?? 0) < 2, run: confirmRemoval },
  ];
}

export function Toolbar({ hostItems }: { hostItems: MenuItem[] }) {
  const view = useView();
  const { state, actions } = view;
  const { settings, layout } = state;
  const selectedCount = useViewData(({ selectedPaths }) => selectedPaths.size);
  const isEditable = state.index >= 0 && actions.host.editText !== undefined;
  const LayoutIcon = getLayoutIcon(layout);

  const switchItems = (state.views ?? []).map((entry, index) => ({
    label: entry.name,
    icon: getLayoutIcon(entry.layout),
    checked: index === state.index,
    run: () => actions.host.selectView(entry.name),
  }));
  const layoutItems = (settings.layouts ?? []).map((name) => ({
    ...(layouts[name] ?? { label: name }),
    checked: name === layout,
    run: () => actions.editView({ layout: name }),
  }));
  const fileItems = [...(isEditable && !settings.is_tolaria ? getViewItems(view) : []), ...hostItems];
  const conditionCount = countConditions(settings.filter) + countConditions(settings.shared_filter);

  return (
    <div className="view-toolbar">
      <Menu
        items={fileItems.length > 0 ? [...switchItems, "separator", ...fileItems] : switchItems}
        trigger={
          <Button kind="quiet" className="view-switch" aria-label={`View: ${state.name}`}>
            <bdi className="truncate">{state.name || "Views"}</bdi>
            <ChevronDown />
          </Button>
        }
      />
      <span className="count view-spacer" role="status">
        {!state.error && (selectedCount > 0 ? `${selectedCount} of ` : "") + formatCount(state.total, "row")}
      </span>
      {isEditable && (
        <>
          <Menu items={layoutItems} align="end" trigger={<IconButton icon={LayoutIcon} label="Layout" />} />
          <Control label="Filter" icon={ListFilter} count={conditionCount}>
            <FilterControls />
          </Control>
          <Control
            label="Sort"
            icon={ArrowDownUp}
            count={(settings.sort?.length ?? 0) + Number(Boolean(settings.group))}
          >
            <SortControls />
          </Control>
          <Control label={layout === "table" ? "Columns" : "Properties"} icon={Columns3}>
            <ColumnControls />
          </Control>
        </>
      )}
      <IconButton
        icon={MessageSquarePlus}
        label={selectedCount > 0 ? "Ask the agent about the selected rows" : "Ask the agent about these rows"}
        disabled={state.total === 0}
        onClick={() => actions.attachRows().catch(showError)}
      />
      <Button disabled={Boolean(state.error)} onClick={() => actions.promptNewNote()}>
        <Plus /> New
      </Button>
    </div>
  );
}

interface ControlProps {
  label: string;
  icon: LucideIcon;
  count?: number;
  children: ReactNode;
}

function Control({ label, icon: Icon, count, children }: ControlProps) {
  const trigger = (
    <Button kind="quiet" aria-label={label}>
      <Icon />
      <span className="view-label">{label}</span>
      {Boolean(count) && <span className="view-badge">{count}</span>}
    </Button>
  );
  return (
    <Popover trigger={trigger} label={label} align="end">
      <PropertiesProvider>{children}</PropertiesProvider>
    </Popover>
  );
}
