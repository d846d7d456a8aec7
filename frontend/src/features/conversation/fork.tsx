// Continues from an earlier turn. This always creates a new conversation, so no message is lost.

import { api } from "../../bridge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { closeModal, showModalForResult } from "../../components/modal";
import { saveAllDocuments } from "../../documents/documentStore";
import { formatCount } from "../../lib/text";
import { activateConversation, usePanelStore } from "./panelStore";
import { parseSlashCommand } from "./slashCommands";
import type { Transcript, Turn } from "./transcript";

/** Undoes `turns` of a conversation, the latest first. Resolves to false if the user cancels. */
export type UndoTurns = (conversation: string, turns: number[]) => Promise<boolean>;

/** Returns those of `turns` that still have files to undo, the latest first. Only the journal knows of partial undos. */
async function findUndoableTurns(id: string, turns: Turn[]) {
  const lookups = turns.flatMap(({ number, changes }) =>
    changes ? [{ conversation: changes.origin ?? id, number }] : [],
  );
  const turnsWithPaths = await Promise.all(
    lookups.map(async (turn) => {
      const files = (await api.ListTurnFiles(turn)) ?? [];
      return { ...turn, paths: files.filter(({ undoable, undone }) => undoable && !undone).map(({ path }) => path) };
    }),
  );
  return turnsWithPaths.filter(({ paths }) => paths.length > 0).reverse();
}

/** Resolves to whether to undo, or to undefined if the dialog is closed. */
function askToUndo(fileCount: number) {
  return showModalForResult<boolean>((answer) => (
    <Dialog title="Undo the later changes too?" onClose={closeModal}>
      <p>
        The turns that you are leaving behind changed {formatCount(fileCount, "file")}. Either way, they stay in the
        list of conversations.
      </p>
      <div className="dialog-actions">
        <Button onClick={() => answer(false)}>Keep the changes</Button>
        <Button kind="primary" data-autofocus onClick={() => answer(true)}>
          Undo them
        </Button>
      </div>
    </Dialog>
  ));
}

/** Offers to undo what `turns` changed. Returns false if the user cancels. */
async function offerUndo(id: string, turns: Turn[], undoTurns: UndoTurns): Promise<boolean> {
  const undoable = await findUndoableTurns(id, turns);
  if (undoable.length === 0) return true;
  const accepted = await askToUndo(new Set(undoable.flatMap(({ paths }) => paths)).size);
  if (!accepted) return accepted !== undefined;
  for (const { conversation, number } of undoable) {
    if (!(await undoTurns(conversation, [number]))) return false;
  }
  return true;
}

/** Set during `forkConversation`, so that a double click creates one fork. */
let isForking = false;

/**
 * Forks after the first `turnCount` turns, then sends `text` unless it is empty. Offers to undo the changes of the
 * later turns. Returns false if nothing was done.
 */
export async function forkConversation(
  id: string,
  { turns }: Transcript,
  turnCount: number,
  text: string,
  undoTurns: UndoTurns,
) {
  if (isForking) return false;
  isForking = true;
  try {
    const state = usePanelStore.getState().states[id];
    const runLocally = state && parseSlashCommand(text, state)?.run;
    if (runLocally) {
      await runLocally();
      return true;
    }
    const laterTurns = turns.filter(({ number }) => number > turnCount);
    if (!(await offerUndo(id, laterTurns, undoTurns))) return false;
    await saveAllDocuments();
    await activateConversation(() => api.ForkConversation(id, turnCount, text));
    return true;
  } finally {
    isForking = false;
  }
}
