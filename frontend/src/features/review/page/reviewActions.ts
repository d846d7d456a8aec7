// What the buttons of each level of a review page do.

import { api, type Hunk, type OutlineFile, type Turn } from "../../../bridge";
import { saveAllDocuments } from "../../../documents/documentStore";
import { confirmReversal, revertExplanation } from "../confirmReversal";
import { keepChanges, requestReviewRefresh, revertChanges } from "../pendingStore";
import { applyUndo } from "../undo";

export interface ReviewAction {
  label: "Keep" | "Revert" | "Undo" | "Redo";
  /** Resolves with false if the user cancels. */
  run(): Promise<unknown>;
}

const getIds = (files: OutlineFile[]) => files.map(({ file }) => file);

/** An undo is preferred where it does the same, since it can be redone. */
async function revertFiles(turn: Turn, files: OutlineFile[]) {
  const wholeFiles = files.filter((file) => file.is_whole_turn);
  const otherFiles = files.filter((file) => !file.is_whole_turn);
  const needsConfirmation = files.length > 1 && (otherFiles.length > 0 || files.some(({ by }) => by === "shell"));
  if (needsConfirmation && !(await confirmReversal({ verb: "Revert", files, explanation: revertExplanation })))
    return false;
  if (otherFiles.length > 0) await revertChanges(getIds(otherFiles));
  if (wholeFiles.length > 0) await applyUndo(turn, false, wholeFiles);
  return true;
}

/** The actions that apply to some of `files`, in the order of their buttons. */
export function listFileActions(turn: Turn, files: OutlineFile[]): ReviewAction[] {
  const pendingFiles = files.filter(({ status }) => status === "pending");
  const revertibleFiles = pendingFiles.filter(({ undoable }) => undoable);
  const keptFiles = files.filter(({ status, undoable }) => undoable && (status === "kept" || status === "edited"));
  const undoneFiles = files.filter(({ status }) => status === "undone");
  const actions: ReviewAction[] = [];
  if (undoneFiles.length > 0) actions.push({ label: "Redo", run: () => applyUndo(turn, true, undoneFiles) });
  if (keptFiles.length > 0 && pendingFiles.length === 0)
    actions.push({ label: "Undo", run: () => applyUndo(turn, false, keptFiles) });
  if (revertibleFiles.length > 0) actions.push({ label: "Revert", run: () => revertFiles(turn, revertibleFiles) });
  if (pendingFiles.length > 0) actions.push({ label: "Keep", run: () => keepChanges(getIds(pendingFiles)) });
  return actions;
}

/** `hash` is that of the hunk's FileDiff. */
export function listHunkActions({ file }: OutlineFile, hash: string, { from, to }: Hunk): ReviewAction[] {
  async function resolveHunk(isReverted: boolean) {
    await saveAllDocuments();
    await api.ResolveRange({ file, hash, from, to }, isReverted).finally(requestReviewRefresh);
  }
  return [
    { label: "Revert", run: () => resolveHunk(true) },
    { label: "Keep", run: () => resolveHunk(false) },
  ];
}
