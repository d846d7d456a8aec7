import { ViewPlugin } from "@codemirror/view";
import { getDocumentView } from "../../documents/documentView";
import { setCaretOffset } from "../../workspace/workspace";
import { setNoteStatus } from "./EditorStatus";
import { countBodyWords } from "./wordCount";

const saveStateDelayMs = 20;
const editDelayMs = 500;

/** Publishes the note's status and caret offset. It is throttled, and never runs synchronously with a keystroke. */
export const statusPlugin = ViewPlugin.define((view) => {
  const { document, paneId } = getDocumentView(view.state);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const recordCaretOffset = () => setCaretOffset(document.path, view.state.selection.main.head);

  function publishStatus() {
    timer = undefined;
    setNoteStatus(paneId, { saveKind: document.saver.state.kind, wordCount: countBodyWords(view.state) });
    recordCaretOffset();
  }
  function schedulePublish(delayMs: number) {
    clearTimeout(timer);
    timer = setTimeout(publishStatus, delayMs);
  }

  const unsubscribe = document.saveState.subscribe((current, previous) => {
    if (current.kind !== previous.kind) schedulePublish(saveStateDelayMs);
  });
  schedulePublish(saveStateDelayMs);
  return {
    update({ docChanged, selectionSet }) {
      if ((docChanged || selectionSet) && !timer) schedulePublish(editDelayMs);
    },
    destroy() {
      clearTimeout(timer);
      unsubscribe();
      recordCaretOffset();
      setNoteStatus(paneId, undefined);
    },
  };
});
