// Synchronizes the editor's marks with the history, and keeps or reverts them one at a time.

import { isolateHistory } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { EditorView, ViewPlugin } from "@codemirror/view";
import { createStore, type StoreApi } from "zustand";
import { api, type Tracked } from "../../bridge";
import { showError } from "../../components/toast";
import type { Document } from "../../documents/document";
import { saveAllDocuments } from "../../documents/documentStore";
import { type DocumentView, getDocumentView } from "../../documents/documentView";
import { TaskQueue } from "../../lib/taskQueue";
import { onVaultChange } from "../../workspace/vaultChanges";
import { useWorkspace } from "../../workspace/workspace";
import { markDecorations } from "./decorations";
import { type ChangeMark, findMarkAtCaret, getMarks, setTracked, trackingField } from "./marks";
import { requestReviewRefresh } from "./pendingStore";

interface TrackerState {
  /** Absent while the view is not mounted. */
  tracker?: Tracker;
  tracked?: Tracked;
  markCount: number;
}

const emptyState: TrackerState = { markCount: 0 };
const storesByView = new WeakMap<DocumentView, StoreApi<TrackerState>>();

/** Returns the store of `documentView`'s tracker. Each pane that shows a note has its own. */
export function getTrackerStore(documentView: DocumentView): StoreApi<TrackerState> {
  const store = storesByView.get(documentView) ?? createStore(() => emptyState);
  storesByView.set(documentView, store);
  return store;
}

export class Tracker {
  private readonly document: Document;
  private readonly store: StoreApi<TrackerState>;
  private readonly resolutionQueue = new TaskQueue();
  private readonly unsubscribers: (() => void)[];

  constructor(
    readonly view: EditorView,
    readonly path: string,
  ) {
    const documentView = getDocumentView(view.state);
    this.document = documentView.document;
    this.store = getTrackerStore(documentView);
    // The error is ignored because ChangeList reports an unreadable history.
    const refreshSilently = () => this.document.refreshTrackedChanges().catch(() => {});
    const handleDestination = (destination = useWorkspace.getState().destination) => {
      if (destination?.path !== path || destination.paneId !== documentView.paneId || !destination.change) return;
      refreshSilently().then(() => this.goToMark(getMarks(view.state)[0]));
    };
    this.unsubscribers = [
      this.document.trackedChanges.subscribe((tracked) => this.applyTracked(tracked)),
      onVaultChange(({ paths, all }) => (all || paths.length === 0 || paths.includes(path)) && refreshSilently()),
      useWorkspace.subscribe(
        (current, previous) => current.destination !== previous.destination && handleDestination(current.destination),
      ),
    ];
    this.store.setState({ ...emptyState, tracker: this }, true);
    refreshSilently();
    handleDestination();
  }

  /** False once the view has been unmounted. */
  private get isActive() {
    return this.store.getState().tracker === this;
  }

  update() {
    const { tracked, marks = [] } = this.view.state.field(trackingField, false) ?? {};
    const stored = this.store.getState();
    const hasChanged = tracked !== stored.tracked || marks.length !== stored.markCount;
    if (this.isActive && hasChanged) this.store.setState({ tracked, markCount: marks.length });
  }

  destroy() {
    for (const unsubscribe of this.unsubscribers) unsubscribe();
    if (this.isActive) this.store.setState(emptyState, true);
  }

  /** Skips the dispatch if the note had no unreviewed changes, and still has none. */
  private applyTracked(tracked?: Tracked) {
    if (!tracked || !this.isActive) return;
    if (tracked.file || this.store.getState().tracked?.file) this.view.dispatch({ effects: setTracked.of(tracked) });
  }

  private goToMark(mark?: ChangeMark) {
    if (!mark || !this.isActive) return;
    const effects = EditorView.scrollIntoView(mark.from, { y: "nearest", yMargin: 160 });
    this.view.focus();
    this.view.dispatch({ selection: { anchor: mark.from }, effects, filter: false });
  }

  /** Moves the caret to the next or the previous change, wrapping at the ends. */
  goToAdjacentChange(forward: boolean) {
    const marks = getMarks(this.view.state);
    const { head } = this.view.state.selection.main;
    if (forward) this.goToMark(marks.find(({ from }) => from > head) ?? marks[0]);
    else this.goToMark(marks.findLast(({ to }) => to < head) ?? marks.at(-1));
  }

  /** Keeps or reverts the change at the caret, then moves to the next. Calls are serialized. */
  resolveChange(shouldRevert: boolean) {
    this.resolutionQueue.enqueue(() => this.applyResolution(shouldRevert)).catch(showError);
  }

  private async applyResolution(shouldRevert: boolean) {
    await saveAllDocuments();
    await this.document.refreshTrackedChanges();
    const { view } = this;
    const mark = findMarkAtCaret(view.state);
    const tracked = view.state.field(trackingField, false)?.tracked;
    if (!mark || !tracked || !this.isActive || (shouldRevert && view.state.readOnly)) return;
    // A mark split by unsaved typing covers only part of its piece, but SettleChange resolves the whole piece.
    if (tracked.hunks?.[mark.pieceIndex]?.new !== view.state.sliceDoc(mark.from, mark.to))
      throw new Error("This change holds text that is not saved. Save the note first.");
    const resolution = api.ResolveHunk(tracked.file, tracked.hash, mark.pieceIndex, shouldRevert);
    if (shouldRevert) {
      const changes = { from: mark.from, to: mark.to, insert: mark.oldText };
      view.dispatch({
        changes,
        selection: { anchor: mark.from },
        filter: false,
        annotations: isolateHistory.of("full"),
      });
    }
    await resolution;
    await saveAllDocuments();
    await this.document.refreshTrackedChanges();
    requestReviewRefresh();
    this.goToAdjacentChange(true);
  }
}

export const trackChanges = (path: string): Extension => [
  trackingField,
  markDecorations,
  ViewPlugin.define((view) => new Tracker(view, path)),
];
