// User actions on a file or a directory, shared by the tree, the tabs and the palette.

import { Copy, FilePlus, FolderInput, FolderPlus, FolderSearch, Merge, Pencil, Trash2 } from "lucide-react";
import { api, type Type } from "../../bridge";
import type { MenuItem } from "../../components/Menu";
import { showPrompt } from "../../components/modal";
import { showError, showToast } from "../../components/toast";
import { saveAllDocuments } from "../../documents/documentStore";
import { getBaseName, getDirectory, getDisplayName, isNote, joinPath } from "../../lib/paths";
import { formatCount } from "../../lib/text";
import { getPrivacyAction } from "../../workspace/privatePaths";
import { bufferKeystrokes } from "../../workspace/typeAhead";
import { closeTabsWithin, focusActiveTab, openFile } from "../../workspace/workspace";
import { showDirectoryPicker } from "./directoryPicker";
import { canMoveAllInto, getEditMenuItems, showMergePicker } from "./selectionActions";
import { remapExpandedDirectory, revealInTree } from "./treeStore";

const formatLocation = (directory: string) => (directory ? ` in ${getBaseName(directory)}` : "");

function requireName(name: string): string {
  if (!name.trim()) throw new Error("Type a name first.");
  return name.trim();
}

/** Creates a note, and returns a function that opens it with the caret at its end. */
export async function createNote(name: string, type: Type | null = null) {
  const releaseTyping = bufferKeystrokes();
  try {
    const { path } = await api.CreateNote(name, type);
    return () =>
      openFile(path, { newTab: true, focus: true, line: Number.MAX_SAFE_INTEGER, takeBufferedText: releaseTyping });
  } catch (error) {
    releaseTyping();
    throw error;
  }
}

export function promptNewNote(directory: string, type: Type | null = null) {
  showPrompt({
    title: `New ${type?.name ?? "note"}${formatLocation(directory)}`,
    field: { label: "Name" },
    action: "Create",
    run: (name) => createNote(joinPath(directory, requireName(name)), type),
    onClosed: (openCreatedNote) => openCreatedNote(),
  });
}

/** Proposes the directory that holds the most notes of `type`. */
export async function promptNewNoteOfType(type: Type) {
  const { hits } = await api.SearchNotes(`type:"${type.name}"`, 20);
  const directories = (hits ?? []).map((hit) => getDirectory(hit.path));
  const countNotesIn = (directory: string) => directories.filter((other) => other === directory).length;
  promptNewNote(directories.toSorted((a, b) => countNotesIn(b) - countNotesIn(a))[0] ?? "", type);
}

export function promptNewDirectory(parent: string) {
  showPrompt({
    title: `New folder${formatLocation(parent)}`,
    field: { label: "Name" },
    action: "Create",
    run: (name) => api.CreateDirectory(joinPath(parent, requireName(name))),
    onClosed: ({ path }) => revealInTree(path),
  });
}

async function moveFile(from: string, to: string, operation = api.RenameFile) {
  if (from === to) return;
  await saveAllDocuments();
  const { path, updated } = await operation(from, to);
  remapExpandedDirectory(from, path);
  revealInTree(path);
  if (updated?.length)
    showToast(`Updated the links in ${formatCount(updated.length, updated.every(isNote) ? "note" : "file")}.`);
}

export function moveIntoDirectory(path: string, directory: string) {
  moveFile(path, `${directory || "."}/`, api.MoveFile).catch(showError);
}

export function promptRename(path: string) {
  const extension = isNote(path) ? path.slice(-3) : "";
  const editorHadFocus = document.activeElement?.closest(".note");
  showPrompt({
    title: `Rename “${getDisplayName(path)}”`,
    field: { label: "Name", value: getDisplayName(path) },
    action: "Rename",
    run: (name) =>
      moveFile(path, joinPath(getDirectory(path), requireName(name)) + (isNote(requireName(name)) ? "" : extension)),
    onClosed: () => editorHadFocus && focusActiveTab(), // the focused editor may have been unmounted
  });
}

export function showMovePicker(path: string) {
  showDirectoryPicker(
    `Move “${getDisplayName(path)}” to`,
    (directory) => canMoveAllInto([path], directory),
    (directory) => moveIntoDirectory(path, directory),
  );
}

export async function duplicateFile(original: string) {
  await saveAllDocuments();
  const { path } = await api.DuplicateFile(original);
  if (isNote(path)) openFile(path, { newTab: true });
  else revealInTree(path);
}

export async function trashFile(path: string) {
  await saveAllDocuments();
  const trashEntry = await api.TrashFile(path);
  closeTabsWithin(path);
  showToast(`Moved “${getDisplayName(path)}” to the trash.`, {
    action: { label: "Restore", run: () => restoreFile(trashEntry.path).catch(showError) },
  });
}

export async function restoreFile(trashPath: string) {
  const { path } = await api.RestoreFile(trashPath);
  revealInTree(path);
  showToast(`Restored “${getDisplayName(path)}”.`);
}

export function getCreationItems(directory: string): MenuItem[] {
  return [
    { label: "New note", icon: FilePlus, run: () => promptNewNote(directory) },
    { label: "New folder", icon: FolderPlus, run: () => promptNewDirectory(directory) },
  ];
}

export function getFileMenuItems(path: string, isDirectory = false): MenuItem[] {
  const withErrorReport = (action: (path: string) => Promise<unknown>) => () => action(path).catch(showError);
  return [
    { label: "Rename…", icon: Pencil, shortcut: "F2", run: () => promptRename(path) },
    { label: "Move to…", icon: FolderInput, run: () => showMovePicker(path) },
    ...(isDirectory ? [] : [{ label: "Duplicate", icon: Copy, run: withErrorReport(duplicateFile) }]),
    ...(isDirectory ? getEditMenuItems([`${path}/`]) : []),
    ...(!isDirectory && isNote(path) ? [{ label: "Merge into…", icon: Merge, run: () => showMergePicker(path) }] : []),
    getPrivacyAction(path),
    { label: "Show in the file manager", icon: FolderSearch, run: withErrorReport(api.RevealFile) },
    "separator",
    { label: "Move to trash", icon: Trash2, run: withErrorReport(trashFile) },
  ];
}
