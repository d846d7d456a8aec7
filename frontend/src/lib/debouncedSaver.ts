import { TaskQueue } from "./taskQueue";

export interface DebouncedSaverOptions {
  /** Writes the current state. Calls never overlap, so an older state cannot overwrite a newer one. */
  save(): Promise<unknown>;
  /** Receives the first error of each series of failed saves. */
  onError(error: unknown): void;
  /** The time from the last call of schedule to the save. */
  delayMs: number;
  /** The maximum time from the first call of schedule to the save. There is no limit by default. */
  maxDelayMs?: number;
}

/** Saves a state after its changes pause. */
export class DebouncedSaver {
  private readonly queue = new TaskQueue();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private deadline: number | undefined;
  private lastSaveFailed = false;

  constructor(private readonly options: DebouncedSaverOptions) {}

  /** Records that the state has changed. */
  schedule() {
    const { delayMs, maxDelayMs = Number.POSITIVE_INFINITY } = this.options;
    this.deadline ??= performance.now() + maxDelayMs;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), Math.min(delayMs, this.deadline - performance.now()));
  }

  /** Saves without the delay. Resolves once a save that started after this call has ended. It never rejects. */
  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.deadline = undefined;
    return this.queue.enqueueLatest(() => this.runSave());
  }

  private async runSave() {
    try {
      await this.options.save();
      this.lastSaveFailed = false;
    } catch (error) {
      if (!this.lastSaveFailed) this.options.onError(error);
      this.lastSaveFailed = true;
    }
  }
}
