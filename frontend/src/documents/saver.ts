// Synchronizes one note's text with its file. At most one request is in flight, and each response is applied as a
// minimal change set, mapped over the edits that were made during the request.

import { ChangeSet, type Text } from "@codemirror/state";
import type { Api, Draft, Editable, Saved } from "../bridge";
import { formatError } from "../components/toast";
import { TaskQueue } from "../lib/taskQueue";
import { computeChanges } from "../lib/textChanges";
import { sleep } from "../lib/time";

/** The two resolutions of a merge conflict. Both texts contain all the changes that did not conflict. */
export interface Conflict {
  kind: "conflict";
  hash: string;
  mine: string;
  theirs: string;
}

export type ConflictSide = "mine" | "theirs";

export type SaveState =
  { kind: "saved" | "saving" | "missing" } | { kind: "failed" | "read-only"; cause: string } | Conflict;

export type NoteStorage = Pick<Api, "LoadNote" | "SaveNote" | "DiscardDraft" | "RecreateNote">;

/** The text that a Saver saves. */
export interface TextBuffer {
  getText(): Text;
  /** Whether an input method composition is in progress, which a change to the text could break. */
  isComposing(): boolean;
  /** Applies changes from the file. They are not undoable, and must not be passed to Saver.recordEdit. */
  applyExternalChanges(changes: ChangeSet): void;
  /** Applies changes that the user chose, as an undoable edit. */
  applyUserChanges(changes: ChangeSet): void;
  onStateChange(state: SaveState): void;
  onWarning(message: string): void;
}

const idleDelayMs = 400;
/** Leaves time for the write within the documented limit of two seconds. */
const maxDelayMs = 1500;
const afterPaintDelayMs = 15;
const retryDelayMs = 3000;
const compositionPollMs = 50;

export class Saver {
  state: SaveState;
  /** Whether the buffer holds text that the file does not. */
  isDirty: boolean;
  /** The hash of the file version that the buffer is based on. */
  private baseHash: string;
  /** Whether the file may have changed since the last request. */
  private isStale = false;
  private editsDuringSave: ChangeSet | null = null;
  /** Previous paths of the note that may still have a draft. */
  private readonly obsoleteDraftPaths = new Set<string>();
  private readonly queue = new TaskQueue();
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** The latest start time of the next save, or null if no edit awaits one. */
  private deadline: number | null = null;
  private activeFlushCount = 0;
  private isClosed = false;

  constructor(
    public path: string,
    file: Editable,
    private readonly buffer: TextBuffer,
    private readonly storage: NoteStorage,
  ) {
    this.baseHash = file.draft?.base ?? file.hash;
    this.isDirty = file.draft !== undefined;
    this.state = this.isDirty ? { kind: "saving" } : getIdleState(file);
    if (this.isDirty) this.scheduleSync(0);
  }

  /** Records a change that the user made to the buffer, and schedules a save. */
  recordEdit(changes: ChangeSet) {
    this.editsDuringSave &&= this.editsDuringSave.compose(changes);
    this.isDirty = true;
    if (this.state.kind === "saved") this.setState({ kind: "saving" });
    this.deadline ??= performance.now() + maxDelayMs;
    const remainingMs = this.deadline - performance.now();
    // During continuous typing, save just after a keystroke, where the save is least likely to delay the next one.
    this.scheduleSync(remainingMs < idleDelayMs ? Math.min(afterPaintDelayMs, remainingMs) : idleDelayMs);
  }

  /** Records that the file may have changed. This Saver's own writes are recognized by their hash. */
  markStale() {
    this.isStale = true;
    if (this.deadline === null) this.sync(); // otherwise the scheduled save merges the change
  }

  /** Records that the file has moved to `path`. */
  setPath(path: string) {
    if (this.isDirty) this.obsoleteDraftPaths.add(this.path);
    this.obsoleteDraftPaths.delete(path);
    this.path = path;
    this.markStale();
  }

  /** Resolves once the current text is in the file, or else in a draft. */
  async flush() {
    this.activeFlushCount++;
    await this.sync();
    this.activeFlushCount--;
  }

  /** Whether the file or the draft holds the buffer's text. It reads both back, and counts a failed read as false. */
  async isStored(): Promise<boolean> {
    let isStored = false;
    await this.enqueueStep(async () => {
      const file = this.isDirty ? await this.storage.LoadNote(this.path, "").catch(() => undefined) : undefined;
      const text = this.buffer.getText().toString();
      isStored = !this.isDirty || file?.draft?.text === text || (file?.text === text && file.hash !== "");
    });
    return isStored || this.isClosed;
  }

  /** Resolves the current conflict. If the file has changed again since, the state becomes the new conflict. */
  resolveConflict(side: ConflictSide): Promise<void> {
    const displayedState = this.state;
    return this.enqueueStep(async () => {
      if (displayedState.kind === "conflict") await this.save({ side, hash: displayedState.hash });
      if (this.state.kind === "saving") await this.save();
    });
  }

