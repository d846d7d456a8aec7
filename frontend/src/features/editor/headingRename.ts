// Renaming a heading together with the links to it: as a command, and as an offer after the user edits one.

import { Transaction } from "@codemirror/state";
import { ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { api, type BatchRequest } from "../../bridge";
import { showError, showToast } from "../../components/toast";
import { type DocumentView, getDocumentView } from "../../documents/documentView";
import { formatCount } from "../../lib/text";
import { applyBatch, previewBatch } from "../../workspace/batch/batchActions";
import { promptRenameHeading } from "../../workspace/batch/batchPrompts";
import type { Command } from "../../workspace/commands";

export function createRenameHeadingCommand(editor: DocumentView): Command {
  return {
    id: "editor.rename-heading",
    title: "Rename this section's heading, and update its links",
    when: () => !editor.state.readOnly,
    async run() {
      const { doc, selection } = editor.state;
      const caretLine = doc.lineAt(selection.main.head).number;
      const { headings } = await api.ParseOutline(doc.toString());
      const heading = headings?.findLast(({ line }) => line <= caretLine);
      if (!heading) throw new Error("Put the caret on a heading, or below one.");
      promptRenameHeading(editor.path, heading);
    },
  };
}

/** Returns the text of an ATX heading, or "". Go checks that the line is not code. */
const parseHeadingText = (line: string) => /^ {0,3}#{1,6}[ \t]+(.*?)(?: +#+)?\s*$/.exec(line)?.[1] ?? "";

/** The text that links still use for a heading whose offer is open, by its path and current text. */
const linkedTexts = new Map<string, string>();

async function offerLinkUpdate(path: string, previousText: string, line: number, to: string) {
  const from = linkedTexts.get(`${path}#${previousText}`) ?? previousText;
  linkedTexts.delete(`${path}#${previousText}`);
  const request: BatchRequest = { kind: "relink_heading", path, from, line, to };
  // The preview fails if the line is not a heading, or if its links cannot be updated. Then there is no offer.
  const preview = await previewBatch(request).catch(() => undefined);
  if (!preview?.file_count) return;
  linkedTexts.set(`${path}#${to}`, from);
  function updateLinks() {
    linkedTexts.delete(`${path}#${to}`);
    return applyBatch(request, (result) => `Updated the links in ${formatCount(result.updated_count, "file")}.`);
  }
  showToast(`Links in ${formatCount(preview.file_count, "file")} still point to the heading “${from}”.`, {
    action: { label: "Update links", run: () => updateLinks().catch(showError) },
    isPersistent: true,
  });
}

/** Tracks the heading that the user is editing, and makes the offer once the caret or the focus leaves it. */
export const headingRenamePlugin = ViewPlugin.define((view) => {
  const { document } = getDocumentView(view.state);
  let edited: { originalText: string; lineStart: number } | undefined;
  let doc = view.state.doc;

  function finishEdit() {
    if (!edited) return;
    const line = doc.lineAt(edited.lineStart);
    const text = parseHeadingText(line.text);
    if (text && text !== edited.originalText) offerLinkUpdate(document.path, edited.originalText, line.number, text);
    edited = undefined;
  }

  /** Starts to track the caret's line, if it was a heading and `update` is the user's edit of its text. */
  function startEdit({ startState, changes, transactions }: ViewUpdate) {
    const line = startState.doc.lineAt(startState.selection.main.from);
    const originalText = parseHeadingText(line.text);
    const isUserEdit = transactions.some((transaction) => transaction.annotation(Transaction.userEvent));
    if (!originalText || !isUserEdit || changes.touchesRange(line.to + 1)) return; // as when the line is deleted
    edited = { originalText, lineStart: line.from };
  }

  return {
    update(update) {
      if (update.docChanged && !edited) startEdit(update);
      doc = update.state.doc;
      if (!edited) return;
      edited.lineStart = doc.lineAt(update.changes.mapPos(edited.lineStart, 1)).from;
      const hasLeftLine = doc.lineAt(update.state.selection.main.head).from !== edited.lineStart;
      if (hasLeftLine || (update.focusChanged && !update.view.hasFocus)) finishEdit();
    },
    destroy: finishEdit,
  };
});
