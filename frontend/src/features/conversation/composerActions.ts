// Actions that add attachments to the draft, and send it.

import { api, type Context, type State } from "../../bridge";
import { saveAllDocuments } from "../../documents/documentStore";
import { sendWithConsent } from "../../workspace/privatePaths";
import { readAsBase64 } from "../../workspace/transfer";
import { enqueueConversationCall, mergeContext, restoreToDraft, updateDraft, usePanelStore } from "./panelStore";
import { parseSlashCommand } from "./slashCommands";

/** Resolves `item` to the content that would be sent now. Rejects if it cannot be sent. */
export async function resolveAttachment(state: State, item: Context): Promise<Context> {
  await saveAllDocuments();
  return api.PrepareAttachment(state.id, item);
}

/**
 * Asks first if the item is private. Shares a queue with `sendDraft`, so that Enter right after a completion or
 * a paste includes the attachment.
 */
export function addAttachment(state: State, getItem: () => Context | Promise<Context>) {
  return enqueueConversationCall(async () => {
    const item = await getItem();
    const attachment = await sendWithConsent(item.path ?? "", (isConfirmed) =>
      resolveAttachment(state, isConfirmed ? { ...item, private: true } : item),
    );
    if (attachment) updateDraft(state.kind, ({ context }) => ({ context: mergeContext(context, [attachment]) }));
  });
}

/** Attaches the files of a paste or a drop, if it has any. */
export async function attachFiles(state: State, event: { preventDefault(): void }, files: Promise<File[]> | null) {
  if (!files) return;
  event.preventDefault();
  for (const file of await files)
    addAttachment(state, async () => ({ kind: "file", path: file.name, data: await readAsBase64(file) }));
}

/** Sends the draft, with the note at `openNotePath` if that is set. Restores the draft if the send fails. */
export function sendDraft(state: State, openNotePath: string | null) {
  const { text } = usePanelStore.getState().drafts[state.kind];
  if (!text.trim()) return;
  updateDraft(state.kind, () => ({ text: "" }));
  const slashCommand = parseSlashCommand(text, state);
  if (slashCommand?.run) {
    return slashCommand.run().catch((error) => {
      restoreToDraft(state.kind, [{ text }]);
      throw error;
    });
  }
  return enqueueConversationCall(async () => {
    const attachments = usePanelStore.getState().drafts[state.kind].context;
    updateDraft(state.kind, () => ({ context: [] }));
    const command = slashCommand !== undefined;
    const isAttached = attachments.some(({ kind, path }) => kind === "note" && path === openNotePath);
    const open_note = openNotePath && !command && !isAttached ? openNotePath : undefined;
    try {
      await saveAllDocuments();
      await api.SendMessage(state.id, { text, context: attachments, command, open_note });
      updateDraft(state.kind, () => ({ setup: undefined })); // the conversation now stores it
    } catch (error) {
      restoreToDraft(state.kind, [{ text, context: attachments }]);
      throw error;
    }
  });
}
