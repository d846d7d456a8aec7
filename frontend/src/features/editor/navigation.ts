import { EditorView } from "@codemirror/view";
import { showToast } from "../../components/toast";
import type { NoteLocation } from "../../workspace/workspace";
import { findSection } from "./markdown/sections";

/** Moves the caret to a heading, a block or a line, and inserts the text that was typed while the note loaded. */
export async function navigateToLocation(view: EditorView, location: NoteLocation) {
  const { heading, line, position, focus, takeBufferedText } = location;
  if (focus) view.focus();
  if (position) {
    const anchor = Math.min(position.caretOffset, view.state.doc.length);
    view.dispatch({ selection: { anchor }, effects: position.scrollEffect });
  }
  const lineNumber = heading ? (await findSection(view.state.doc.toString(), heading))?.first : line;
  if (heading && !lineNumber) showToast(`This note has no “${heading}”.`);
  if (!view.dom.isConnected) return;
  if (lineNumber) {
    const { doc } = view.state;
    const anchor = doc.line(Math.min(lineNumber, doc.lines)).to;
    const effects = EditorView.scrollIntoView(anchor, { y: heading ? "start" : "center" });
    view.dispatch({ selection: { anchor }, effects });
  }
  const text = takeBufferedText?.();
  if (text && !view.state.readOnly) view.dispatch(view.state.replaceSelection(text), { userEvent: "input.type" });
}
