import { historyKeymap, redo, undo } from "@codemirror/commands";
import {
  Compartment,
  EditorState,
  type Extension,
  Facet,
  type StateCommand,
  type Transaction,
  type TransactionSpec,
} from "@codemirror/state";
import { type Command, EditorView, keymap } from "@codemirror/view";
import { createContext, use } from "react";
import type { AttachedView, Document, ViewPosition } from "./document";

const documentViewFacet = Facet.define<DocumentView>();
const mountExtensions = new Compartment();
/** An older ViewPosition still works, but does not follow edits. */
const maxMappedPositions = 20;

/** The DocumentView that owns `state`. It throws for any other state, such as that of an embedded note. */
export function getDocumentView(state: EditorState): DocumentView {
  const [documentView] = state.facet(documentViewFacet);
  if (!documentView) throw new Error("the editor state does not belong to a DocumentView");
  return documentView;
}

export const DocumentViewContext = createContext<DocumentView | null>(null);

/** The DocumentView of the note around the calling component. */
export function useDocumentView(): DocumentView {
  const documentView = use(DocumentViewContext);
  if (!documentView) throw new Error("useDocumentView was called outside a DocumentViewContext");
  return documentView;
}

/** Adapts a command of CodeMirror's history, such as undo, to the history that all views of a Document share. */
export function createHistoryCommand(command: StateCommand): Command {
  return ({ state }) => {
    const documentView = getDocumentView(state);
    return documentView.document.runHistoryCommand(documentView, command);
  };
}

const commandsByInputType: Record<string, StateCommand> = { historyUndo: undo, historyRedo: redo };

const sharedHistory: Extension = [
  // Each command of historyKeymap is a StateCommand; KeyBinding widens its type.
  keymap.of(historyKeymap.map((binding) => ({ ...binding, run: createHistoryCommand(binding.run as StateCommand) }))),
  EditorView.domEventHandlers({
    // The native Edit menu.
    beforeinput(event, view) {
      const command = commandsByInputType[event.inputType];
      if (!command) return false;
      event.preventDefault();
      return createHistoryCommand(command)(view);
    },
  }),
];

export interface DocumentViewOptions {
  paneId: number;
  /** The extensions that apply whether or not the view is mounted. */
  extensions?: Extension;
  caretOffset?: number;
  /** Whether the first mount scrolls to caretOffset. */
  scrollToCaret?: boolean;
}

/**
 * One pane's view of a Document: its selection, folds and scroll position. It has the document's text at all times,
 * and it outlives the EditorView that displays it.
 */
export class DocumentView implements AttachedView {
  readonly paneId: number;
  state: EditorState;
  /** Null while the view is not mounted. */
  view: EditorView | null = null;
  private readonly unrenderedTransactions: Transaction[] = [];
  private capturedPositions: ViewPosition[] = [];
  private scrollTarget: ReturnType<EditorView["scrollSnapshot"]> | undefined;

  constructor(
    readonly document: Document,
    { paneId, extensions = [], caretOffset = 0, scrollToCaret }: DocumentViewOptions,
  ) {
    const anchor = Math.min(caretOffset, document.text.length);
    this.paneId = paneId;
    const initialState = EditorState.create({
      doc: document.text,
      extensions: [documentViewFacet.of(this), extensions, sharedHistory, mountExtensions.of([])],
    });
    this.state = initialState.update({ selection: { anchor } }).state;
    if (scrollToCaret) {
      this.scrollTarget = EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 200 }) as typeof this.scrollTarget;
    }
    document.views.push(this);
  }

  get path(): string {
    return this.document.path;
  }

  get isMounted(): boolean {
    return this.view !== null;
  }

  get isComposing(): boolean {
    return this.view?.compositionStarted ?? false;
  }

  mount(parent: HTMLElement): EditorView {
    this.view = new EditorView({
      parent,
      state: this.state,
      scrollTo: this.scrollTarget,
      dispatchTransactions: (transactions, view) => {
        // CodeMirror's timers, such as the one that closes a completion on blur, outlive a destroyed view.
        if (view === this.view) this.dispatchTransactions(transactions);
      },
    });
    return this.view;
  }

  /** Replaces the extensions that unmount removes. */
  setMountExtensions(extensions: Extension) {
    this.dispatch({ effects: mountExtensions.reconfigure(extensions) });
  }

  unmount() {
    const { view } = this;
    this.scrollTarget = view?.scrollSnapshot();
    this.view = null;
    view?.destroy();
    this.setMountExtensions([]);
  }

  capturePosition(): ViewPosition {
    const position = { caretOffset: this.state.selection.main.head, scrollEffect: this.view?.scrollSnapshot() };
    this.capturedPositions = [...this.capturedPositions.slice(-maxMappedPositions), position];
    return position;
  }

  /** Like EditorView.dispatch, but it also works while the view is not mounted. */
  dispatch(spec: TransactionSpec) {
    this.dispatchTransactions([this.state.update(spec)]);
  }

  advanceState(spec: TransactionSpec) {
    this.applyTransaction(this.state.update(spec));
  }

  render() {
    const transactions = this.unrenderedTransactions.splice(0);
    const [first] = transactions;
    if (!first) return;
    this.view?.update(transactions);
    if (first.startState.doc !== this.state.doc) this.onTextChange(first.startState);
  }

  /** Called after a change to the text has been rendered, whichever view or program made it. */
  protected onTextChange(_previousState: EditorState) {}

  private dispatchTransactions(transactions: readonly Transaction[]) {
    for (const transaction of transactions) this.applyTransaction(transaction);
    this.document.commitTransactions(this, transactions);
  }

  private applyTransaction(transaction: Transaction) {
    if (transaction.startState !== this.state) throw new RangeError("the transaction starts from an outdated state");
    this.state = transaction.state;
    this.scrollTarget = this.scrollTarget?.map(transaction.changes);
    for (const position of transaction.docChanged ? this.capturedPositions : []) {
      position.caretOffset = transaction.changes.mapPos(position.caretOffset);
      position.scrollEffect = position.scrollEffect?.map(transaction.changes);
    }
    this.unrenderedTransactions.push(transaction);
  }
}
