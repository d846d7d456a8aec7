// Operations on the editor in the focused pane, for features that must not load the editor's code.

import { findPaneView, getFocusedPane } from "./workspace";

export interface SelectedText {
  path: string;
  text: string;
  /** 1-based, like toLine. */
  fromLine: number;
  toLine: number;
}

export function getEditorSelection(): SelectedText | null {
  const view = findPaneView(getFocusedPane());
  if (!view || view.state.selection.main.empty) return null;
  const { doc, selection } = view.state;
  const { from, to } = selection.main;
  return {
    path: view.path,
    text: doc.sliceString(from, to),
    fromLine: doc.lineAt(from).number,
    toLine: doc.lineAt(to).number,
  };
}

/** Replaces the selection with `text`. Returns false if the focused pane displays no editable note. */
export function insertAtCursor(text: string): boolean {
  const view = findPaneView(getFocusedPane());
  if (!view || view.state.readOnly) return false;
  view.dispatch({
    ...view.state.replaceSelection(text.replaceAll("\r\n", "\n")),
    scrollIntoView: true,
    userEvent: "input.paste",
  });
  return true;
}
