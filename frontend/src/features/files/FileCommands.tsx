import { useEffect } from "react";
import { api } from "../../bridge";
import { showModal } from "../../components/modal";
import { getDirectory, isNote } from "../../lib/paths";
import { undoBatch } from "../../workspace/batch/batchActions";
import {
  promptRenameProperty,
  promptRenameTag,
  promptReplaceText,
  promptSetProperty,
} from "../../workspace/batch/batchPrompts";
import { type Command, useCommands } from "../../workspace/commands";
import { useTypes } from "../../workspace/icons";
import { showSection } from "../../workspace/layout";
import { chooseVault } from "../../workspace/session";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { useActivePath } from "../../workspace/workspace";
import {
  duplicateFile,
  promptNewDirectory,
  promptNewNote,
  promptNewNoteOfType,
  promptRename,
  showMovePicker,
  trashFile,
} from "./fileActions";
import { showOutline, showQuickOpen } from "./pickers";
import { selectEditable, showMergePicker } from "./selectionActions";
import { TrashDialog } from "./TrashDialog";
import { getSelectedPaths } from "./treeSelection";
import { collapseAll, revealInTree } from "./treeStore";

function focusFiles() {
  showSection("files");
  document.querySelector<HTMLElement>(".tree")?.focus();
}

/** Those that take notes apply to the tree's selection, if there is one. */
const batchCommands: Command[] = [
  {
    id: "set-property",
    title: "Set a property in many notes",
    run: () => promptSetProperty(selectEditable(getSelectedPaths())),
  },
  {
    id: "replace-text",
    title: "Replace text in many notes",
    run: () => promptReplaceText(selectEditable(getSelectedPaths())),
  },
  { id: "rename-tag", title: "Rename a tag in all notes", run: () => promptRenameTag() },
  { id: "rename-property", title: "Rename a property in all notes", run: () => promptRenameProperty() },
  { id: "undo-batch", title: "Undo my last change to many notes", run: () => undoBatch(0, false) },
  { id: "redo-batch", title: "Redo my last change to many notes", run: () => undoBatch(0, true) },
];

/** Registers the file commands, and renders nothing. */
export function FileCommands({ focusSearch }: { focusSearch(): void }) {
  const activePath = useActivePath();
  const { types } = useTypes();

  useEffect(() => {
    if (activePath) revealInTree(activePath);
  }, [activePath]);

  const directory = getDirectory(activePath ?? "");
  // It is loaded ahead, so that the prompt opens at once and receives the next key.
  const newNote = useVaultQuery(activePath ?? "", () => api.GetNewNoteDirectory(activePath ?? ""));
  const newNoteDirectory = (newNote.key === (activePath ?? "") ? newNote.value : undefined) ?? directory;
  const globalCommands: Command[] = [
    { id: "open-note", title: "Open a note by name", key: "Mod+P", run: showQuickOpen },
    { id: "search", title: "Search the vault", key: "Mod+Shift+F", run: focusSearch },
    { id: "files", title: "Go to the files", key: "Mod+Shift+E", run: focusFiles },
    { id: "tags", title: "Show the tags", run: () => showSection("tags") },
    { id: "new-note", title: "New note", key: "Mod+N", run: () => promptNewNote(newNoteDirectory) },
    { id: "new-folder", title: "New folder", run: () => promptNewDirectory(directory) },
    ...types.map((type) => ({
      id: `new-type-${type.name}`,
      title: `New ${type.name}`,
      run: () => promptNewNoteOfType(type),
    })),
    { id: "collapse", title: "Collapse all folders", run: collapseAll },
    { id: "show-trash", title: "Show the trash", run: () => showModal(<TrashDialog />) },
    { id: "open-vault", title: "Open another vault", key: "Mod+O", run: chooseVault },
  ];
  const getFileCommands = (path: string): Command[] => [
    { id: "rename", title: "Rename this file", key: "F2", run: () => promptRename(path) },
    { id: "move", title: "Move this file to a folder", run: () => showMovePicker(path) },
    { id: "duplicate", title: "Duplicate this file", run: () => duplicateFile(path) },
    { id: "merge", title: "Merge this note into another", when: () => isNote(path), run: () => showMergePicker(path) },
    { id: "trash", title: "Move this file to the trash", run: () => trashFile(path) },
    { id: "reveal", title: "Show this file in the file manager", run: () => api.RevealFile(path) },
    {
      id: "outline",
      title: "Outline: go to a heading",
      key: "Mod+Shift+O",
      when: () => isNote(path),
      run: () => showOutline(path),
    },
  ];
  useCommands([...globalCommands, ...(activePath ? getFileCommands(activePath) : []), ...batchCommands]);
  return null;
}
