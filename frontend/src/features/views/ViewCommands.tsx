// This module is in the launch bundle, so it imports none of the code that displays a view.

import { api } from "../../bridge";
import { showModal, showPrompt } from "../../components/modal";
import { getDirectory, getViewName, joinPath } from "../../lib/paths";
import { useCommands } from "../../workspace/commands";
import { filterItems, Picker, type PickerItem } from "../../workspace/Picker";
import { openTable, TableIcon, type TableKind } from "../../workspace/tables";
import { getActivePath, openFile } from "../../workspace/workspace";

const maxPickerItemCount = 100;

function promptNewView() {
  const directory = getDirectory(getActivePath() ?? "");
  showPrompt({
    title: "New view",
    field: { label: "Name" },
    action: "Create",
    run: (name) => api.CreateViewFile(joinPath(directory, name.trim()), ""),
    onClosed: (path) => openFile(path, { newTab: true, focus: true }),
  });
}

async function listTableItems(): Promise<PickerItem[]> {
  const [views, types, tags, directories] = await Promise.all([
    api.ListViewFiles(),
    api.ListTypes(),
    api.ListTags(),
    api.ListAllDirectories(),
  ]);
  const createItem = (kind: TableKind, name: string): PickerItem => ({
    id: `${kind}:${name}`,
    label: name,
    detail: kind,
    icon: <TableIcon resource={`${kind}:${name}`} />,
    run: (newTab) => openTable(kind, name, newTab),
  });
  return [
    ...(views ?? []).map((path) => ({
      id: `/${path}`,
      label: getViewName(path),
      detail: "view",
      icon: <TableIcon resource="" />,
      run: (newTab: boolean) => openFile(path, { newTab, focus: true }),
    })),
    ...(types ?? []).map(({ name }) => createItem("type", name)),
    ...(tags ?? []).map(({ name }) => createItem("tag", name)),
    ...(directories ?? []).map((path) => createItem("folder", path)),
  ];
}

function showTablePicker() {
  const items = listTableItems();
  showModal(
    <Picker
      title="Open a view, or a type, tag or folder as a table"
      findItems={async (query) => filterItems(await items, query).slice(0, maxPickerItemCount)}
      emptyMessage="Nothing has that name."
    />,
  );
}

/** Registers the commands that create and open views, and renders nothing. */
export function ViewCommands() {
  useCommands([
    { id: "new-view", title: "New view", run: promptNewView },
    { id: "open-table", title: "Open a view, or a type, tag or folder as a table", run: showTablePicker },
  ]);
  return null;
}
