import { history, isolateHistory } from "@codemirror/commands";
import {
  type Annotation,
  type AnnotationType,
  type EditorSelection,
  EditorState,
  type StateCommand,
  type StateEffect,
  type Text,
  Transaction,
  type TransactionSpec,
} from "@codemirror/state";
import { createStore, type StoreApi } from "zustand";
import type { Api, Editable, Tracked } from "../bridge";
import { showError } from "../components/toast";
import { TaskQueue } from "../lib/taskQueue";
import { externalChange } from "../lib/textChanges";
import { Overwrites } from "./overwrites";
import { type NoteStorage, Saver, type SaveState, type TextBuffer } from "./saver";

export type DocumentBackend = NoteStorage & Pick<Api, "FindOverwrite" | "GetTrackedChanges">;

/** A view's caret and scroll position at some time. Its view maps it through later changes. */
export interface ViewPosition {
  caretOffset: number;
  scrollEffect?: StateEffect<unknown>;
}

/**
 * What a Document requires of a view. A change reaches the views in two phases: every view advances its state, and
 * then every view renders. An edit that is dispatched during rendering therefore finds all states up to date.
 */
export interface AttachedView {
  readonly paneId: number;
  readonly path: string;
  readonly state: EditorState;
  readonly isMounted: boolean;
  readonly isComposing: boolean;
  dispatch(spec: TransactionSpec): void;
  /** Applies `spec` to the view's state, without rendering it or passing it back to the Document. */
  advanceState(spec: TransactionSpec): void;
  render(): void;
  capturePosition(): ViewPosition;
}

/** The annotations that the undo history and the Saver read. */
const recordedAnnotations: AnnotationType<unknown>[] = [
  Transaction.time,
  Transaction.userEvent,
  Transaction.addToHistory,
  isolateHistory,
  externalChange,
];

/** An open note: its text, save state, undo history and tracked changes. It has any number of views, or none. */
export class Document {
  readonly saver: Saver;
  readonly saveState: StoreApi<SaveState>;
  readonly overwrites: Overwrites;
  /** The changes that await review, as of the last call of refreshTrackedChanges. */
  readonly trackedChanges = createStore<Tracked | undefined>(() => undefined);
  /** Orders the edits that need a call to Go, such as setting a property. flush waits for them. */
  readonly editQueue = new TaskQueue();
  readonly views: AttachedView[] = [];
  /** The text and the undo history. Its selection is that of the view which acted last, for undo to restore. */
  private state: EditorState;
  private readonly trackedChangesQueue = new TaskQueue();
  private hasUncheckedExternalChange = false;

  constructor(
    path: string,
    file: Editable,
    private readonly backend: DocumentBackend,
  ) {
    this.state = EditorState.create({
      doc: file.draft?.text ?? file.text,
      extensions: [EditorState.lineSeparator.of("\n"), history({ minDepth: 1000 })],
    });
    this.saver = new Saver(path, file, this.createTextBuffer(), backend);
    this.saveState = createStore(() => this.saver.state);
    this.overwrites = new Overwrites(this.saver, backend);
    this.overwrites.refresh();
  }

  get path(): string {
    return this.saver.path;
  }

  get text(): Text {
    return this.state.doc;
  }

  /** Resolves once the queued edits are applied, and the text is in the file or else in a draft. */
  async flush() {
    await this.editQueue.waitForPending();
    await this.saver.flush();
  }

  /** Stops updating `view`, which no tab displays any more. */
  detachView(view: AttachedView) {
    const index = this.views.indexOf(view);
    if (index >= 0) this.views.splice(index, 1);
  }

  /** Reads trackedChanges from the history. Resolves after a read that started after this call. */
  refreshTrackedChanges(): Promise<void> {
    return this.trackedChangesQueue.enqueueLatest(async () => {
      const tracked = await this.backend.GetTrackedChanges(this.path);
      this.trackedChanges.setState(tracked, true);
    });
  }

  /** Records transactions that `source` has applied to its own state, then renders every view. */
  commitTransactions(source: AttachedView, transactions: readonly Transaction[]) {
    for (const transaction of transactions) {
      const { changes, selection } = transaction;
      if (changes.empty && !selection) continue;
      this.adoptSelection(transaction.startState.selection);
      const annotations = copyAnnotations(transaction, recordedAnnotations);
      const otherViews = this.views.filter((view) => view !== source);
      this.applyTransaction(this.state.update({ changes, selection, annotations }), otherViews);
    }
    this.renderViews();
  }

  /** Runs a command such as undo on the shared history. Only `source` receives the restored selection. */
  runHistoryCommand(source: AttachedView, command: StateCommand): boolean {
    if (source.state.readOnly) return false;
    this.adoptSelection(source.state.selection);
    const dispatch = (transaction: Transaction) => {
      const { changes, selection, scrollIntoView } = transaction;
      const annotations = copyAnnotations(transaction, [Transaction.userEvent]);
      source.advanceState({ changes, selection, scrollIntoView, annotations, filter: false });
      const otherViews = this.views.filter((view) => view !== source);
      this.applyTransaction(transaction, otherViews);
      this.renderViews();
    };
    return command({ state: this.state, dispatch });
  }

  /** If `selection` differs, another view is acting, and its edit starts a new undo step. */
  private adoptSelection(selection: EditorSelection) {
    if (selection.eq(this.state.selection)) return;
    const annotations = [Transaction.addToHistory.of(false), isolateHistory.of("before")];
    this.state = this.state.update({ selection, annotations }).state;
  }

  /** Applies a transaction of this.state, and advances `views` by its changes. */
  private applyTransaction(transaction: Transaction, views: AttachedView[]) {
    this.state = transaction.state;
    if (!transaction.docChanged) return;
    const { changes } = transaction;
    // Without userEvent, so that typing in one view starts no completion in another.
    const annotations = copyAnnotations(transaction, [externalChange]);
    for (const view of views) view.advanceState({ changes, annotations, filter: false });
    if (transaction.annotation(externalChange)) this.hasUncheckedExternalChange = true;
    else this.saver.recordEdit(changes);
  }

  private renderViews() {
    for (const view of this.views) view.render();
  }

  private createTextBuffer(): TextBuffer {
    const applyToAllViews = (spec: TransactionSpec) => {
      this.applyTransaction(this.state.update(spec), this.views);
      this.renderViews();
    };
    return {
      getText: () => this.text,
      isComposing: () => this.views.some((view) => view.isComposing),
      applyExternalChanges: (changes) =>
        applyToAllViews({ changes, annotations: [externalChange.of(true), Transaction.addToHistory.of(false)] }),
      applyUserChanges: (changes) => applyToAllViews({ changes, annotations: isolateHistory.of("full") }),
      onStateChange: (saveState) => this.setSaveState(saveState),
      onWarning: showError,
    };
  }

  private setSaveState(saveState: SaveState) {
    this.saveState.setState(saveState, true);
    if (saveState.kind !== "saved") return;
    const hasOverwrites = this.overwrites.restorable.getState().length > 0;
    if (this.hasUncheckedExternalChange || hasOverwrites) this.overwrites.refresh();
    this.hasUncheckedExternalChange = false;
  }
}

function copyAnnotations(transaction: Transaction, types: AnnotationType<unknown>[]): Annotation<unknown>[] {
  return types.flatMap((type) => {
    const value = transaction.annotation(type);
    return value === undefined ? [] : type.of(value);
  });
}
