// Loads documents into the store, and reports the errors of those that no pane displays.

import { api } from "../bridge";
import { showError, showToast } from "../components/toast";
import { Document } from "../documents/document";
import { documentStore } from "../documents/documentStore";
import { getDisplayName } from "../lib/paths";
import { isPathVisible, openFile } from "./workspace";

export const openDocument = (path: string) => documentStore.open(path, loadDocument);

/** Opens the drafts that a crash or a failed save left. Each is then saved, or reported as unsaved. */
export async function recoverDrafts() {
  const paths = await api.ListDraftPaths();
  for (const path of paths ?? []) await openDocument(path);
}

async function loadDocument(path: string): Promise<Document> {
  const file = await api.LoadNote(path, "");
  if (file.warning) showError(file.warning);
  const document = new Document(path, file, api);
  document.saveState.subscribe((current, previous) => {
    if (current.kind !== previous.kind) reportUnsavedText(document);
  });
  document.overwrites.restorable.subscribe((current, previous) => {
    if (current.length > previous.length) reportOverwrite(document);
  });
  return document;
}

/** Shows a toast if saving has failed and the note is not visible. */
export function reportUnsavedText({ saver, path }: Document) {
  if (!saver.isDirty || saver.state.kind === "saving") return;
  showHiddenNoteError(path, `“${getDisplayName(path)}” has text that is not saved.`);
}

function reportOverwrite({ path }: Document) {
  showHiddenNoteError(path, `Another program overwrote your edits to “${getDisplayName(path)}”.`);
}

/** A visible note shows its errors in its SaveBar. */
function showHiddenNoteError(path: string, message: string) {
  if (isPathVisible(path)) return;
  showToast(message, { isError: true, action: { label: "Show", run: () => openFile(path, { newTab: true }) } });
}
