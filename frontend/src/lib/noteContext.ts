import { Facet } from "@codemirror/state";

/** The note that an editor renders, or whose property it edits. */
export interface NoteContext {
  path: string;
  /** Renders the note that `target` names into `parent`, and returns a function that disposes of it. */
  renderEmbed?(parent: HTMLElement, target: string): () => void;
}

export const noteContext = Facet.define<NoteContext, NoteContext>({
  combine: ([context]) => context ?? { path: "" },
});
