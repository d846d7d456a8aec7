// What the user can do in a view: edit its notes and its definition, undo those edits, and add or attach rows.

import { api, type Context, type ViewEdit } from "../../bridge";
import { showPrompt } from "../../components/modal";
import { showError, showToast } from "../../components/toast";
import { getDisplayName } from "../../lib/paths";
import { TaskQueue } from "../../lib/taskQueue";
import { editDocument } from "../../workspace/documentEdits";
import { addLeaveHandler, openFile } from "../../workspace/workspace";
import type { ViewStore } from "./viewStore";

export type Transform = (text: string) => string | Promise<string>;

/** Where a view is displayed: a tab, an embed or a fence. */
export interface ViewHost {
  /** Names the view in a chip: a path, or the name of a type or a tag. */
  name: string;
  /** Edits the YAML of the view. It is undefined if that is read-only. */
  editText?(transform: Transform): Promise<void>;
  selectView(name: string): void;
  attachContext(item: Context): void;
}

/** Equals maxListedPaths in backend/conversation. */
export const maxAttachedRowCount = 200;

/** Orders the edits of all views, so that each starts from the result of the one before. */
export const editQueue = new TaskQueue();

addLeaveHandler(() => editQueue.waitForPending());

/** Splits a note's text after its frontmatter, so that only that part crosses the bridge for each edit. */
export async function splitFrontmatter(text: string): Promise<[frontmatter: string, body: string]> {
  const { body: byteOffset } = await api.ParseProperties(text);
  // Frontmatter without its closing line has no offset. The edit then receives the whole text, and refuses it.
  if (byteOffset === 0) return [text, ""];
  const frontmatter = new TextDecoder().decode(new TextEncoder().encode(text).subarray(0, byteOffset));
  return [frontmatter, text.slice(frontmatter.length)];
}

export class ViewActions {
  private readonly undoStack: (() => Promise<void>)[] = [];

  constructor(
    private readonly store: ViewStore,
    public host: ViewHost,
    private readonly focusLayout: () => void,
  ) {}

  /** Applies `transforms`, in order, to the frontmatter of the note at `path`. */
  editProperties(path: string, ...transforms: Transform[]) {
    return this.applyEdit(
      (transform) => editDocument(path, transform),
      async (text) => {
        let [frontmatter, body] = await splitFrontmatter(text);
        for (const transform of transforms) frontmatter = await transform(frontmatter);
        return frontmatter + body;
      },
    ).catch(showError);
  }

  setProperties(path: string, values: Record<string, unknown>) {
    const transforms = Object.entries(values).map(
      ([key, value]): Transform =>
        (text) =>
          api.SetProperty(text, key, value),
    );
    return this.editProperties(path, ...transforms);
  }

  /** Rejects if the edit fails. */
  editViewOrThrow(edit: ViewEdit) {
    const { editText } = this.host;
    const { source } = this.store;
    if (!editText) return Promise.reject(new Error("This view is read-only here. Open its note to change it."));
    return this.applyEdit(editText, (text) => api.EditViewText({ ...source, text }, edit));
  }

  editView(edit: ViewEdit) {
    return this.editViewOrThrow(edit).catch(showError);
  }

  undoEdit() {
    return editQueue.enqueue(() => this.undoStack.pop()?.()).catch(showError);
  }

  /** Prompts for the name of a note that matches the view and has `properties`. */
  promptNewNote(properties: Record<string, unknown> = {}) {
    showPrompt({
      title: "New note",
      field: { label: "Name" },
      action: "Create",
      run: (name) => api.CreateViewNote(this.store.source, name, properties),
      onClosed: async (path) => {
        this.focusLayout();
        const isListed = await this.store.revealRow(path);
        const suffix = isListed ? "" : " The view's filter or limit leaves it out.";
        showToast(`Created “${getDisplayName(path)}”.${suffix}`, {
          action: { label: "Open", run: () => openFile(path, { newTab: true, focus: true }) },
        });
      },
    });
  }

  /** Attaches the selected rows, or else the first rows of the view, to the next message. */
  async attachRows() {
    const { selectedPaths } = this.store.data.getState();
    // One more than the limit, so that the chip is marked as cut.
    const paths = selectedPaths.size > 0 ? [...selectedPaths] : await this.store.listPaths(0, maxAttachedRowCount);
    this.host.attachContext({ kind: "rows", path: this.host.name, text: paths.join("\n") });
  }

  private applyEdit(editText: (transform: Transform) => Promise<void>, transform: Transform) {
    return editQueue.enqueue(async () => {
      let before = "";
      let after = "";
      await editText(async (text) => {
        before = text;
        after = await transform(text);
        return after;
      });
      if (before === after) return;
      this.undoStack.push(() =>
        editText((text) => {
          if (text !== after) throw new Error("That file has changed since, so the edit was not undone.");
          return before;
        }),
      );
    });
  }
}
