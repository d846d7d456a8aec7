import type { ChangeSpec, EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { createStore, type StoreApi } from "zustand";
import { api, type Frontmatter } from "../../bridge";
import { showError } from "../../components/toast";
import type { Document } from "../../documents/document";
import { DocumentView } from "../../documents/documentView";
import { computeChanges } from "../../lib/textChanges";
import { createNoteExtensions } from "./extensions";
import { getFrontmatterText } from "./markdown/frontmatter";
import { findTitleLine, getInitialCaretOffset } from "./preview/header";
import { blurEffect } from "./preview/reveal";

interface HeaderState {
  frontmatter: Frontmatter;
  /** Whether the body starts with a level-1 heading. */
  hasTitle: boolean;
}

const emptyFrontmatter: Frontmatter = { properties: [], body: 0 };

/** An editor that mounts within this time of a focused editor's unmount takes the focus, as after a rename. */
const focusTransferMs = 400;

let focusedUnmountTime = Number.NEGATIVE_INFINITY;

/** A view of a Document as a Markdown note, with the live preview and a header of properties. */
export class NoteEditor extends DocumentView {
  readonly headerStore: StoreApi<HeaderState>;

  /** Without `caretOffset`, the caret starts below the title. */
  constructor(noteDocument: Document, paneId: number, caretOffset: number | undefined) {
    const { text } = noteDocument;
    super(noteDocument, {
      paneId,
      extensions: createNoteExtensions(text.toString()),
      caretOffset: caretOffset ?? getInitialCaretOffset(text),
      scrollToCaret: Boolean(caretOffset),
    });
    this.headerStore = createStore(() => ({ frontmatter: emptyFrontmatter, hasTitle: findTitleLine(text) !== null }));
    this.loadProperties();
  }

  override mount(parent: HTMLElement): EditorView {
    const view = super.mount(parent);
    if (performance.now() - focusedUnmountTime < focusTransferMs) view.focus();
    return view;
  }

  override unmount() {
    if (this.view?.dom.contains(document.activeElement)) focusedUnmountTime = performance.now();
    super.unmount();
    this.dispatch({ effects: blurEffect });
  }

  /** Replaces the frontmatter with the result of `transform`, which runs again if the frontmatter changes meanwhile. */
  editProperties(transform: (frontmatter: string) => Promise<string>): Promise<void> {
    const applyEdit = async (): Promise<void> => {
      const original = getFrontmatterText(this.state.doc);
      const edited = await transform(original);
      if (getFrontmatterText(this.state.doc) !== original) return applyEdit();
      const changes: ChangeSpec[] = [];
      computeChanges(original, edited).iterChanges((from, to, _newFrom, _newTo, insert) => {
        changes.push({ from, to, insert });
      });
      const selection = this.state.selection.map(this.state.changes(changes), 1); // the caret stays in the body
      if (!this.state.readOnly) this.dispatch({ changes, selection, filter: false });
    };
    return this.document.editQueue.enqueue(applyEdit).catch(showError);
  }

  protected override onTextChange(previousState: EditorState) {
    const hasTitle = findTitleLine(this.state.doc) !== null;
    if (hasTitle !== this.headerStore.getState().hasTitle) this.headerStore.setState({ hasTitle });
    if (getFrontmatterText(previousState.doc) !== getFrontmatterText(this.state.doc)) this.loadProperties();
  }

  private loadProperties() {
    const parseFrontmatter = async () => {
      const text = getFrontmatterText(this.state.doc);
      const frontmatter = text ? await api.ParseProperties(text) : emptyFrontmatter;
      this.headerStore.setState({ frontmatter });
    };
    this.document.editQueue.enqueue(parseFrontmatter).catch(showError);
  }
}
