// Saves pasted and dropped files in the vault, and embeds them at the selection.

import { EditorView } from "@codemirror/view";
import { api } from "../../../bridge";
import { showError } from "../../../components/toast";
import { readAsBase64, readDroppedFiles, readPastedFiles } from "../../../workspace/transfer";
import type { NoteEditor } from "../noteEditor";

async function attachFiles(note: NoteEditor, files: File[]) {
  for (const file of files) {
    // The clipboard gives every image the same name.
    const timestamp = new Date().toLocaleString("sv").replace(/\D/g, "");
    const name = /^(image\.\w+)?$/.test(file.name)
      ? `Pasted image ${timestamp}.${file.type.replace(/^.*\/|\+.*$/g, "")}`
      : file.name;
    const target = await api.SaveAttachment(note.path, name, await readAsBase64(file));
    const embed = await api.RestyleLink(note.path, `![[${target}]]`);
    note.dispatch({
      ...note.state.replaceSelection(`${embed}${file === files.at(-1) ? "" : "\n"}`),
      userEvent: "input.paste",
      scrollIntoView: true,
    });
  }
}

export function createAttachmentHandlers(note: NoteEditor) {
  const handleFiles = (files: Promise<File[]> | null) => {
    files?.then((resolvedFiles) => attachFiles(note, note.state.readOnly ? [] : resolvedFiles)).catch(showError);
    return files !== null;
  };
  return EditorView.domEventHandlers({
    paste: ({ clipboardData }) => handleFiles(readPastedFiles(clipboardData)),
    drop(event, view) {
      const files = readDroppedFiles(event.dataTransfer);
      const anchor = files && view.posAtCoords(event);
      if (anchor !== null) view.dispatch({ selection: { anchor } });
      return handleFiles(files);
    },
  });
}
