// User actions on several files at once. In a list of paths, that of a directory ends in a slash.

import { FolderInput, ListPlus, Merge, Replace, Trash2 } from "lucide-react";
import { api } from "../../bridge";
import type { MenuItem } from "../../components/Menu";
import { showModal } from "../../components/modal";
import { showError } from "../../components/toast";
import { getDirectory, getDisplayName, isNote, isWithin } from "../../lib/paths";
import { formatCount } from "../../lib/text";
import { applyBatch } from "../../workspace/batch/batchActions";
import { promptMergeNotes, promptReplaceText, promptSetProperty } from "../../workspace/batch/batchPrompts";
import { FileIcon } from "../../workspace/icons";
import { Picker } from "../../workspace/Picker";
import { closeTabsWithin } from "../../workspace/workspace";
import { showDirectoryPicker } from "./directoryPicker";
import { clearSelection } from "./treeSelection";
import { revealInTree } from "./treeStore";

const trimSlash = (path: string) => path.replace(/\/$/, "");

/** The notes and directories among `paths`, or undefined if there are none. */
export function selectEditable(paths: string[]): string[] | undefined {
  const editable = paths.filter((path) => isNote(path) || path.endsWith("/"));
  return editable.length > 0 ? editable : undefined;
}

/** Whether `directory` is outside all of `paths`, and would be a new parent for at least one. */
export const canMoveAllInto = (paths: string[], directory: string) =>
  paths.every((path) => !isWithin(directory, trimSlash(path))) &&
  paths.some((path) => getDirectory(trimSlash(path)) !== directory);

export async function moveAllInto(paths: string[], directory: string) {
  const moved = paths.map(trimSlash).filter((path) => getDirectory(path) !== directory);
  const describeResult = () => `Moved ${formatCount(moved.length, "item")}.`;
  await applyBatch({ kind: "move_files", paths: moved, to: `${directory || "."}/` }, describeResult);
  clearSelection();
  if (directory) revealInTree(directory);
}

export async function trashAll(paths: string[]) {
  const trashed = paths.map(trimSlash);
  const describeResult = () => `Moved ${formatCount(trashed.length, "item")} to the trash.`;
  await applyBatch({ kind: "trash_files", paths: trashed }, describeResult);
  clearSelection();
  for (const path of trashed) closeTabsWithin(path);
}

export function showMergePicker(source: string) {
  const findNotes = async (query: string) =>
    ((await api.FindFiles(query.trim(), 20)) ?? [])
      .filter(({ path }) => isNote(path) && path !== source)
      .map(({ path, type }) => ({
        id: path,
        label: getDisplayName(path),
        detail: getDirectory(path),
        icon: <FileIcon path={path} type={type} />,
        run: () => promptMergeNotes(source, path),
      }));
  showModal(
    <Picker
      title={`Merge “${getDisplayName(source)}” into`}
      findItems={findNotes}
      emptyMessage="No note has that name."
    />,
  );
}

/** The items that edit the notes of `paths`. */
export function getEditMenuItems(paths: string[]): MenuItem[] {
  const editable = selectEditable(paths);
  return [
    { label: "Set a property…", icon: ListPlus, disabled: !editable, run: () => promptSetProperty(editable) },
    { label: "Replace text…", icon: Replace, disabled: !editable, run: () => promptReplaceText(editable) },
  ];
}

export function getSelectionMenuItems(paths: string[]): MenuItem[] {
  const [first = "", second = ""] = paths;
  const items = formatCount(paths.length, "item");
  const showMovePicker = () =>
    showDirectoryPicker(
      `Move ${items} to`,
      (directory) => canMoveAllInto(paths, directory),
      (directory) => moveAllInto(paths, directory).catch(showError),
    );
  const mergeItem = { label: "Merge the two notes…", icon: Merge, run: () => promptMergeNotes(second, first) };
  return [
    ...getEditMenuItems(paths),
    ...(paths.length === 2 && paths.every(isNote) ? [mergeItem] : []),
    "separator",
    { label: `Move ${items} to…`, icon: FolderInput, run: showMovePicker },
    { label: `Move ${items} to the trash`, icon: Trash2, run: () => trashAll(paths).catch(showError) },
  ];
}
