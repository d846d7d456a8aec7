// At launch, the restored note renders first. The panel and its CLI start after it.

import { sleep } from "../lib/time";
import { getActiveNote } from "./workspace";

const firstNoteTimeoutMs = 1000;

/** The benchmarks read this performance mark. */
const markName = "note";

const renderEvents = new EventTarget();

const hasRenderedNote = () => performance.getEntriesByName(markName).length > 0;

export function markNoteRendered() {
  if (hasRenderedNote()) return;
  requestAnimationFrame(() => {
    performance.mark(markName);
    renderEvents.dispatchEvent(new Event(markName));
  });
}

/** Resolves once the active note has rendered, or after firstNoteTimeoutMs. With no active note, it does not wait. */
export function waitForFirstNote(): Promise<unknown> {
  if (!getActiveNote() || hasRenderedNote()) return sleep(0);
  const rendered = new Promise((resolve) => renderEvents.addEventListener(markName, resolve, { once: true }));
  return Promise.race([rendered, sleep(firstNoteTimeoutMs)]);
}