  /**
   * Merges the edits of an earlier draft into the note, by saving the draft over the file. This can cause a conflict.
   * Resolves with false, and changes nothing, if the buffer's own text cannot be saved first.
   */
  async mergeDraft({ base, text }: Draft): Promise<boolean> {
    let hasStarted = false;
    await this.enqueueStep(async () => {
      while (this.isDirty && this.state.kind === "saving") await this.save();
      if (this.state.kind !== "saved") return;
      hasStarted = true;
      this.buffer.applyExternalChanges(computeChanges(this.buffer.getText().toString(), text));
      this.baseHash = base;
      this.isDirty = true;
      await this.save();
    });
    return hasStarted;
  }

  /** Saves the text at the path of the deleted file. */
  recreateFile(): Promise<void> {
    return this.enqueueStep(async () => {
      await this.storage.RecreateNote(this.path, this.baseHash, this.buffer.getText().toString());
      await this.save();
    });
  }

  /** Permanently deletes the drafts of the unsaved text, and closes the Saver. */
  discardDrafts(): Promise<void> {
    return this.enqueueStep(async () => {
      this.obsoleteDraftPaths.add(this.path);
      await this.discardObsoleteDrafts();
      this.close();
    });
  }

  close() {
    this.isClosed = true;
    clearTimeout(this.timer);
  }

  private scheduleSync(delayMs: number) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sync(), delayMs);
  }

  private sync(): Promise<void> {
    const saveOrReload = async () => {
      this.deadline = null; // also if not dirty: edits during a save can cancel out
      if (this.isDirty) await this.save();
      else if (this.isStale) await this.reload();
    };
    return this.queue.enqueueLatest(() => this.runStep(saveOrReload));
  }

  private enqueueStep(step: () => Promise<void>): Promise<void> {
    return this.queue.enqueue(() => this.runStep(step));
  }

  /** Runs `step` unless the Saver is closed. An error becomes the state "failed". */
  private async runStep(step: () => Promise<void>) {
    if (this.isClosed) return;
    try {
      await step();
    } catch (error) {
      this.scheduleRetry({ kind: "failed", cause: formatError(error) });
    }
    this.editsDuringSave = null;
  }

  /** `resolution` applies only if the file still has the hash of the conflict that the user saw. */
  private async save(resolution?: { side: ConflictSide; hash: string }) {
    let sentText: string;
    let result: Saved;
    do {
      clearTimeout(this.timer);
      this.deadline = null;
      this.isStale = false;
      sentText = this.buffer.getText().toString();
      this.editsDuringSave = ChangeSet.empty(sentText.length);
      result = await this.storage.SaveNote(this.path, this.baseHash, sentText);
    } while (result.outcome === "busy");

    const { outcome, hash, text = "", theirs = "", warning } = result;
    if (warning) this.buffer.onWarning(warning);
    if (outcome === "missing") {
      this.scheduleRetry({ kind: "missing" });
    } else if (outcome === "conflict" && resolution?.hash !== hash) {
      this.setState({ kind: "conflict", hash, mine: text, theirs });
    } else {
      const unsavedEdits =
        outcome === "saved" ? this.editsDuringSave : await this.rebaseEdits(computeChanges(sentText, text));
      this.baseHash = hash;
      this.isDirty = !unsavedEdits.empty || outcome === "conflict";
      this.setState({ kind: this.isDirty ? "saving" : "saved" });
      if (outcome === "conflict" && resolution?.side === "theirs") {
        this.buffer.applyUserChanges(computeChanges(text, theirs).map(unsavedEdits));
      }
    }
    if (!warning) await this.discardObsoleteDrafts();
  }

  /** Applies `externalChanges` to the buffer, and returns the edits made during the save, mapped over them. */
  private async rebaseEdits(externalChanges: ChangeSet): Promise<ChangeSet> {
    while (this.buffer.isComposing() && this.activeFlushCount === 0) await sleep(compositionPollMs);
    const edits = this.editsDuringSave ?? ChangeSet.empty(externalChanges.length);
    this.buffer.applyExternalChanges(externalChanges.map(edits));
    return edits.map(externalChanges, true);
  }

  private async reload() {
    this.isStale = false;
    const file = await this.storage.LoadNote(this.path, this.baseHash);
    if (this.isDirty) return; // the scheduled save merges, and can report a conflict
    if (!file.missing && file.hash !== this.baseHash) {
      if (this.buffer.isComposing()) {
        this.isStale = true;
        this.scheduleSync(idleDelayMs);
        return;
      }
      this.buffer.applyExternalChanges(computeChanges(this.buffer.getText().toString(), file.text));
      this.baseHash = file.hash;
    }
    if (file.warning) this.buffer.onWarning(file.warning);
    this.setState(getIdleState(file));
  }

  /** Call it only once the text is stored under the current path, or is being discarded. */
  private async discardObsoleteDrafts() {
    for (const path of this.obsoleteDraftPaths) {
      await this.storage.DiscardDraft(path);
      this.obsoleteDraftPaths.delete(path);
    }
  }

  private scheduleRetry(state: SaveState) {
    this.setState(state);
    this.isStale = true;
    if (this.deadline === null) this.scheduleSync(retryDelayMs);
  }

  private setState(state: SaveState) {
    this.state = state;
    this.buffer.onStateChange(state);
  }
}

/** The state of a buffer that has no unsaved edits. */
function getIdleState({ missing, read_only }: Editable): SaveState {
  if (missing) return { kind: "missing" };
  return read_only ? { kind: "read-only", cause: formatError(read_only) } : { kind: "saved" };
}
