// Saves before the program quits or opens another vault, and asks if that would lose text.

import { api } from "../bridge";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { showModalForResult } from "../components/modal";
import { documentStore } from "../documents/documentStore";
import { sleep } from "../lib/time";
import { openFile, runLeaveHandlers } from "./workspace";

const saveTimeoutMs = 10_000;

/** Resolves with the paths of the notes whose text is stored nowhere, or null if saving exceeds `saveTimeoutMs`. */
function saveWithTimeout(): Promise<string[] | null> {
  return Promise.race([
    runLeaveHandlers().then(() => documentStore.findUnstoredPaths()),
    sleep(saveTimeoutMs).then(() => null),
  ]);
}

/** Resolves with whether the page may be left. `discardLabel` is the text of the button that loses unsaved text. */
export async function saveBeforeLeaving(discardLabel: string): Promise<boolean> {
  const paths = await saveWithTimeout();
  if (paths?.length === 0) return true;
  const shouldDiscard = await showModalForResult<boolean>((resolve) => (
    <Dialog title="Your text is not saved" onClose={() => resolve(false)}>
      <p>
        {paths
          ? `Your changes to ${new Intl.ListFormat("en").format(paths)} could not be saved, not even as a draft.`
          : "Saving has not finished; the disk may be slow or disconnected."}{" "}
        Go back to save again or to copy the text.
      </p>
      <div className="dialog-actions">
        <Button onClick={() => resolve(true)}>{discardLabel}</Button>
        <Button kind="primary" data-autofocus onClick={() => resolve(false)}>
          Go back
        </Button>
      </div>
    </Dialog>
  ));
  if (shouldDiscard === false && paths?.[0]) openFile(paths[0], { newTab: true, focus: true });
  return shouldDiscard ?? false;
}

export async function handleQuitRequest() {
  await api.PostponeQuit();
  const canLeave = await saveBeforeLeaving("Discard and quit");
  if (canLeave) await api.ConfirmQuit();
}
