import { syntaxTree } from "@codemirror/language";
import type { EditorView } from "@codemirror/view";
import { api } from "../bridge";
import { noteContext } from "../lib/noteContext";

/** Rewrites the wikilink around `offset`, which was just completed, in the vault's link format. */
export async function restyleLinkAt(view: EditorView, offset: number) {
  const { name, from, to } = syntaxTree(view.state).resolveInner(offset, 1);
  if (name !== "WikiLink") return; // in a property, links stay wikilinks
  const wikilink = view.state.sliceDoc(from, to);
  const link = await api.RestyleLink(view.state.facet(noteContext).path, wikilink);
  if (link !== wikilink && view.state.sliceDoc(from, to) === wikilink)
    view.dispatch({ changes: { from, to, insert: link }, userEvent: "input.complete" });
}
