import type { Context } from "../../bridge";
import { showPanel } from "../../workspace/layout";
import { focusComposer } from "./Composer";
import { addAttachment } from "./composerActions";
import { selectActiveConversation, usePanelStore } from "./panelStore";

/** Adds `item` to the composer of the active conversation as a chip, and focuses the composer. */
export async function attachContext(item: Context) {
  const state = selectActiveConversation(usePanelStore.getState());
  showPanel();
  if (!state) throw new Error("No conversation is open yet.");
  focusComposer();
  await addAttachment(state, () => item);
}
