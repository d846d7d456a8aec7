// The store of files with unreviewed changes, for the list, the badge and the dots.

import { useEffect } from "react";
import { create } from "zustand";
import { api, type Pending, type PendingFile } from "../../bridge";
import { formatError, showError, showToast } from "../../components/toast";
import { saveAllDocuments } from "../../documents/documentStore";
import { getDirectory } from "../../lib/paths";
import { TaskQueue } from "../../lib/taskQueue";
import { formatCount } from "../../lib/text";
import { emitVaultChange, onVaultChange } from "../../workspace/vaultChanges";
import { sortByDirectory } from "./directoryGroups";
import { offerToRelink } from "./RelinkDialog";

interface PendingState extends Omit<Pending, "files" | "warning"> {
  files: PendingFile[];
  /** The paths of `files` and of their ancestor directories. */
  paths: Set<string>;
  errorMessage?: string;
}

export const usePending = create<PendingState>(() => ({
  files: [],
  paths: new Set(),
  total: 0,
  is_checkpointing: false,
  checkpoint_progress: 0,
}));

function applyPending({ files, warning, ...counts }: Pending) {
  if (warning) showError(warning);
  const paths = new Set<string>();
  for (const pendingFile of files ?? []) {
    for (let path = pendingFile.path; path && !paths.has(path); path = getDirectory(path)) paths.add(path);
  }
  usePending.setState({ ...counts, files: sortByDirectory(files ?? []), paths, errorMessage: undefined });
}

export function usePendingSubscription() {
  useEffect(() => {
    let timer = 0;
    const queue = new TaskQueue();
    async function loadPending() {
      try {
        applyPending(await api.ListPendingChanges());
      } catch (error) {
        usePending.setState({ errorMessage: formatError(error), is_checkpointing: false });
      }
      clearTimeout(timer);
      // Changes made while Sidenote was closed enter the history without a vault change notification.
      if (usePending.getState().is_checkpointing) timer = window.setTimeout(refreshPending, 500);
    }
    const refreshPending = () => queue.enqueueLatest(loadPending);
    refreshPending();
    return onVaultChange(refreshPending);
  }, []);
}

/** Notifies vault change listeners. Keeping a change writes no file, so the vault sends no notification. */
export const requestReviewRefresh = () => emitVaultChange({ paths: [], moves: [], all: false });

/** Accepts the unreviewed changes of `fileIds`, or of all files if it is empty. */
export async function keepChanges(fileIds: number[]) {
  await api.AcceptChanges(fileIds);
  requestReviewRefresh();
}

/** Reverts the unreviewed changes of `fileIds`, or of all files if it is empty. */
export async function revertChanges(fileIds: number[]) {
  await saveAllDocuments();
  const outcomes = (await api.RevertChanges(fileIds)) ?? [];
  requestReviewRefresh();
  const [firstConflict, ...otherConflicts] = outcomes.filter(({ outcome }) => outcome === "conflict");
  const suffix = otherConflicts.length ? `, nor ${formatCount(otherConflicts.length, "other file")}` : "";
  if (firstConflict) showError(`“${firstConflict.path}” was not reverted${suffix}: ${firstConflict.reason}.`);
  else showToast(`Reverted ${formatCount(outcomes.length, "file")}. The history has the agent's version.`);
  await offerToRelink(outcomes, (await api.ListPendingChanges()).files ?? []);
}
