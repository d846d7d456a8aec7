/**
 * Passes each result of the long poll `fetchNext` to `onResult`, while `isActive` returns true.
 *
 * Every long poll uses this loop, which creates no closure. When an async function has been suspended for some seconds,
 * WebKit (seen in 2.50) discards its code, and may then compile a closure in its loop with the first iteration's values
 * as constants.
 */
export async function poll<T>(fetchNext: () => Promise<T>, onResult: (result: T) => unknown, isActive: () => boolean) {
  while (isActive()) {
    const result = await fetchNext();
    if (isActive()) await onResult(result);
  }
}
