import type { ReactNode } from "react";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { closeModal, showModalForResult } from "../../components/modal";
import { getDisplayName } from "../../lib/paths";
import { formatFileCount, formatNameList } from "./labels";

const maxListedCount = 12;

interface ReversalOptions {
  verb: "Revert" | "Undo";
  files: { path: string; by: string }[];
  /** If it exceeds the length of `files`. */
  total?: number;
  explanation?: ReactNode;
  /** Adds a button that closes the dialog and shows the changes. */
  onReview?(): void;
}

/** Asks before many changes are taken back. The focused button changes nothing. */
export async function confirmReversal({ verb, files, total, explanation, onReview }: ReversalOptions) {
  const names = files.map(({ path }) => getDisplayName(path));
  function showReview() {
    closeModal();
    onReview?.();
  }
  const isConfirmed = await showModalForResult<boolean>((submit) => (
    <Dialog title={`${verb} the changes to ${formatFileCount(files, total)}?`} onClose={closeModal}>
      <p className="muted">{formatNameList(names, maxListedCount)}</p>
      {explanation && <p>{explanation}</p>}
      {files.some(({ by }) => by === "shell") && (
        <p>What another program, such as a sync client, wrote while a command ran counts as the command's.</p>
      )}
      <div className="dialog-actions">
        <Button data-autofocus={!onReview || undefined} onClick={closeModal}>
          Cancel
        </Button>
        {onReview && (
          <Button data-autofocus onClick={showReview}>
            Review them
          </Button>
        )}
        <Button onClick={() => submit(true)}>
          {verb} {formatFileCount(files, total)}
        </Button>
      </div>
    </Dialog>
  ));
  return isConfirmed === true;
}

export const revertExplanation = "What you typed stays, and each note's history keeps the agent's version.";
