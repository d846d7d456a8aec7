// Undo and redo of turns, with the dialogs before and after.

import { api, type Turn } from "../../bridge";
import { showModalForResult } from "../../components/modal";
import { showToast } from "../../components/toast";
import { saveAllDocuments } from "../../documents/documentStore";
import { ConflictDialog } from "./ConflictDialog";
import { confirmReversal } from "./confirmReversal";
import { formatFileCount } from "./labels";
import { requestReviewRefresh } from "./pendingStore";
import { offerToRelink } from "./RelinkDialog";
import { openReview } from "./reviewTab";

/** Undoes or redoes the changes of `turn` to `selectedFiles`, which must not be empty. */
export async function applyUndo(turn: Turn, redo: boolean, selectedFiles: { file: number }[]) {
  await saveAllDocuments();
  const fileIds = new Set(selectedFiles.map(({ file }) => file));
  const files = (await api.UndoTurn(turn, redo, [...fileIds])).files ?? [];
  requestReviewRefresh();
  const turnFiles = (await api.ListTurnFiles(turn)) ?? [];
  // The outcomes carry no ids, but are in the order of the turn's files.
  const unchangedFiles = turnFiles.filter(({ file, undone }) => fileIds.has(file) && undone === redo);
  const conflicts = files
    .filter(({ outcome }) => outcome === "conflict")
    .map((conflict, index) => ({ ...conflict, file: unchangedFiles[index]?.file }));
  if (conflicts.length > 0) {
    await showModalForResult(() => (
      <ConflictDialog turn={turn} redo={redo} conflicts={conflicts} succeededCount={files.length - conflicts.length} />
    ));
  } else if (files.length > 0) {
    const mergeNotice = files.some(({ outcome }) => outcome === "merged") ? " Later edits stayed." : "";
    showToast(`${redo ? "Redid" : "Undid"} the changes to ${formatFileCount(files)}.${mergeNotice}`);
  }
  const remainingChanges = turnFiles.filter(({ undone }) => !undone);
  await offerToRelink(files, remainingChanges);
}

/** A change made during a shell command may be another program's, so such a turn is confirmed before it is undone. */
export async function undoTurn(turn: Turn, redo = false): Promise<boolean> {
  const files = ((await api.ListTurnFiles(turn)) ?? []).filter((file) => file.undoable && file.undone === redo);
  const needsConfirmation = !redo && files.some(({ by }) => by === "shell");
  if (needsConfirmation && !(await confirmReversal({ verb: "Undo", files, onReview: () => openReview(turn) })))
    return false;
  if (files.length > 0) await applyUndo(turn, redo, files);
  return true;
}

export async function undoTurns(conversation: string, turnNumbers: number[]): Promise<boolean> {
  for (const number of turnNumbers) if (!(await undoTurn({ conversation, number }))) return false;
  return true;
}
