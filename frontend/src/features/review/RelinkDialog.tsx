// A move and its link updates can be undone separately. This dialog offers to repair the links that break.

import { api, type TurnFile, type UndoneFile } from "../../bridge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { showModalForResult } from "../../components/modal";
import { showToast } from "../../components/toast";
import { saveAllDocuments } from "../../documents/documentStore";
import { getDisplayName } from "../../lib/paths";
import { formatCount } from "../../lib/text";
import { formatNameList } from "./labels";

/** `reversedFiles` are the results of an undo, a redo or a revert; `remainingChanges` are those still applied. */
export async function offerToRelink(
  reversedFiles: Pick<UndoneFile, "path" | "from" | "to">[],
  remainingChanges: TurnFile[],
) {
  const endpoints = [...remainingChanges.map(({ from, path }) => ({ from, to: path })), ...reversedFiles];
  const moves = Object.fromEntries(endpoints.flatMap(({ from, to }) => (from && to ? [[from, to]] : [])));
  const brokenNotes = (await api.ListNotesWithStaleLinks(moves)) ?? [];
  const brokenPaths = new Set(brokenNotes);
  if (!reversedFiles.some(({ path, to }) => (to ? brokenPaths.size > 0 : brokenPaths.has(path)))) return;
  const [firstDestination, ...otherDestinations] = Object.values(moves);
  const movedLabel =
    firstDestination && otherDestinations.length === 0
      ? `“${getDisplayName(firstDestination)}”`
      : "the files that were moved";
  const isConfirmed = await showModalForResult<boolean>((answer) => (
    <Dialog title="Update the links too?" onClose={() => answer(false)}>
      <p>
        Links in {formatCount(brokenNotes.length, "note")} no longer reach {movedLabel}:
      </p>
      <p className="muted">{formatNameList(brokenNotes.map(getDisplayName), 8)}</p>
      <div className="dialog-actions">
        <Button onClick={() => answer(false)}>Leave them</Button>
        <Button kind="primary" data-autofocus onClick={() => answer(true)}>
          Update the links
        </Button>
      </div>
    </Dialog>
  ));
  if (!isConfirmed) return;
  await saveAllDocuments();
  const { updated } = await api.UpdateStaleLinks(moves);
  showToast(`Updated the links in ${formatCount(updated?.length ?? 0, "note")}.`);
}
