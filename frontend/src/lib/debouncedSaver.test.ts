import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { DebouncedSaver } from "./debouncedSaver";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test.each([
  { maxDelayMs: undefined, expectedSaveCount: 1 },
  { maxDelayMs: 250, expectedSaveCount: 4 },
])("continuous changes with maxDelayMs $maxDelayMs save $expectedSaveCount times", async (testCase) => {
  const save = vi.fn(async () => {});
  const saver = new DebouncedSaver({ save, onError: vi.fn(), delayMs: 150, maxDelayMs: testCase.maxDelayMs });
  for (let changeCount = 0; changeCount < 10; changeCount++) {
    saver.schedule();
    await vi.advanceTimersByTimeAsync(100);
  }
  await vi.runAllTimersAsync();
  expect(save).toHaveBeenCalledTimes(testCase.expectedSaveCount);
});

test("a flush during a slow save writes the newer state last, and cancels the timer", async () => {
  const written: number[] = [];
  let state = 1;
  async function save() {
    const snapshot = state;
    await new Promise((resolve) => setTimeout(resolve, snapshot === 1 ? 100 : 1));
    written.push(snapshot);
  }
  const saver = new DebouncedSaver({ save, onError: vi.fn(), delayMs: 500 });
  saver.flush();
  await vi.advanceTimersByTimeAsync(10);
  state = 2;
  saver.schedule();
  const writtenAtFlush = saver.flush().then(() => [...written]);
  await vi.runAllTimersAsync();
  expect(await writtenAtFlush).toEqual([1, 2]);
  expect(written).toEqual([1, 2]);
});

test("only the first error of a series is reported", async () => {
  const onError = vi.fn();
  const save = vi.fn();
  save.mockRejectedValueOnce("first").mockRejectedValueOnce("second");
  save.mockResolvedValueOnce(undefined).mockRejectedValueOnce("third");
  const saver = new DebouncedSaver({ save, onError, delayMs: 10 });
  for (let saveCount = 0; saveCount < 4; saveCount++) await saver.flush();
  expect(onError.mock.calls).toEqual([["first"], ["third"]]);
});
