import { openDocument } from "../../workspace/documentLoader";
import { useWorkspace } from "../../workspace/workspace";
import { NoteEditor } from "./noteEditor";

/** Resolves with the editor of the note at `path` in pane `paneId`, once its properties are loaded. */
export async function openNoteEditor(path: string, paneId: number): Promise<NoteEditor> {
  const document = await openDocument(path);
  const existing = document.views.filter((view) => view instanceof NoteEditor).find((view) => view.paneId === paneId);
  const editor = existing ?? new NoteEditor(document, paneId, useWorkspace.getState().caretOffsets[path]);
  await document.editQueue.waitForPending();
  return editor;
}
