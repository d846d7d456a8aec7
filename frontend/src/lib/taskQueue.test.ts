import * as fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { TaskQueue } from "./taskQueue";
import { sleep } from "./time";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("tasks never overlap, run in order, and give each caller its own result or error", async () => {
  const taskSpec = fc.record({ durationMs: fc.nat(30), fails: fc.boolean() });
  const property = fc.property(fc.array(taskSpec), async (specs) => {
    const queue = new TaskQueue();
    const log: string[] = [];
    const results = Promise.allSettled(
      specs.map(({ durationMs, fails }, index) =>
        queue.enqueue(async () => {
          log.push(`start ${index}`);
          await sleep(durationMs);
          log.push(`end ${index}`);
          if (fails) throw index;
          return index;
        }),
      ),
    );
    await vi.runAllTimersAsync();
    expect(log).toEqual(specs.flatMap((_, index) => [`start ${index}`, `end ${index}`]));
    expect(await results).toEqual(
      specs.map(({ fails }, index) =>
        fails ? { status: "rejected", reason: index } : { status: "fulfilled", value: index },
      ),
    );
  });
  await fc.assert(property, { seed: 1 });
});

test("enqueueLatest replaces a waiting task, but not a running one", async () => {
  const queue = new TaskQueue();
  const finished: string[] = [];
  const submitTask = (name: string) => queue.enqueueLatest(() => sleep(10).then(() => void finished.push(name)));
  submitTask("running");
  await vi.advanceTimersByTimeAsync(5);
  const finishedForReplaced = submitTask("replaced").then(() => [...finished]);
  submitTask("latest");
  await vi.runAllTimersAsync();
  expect(await finishedForReplaced).toEqual(["running", "latest"]);
});

test("waitForPending resolves after a task that rejects", async () => {
  const queue = new TaskQueue();
  const onError = vi.fn();
  queue.enqueue(() => Promise.reject(new Error("failed"))).catch(onError);
  await queue.waitForPending();
  expect(onError).toHaveBeenCalledOnce();
});
