// Edits a file from outside its editor. The edit goes through the file's Document, so it applies to unsaved text, merges
// with changes on disk, and joins the undo history.

import { isolateHistory } from "@codemirror/commands";
import type { ChangeSpec } from "@codemirror/state";
import type { Document } from "../documents/document";
import { DocumentView } from "../documents/documentView";
import { getDisplayName } from "../lib/paths";
import { computeChanges } from "../lib/textChanges";
import { openDocument } from "./documentLoader";

/** The paneId of the view through which these edits are dispatched. It is never mounted. */
const detachedPaneId = -1;

const getDetachedView = (document: Document) =>
  document.views.find(({ paneId }) => paneId === detachedPaneId) ??
  new DocumentView(document, { paneId: detachedPaneId });

/**
 * Replaces the text of the file at `path` with the result of `transform`, which runs again if the text changes
 * meanwhile. Resolves once the file is saved, and rejects if it cannot be.
 */
export async function editDocument(path: string, transform: (text: string) => string | Promise<string>) {
  const document = await openDocument(path);
  const createError = (reason: string) => new Error(`“${getDisplayName(path)}” was not saved. ${reason}`);
  async function applyEdit(): Promise<void> {
    const { state } = document.saver;
    if (state.kind === "read-only") throw createError(state.cause);
    const original = document.text;
    const edited = await transform(original.toString());
    if (document.text !== original) return applyEdit();
    const changes: ChangeSpec[] = [];
    computeChanges(original.toString(), edited).iterChanges((from, to, _newFrom, _newTo, insert) => {
      changes.push({ from, to, insert });
    });
    getDetachedView(document).dispatch({ changes, annotations: isolateHistory.of("full") });
  }
  await document.flush(); // a document that was open already may be about to reload
  await document.editQueue.enqueue(applyEdit);
  await document.flush();
  const { state } = document.saver;
  if (state.kind === "failed") throw createError(state.cause);
  if (state.kind === "conflict" || state.kind === "missing") throw createError("Open it to see why.");
}
