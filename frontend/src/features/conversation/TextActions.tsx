import { Copy, FilePlus, TextCursorInput } from "lucide-react";
import { api, copyText } from "../../bridge";
import { IconButton } from "../../components/Button";
import { showToast } from "../../components/toast";
import { insertAtCursor } from "../../workspace/focusedEditor";
import { openFile } from "../../workspace/workspace";

/** Buttons that copy, insert or save a reply or one of its code blocks. */
export function TextActions({ subject, title, getText }: { subject: string; title?: string; getText(): string }) {
  async function copyToClipboard() {
    await copyText(getText());
    showToast("Copied.");
  }
  function insertIntoNote() {
    if (!insertAtCursor(getText())) showToast("Open a note first, and put the caret where this should go.");
  }
  async function saveAsNote() {
    const name = /^# (.+)/.exec(getText())?.[1] ?? title ?? getText().split("\n", 1).join();
    openFile(await api.SaveAsNote(name, `${getText().trimEnd()}\n`), { newTab: true });
  }
  return (
    <>
      <IconButton icon={Copy} label={`Copy the ${subject}`} onClick={copyToClipboard} />
      <IconButton icon={TextCursorInput} label={`Insert the ${subject} at the caret`} onClick={insertIntoNote} />
      <IconButton icon={FilePlus} label={`Save the ${subject} as a note`} onClick={saveAsNote} />
    </>
  );
}
