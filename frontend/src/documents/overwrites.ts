import { createStore } from "zustand";
import type { Api, Overwrite } from "../bridge";
import { TaskQueue } from "../lib/taskQueue";
import type { Saver } from "./saver";

/** Saved edits to a note that another program replaced with a stale copy, until they are restored or dismissed. */
export class Overwrites {
  /** The overwrites that can be restored, the latest first. */
  readonly restorable = createStore<Overwrite[]>(() => []);
  private readonly dismissedRevs = new Set<number>();
  private readonly queue = new TaskQueue();

  constructor(
    private readonly saver: Saver,
    private readonly backend: Pick<Api, "FindOverwrite">,
  ) {}

  /** Queries the history for the last external write. */
  refresh() {
    const findOverwrite = async () => {
      const latest = await this.backend.FindOverwrite(this.saver.path);
      const others = this.restorable.getState().filter(({ revision: rev }) => rev !== latest.revision);
      const isRestorable = latest.draft && !this.dismissedRevs.has(latest.revision);
      this.restorable.setState(isRestorable ? [latest, ...others] : others, true);
    };
    this.queue.enqueue(findOverwrite).catch(() => {}); // the list of changes reports a history that cannot be read
  }

  dismiss({ revision: rev }: Overwrite) {
    this.dismissedRevs.add(rev);
    this.restorable.setState((overwrites) => overwrites.filter((overwrite) => overwrite.revision !== rev), true);
  }

  async restore(overwrite: Overwrite) {
    if (!overwrite.draft || this.dismissedRevs.has(overwrite.revision)) return;
    this.dismiss(overwrite); // before the merge, so that a second click does not merge the draft again
    const isMerged = await this.saver.mergeDraft(overwrite.draft);
    if (isMerged) return;
    this.dismissedRevs.delete(overwrite.revision);
    this.restorable.setState((overwrites) => [overwrite, ...overwrites], true);
  }
}
