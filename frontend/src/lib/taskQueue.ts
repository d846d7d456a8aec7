type Task<T> = () => T | Promise<T>;

/** Runs asynchronous tasks one at a time, in the order of submission. A rejected task does not stop the queue. */
export class TaskQueue {
  private tail: Promise<void> = Promise.resolve();
  /** The task from enqueueLatest that has not started yet. */
  private pendingLatest: { task: Task<void>; result: Promise<void> } | undefined;

  /** Runs `task` after every earlier task has settled, and settles with its result. */
  enqueue<T>(task: Task<T>): Promise<T> {
    const result = this.tail.then(task);
    // `tail` marks `result` as handled. The caller gets a derived promise, so that a rejection that it ignores still
    // raises `unhandledrejection`, which the page reports.
    const callerResult = result.then((value) => value);
    const ignoreResult = () => {};
    this.tail = result.then(ignoreResult, ignoreResult);
    return callerResult;
  }

  /**
   * Like enqueue, but `task` replaces an earlier task from this method that has not started, and takes its position.
   * Both callers receive the result of the task that runs.
   */
  enqueueLatest(task: Task<void>): Promise<void> {
    if (this.pendingLatest) {
      this.pendingLatest.task = task;
      return this.pendingLatest.result;
    }
    const result: Promise<void> = this.enqueue(() => {
      this.pendingLatest = undefined;
      return pending.task();
    });
    const pending = { task, result };
    this.pendingLatest = pending;
    return result;
  }

  /** Resolves once every task that was submitted before this call has settled. It never rejects. */
  waitForPending(): Promise<void> {
    return this.tail;
  }
}
