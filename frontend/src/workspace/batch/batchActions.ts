// Applies, undoes and redoes the user's changes to many files.

import { api, type BatchRequest, type BatchResult } from "../../bridge";
import { showError, showToast } from "../../components/toast";
import { saveAllDocuments } from "../../documents/documentStore";
import { getDisplayName } from "../../lib/paths";
import { formatCount } from "../../lib/text";

export async function previewBatch(request: BatchRequest) {
  await saveAllDocuments();
  return api.PreviewBatch(request);
}

/** Applies `request`, and reports it with the sentence from `describeResult` and a button that undoes it. */
export async function applyBatch(request: BatchRequest, describeResult: (result: BatchResult) => string) {
  await saveAllDocuments();
  const result = await api.ApplyBatch(request);
  showToast(`${describeResult(result)} ${result.warning ?? ""}`.trim(), {
    action: { label: "Undo", run: () => undoBatch(result.turn, false).catch(showError) },
  });
}

/** Undoes or redoes a turn of applyBatch. Turn 0 is the latest, also from before a restart. */
export async function undoBatch(turnNumber: number, isRedo: boolean) {
  await saveAllDocuments();
  const { turn, file_count: fileCount, conflicts = [] } = await api.UndoBatch(turnNumber, isRedo);
  if (fileCount > 0) {
    showToast(`${isRedo ? "Redid" : "Undid"} the change to ${formatCount(fileCount, "file")}.`, {
      action: { label: isRedo ? "Undo" : "Redo", run: () => undoBatch(turn, !isRedo).catch(showError) },
    });
  }
  const [firstConflict, ...otherConflicts] = conflicts ?? [];
  if (firstConflict) {
    const others = otherConflicts.length ? ` So did ${formatCount(otherConflicts.length, "other file")}.` : "";
    showError(`“${getDisplayName(firstConflict.path)}” stayed as it is: ${firstConflict.reason}.${others}`);
  } else if (fileCount === 0) {
    showToast(`There is no change to many notes to ${isRedo ? "redo" : "undo"}.`);
  }
}
