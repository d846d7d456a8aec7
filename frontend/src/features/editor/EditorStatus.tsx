// This module is in the launch bundle, so it imports none of the editor's code.

import { create } from "zustand";
import type { SaveState } from "../../documents/saver";
import { formatCount } from "../../lib/text";
import { useWorkspace } from "../../workspace/workspace";

interface NoteStatus {
  saveKind: SaveState["kind"];
  wordCount: number;
}

const useStatusByPane = create<Record<number, NoteStatus | undefined>>(() => ({}));

export function setNoteStatus(paneId: number, status: NoteStatus | undefined) {
  useStatusByPane.setState({ [paneId]: status });
}

/** Every other kind is an error. */
const saveLabels: Partial<Record<SaveState["kind"], string>> = {
  saved: "Saved",
  saving: "Saving…",
  "read-only": "Read-only",
};

/** The status bar's items for the note in the focused pane. */
export function EditorStatus() {
  const paneId = useWorkspace((state) => state.focusedPaneId);
  const status = useStatusByPane((statuses) => statuses[paneId]);
  if (!status) return null;
  const saveLabel = saveLabels[status.saveKind];
  return (
    <>
      <span className={saveLabel ? undefined : "needs-attention"}>{saveLabel ?? "Not saved"}</span>
      <span>{formatCount(status.wordCount, "word")}</span>
    </>
  );
}
