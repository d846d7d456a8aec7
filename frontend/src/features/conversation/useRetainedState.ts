import { useState } from "react";

const retainedValues = new Map<string, unknown>();

/**
 * State that outlives its component, so that half-typed text survives a change of tab or conversation.
 * `key` must not change while the component is mounted. Setting null frees the entry.
 */
export function useRetainedState<T>(key: string): [T | null, (value: T | null) => void] {
  const [value, setValue] = useState(() => (retainedValues.get(key) ?? null) as T | null);
  function setRetainedValue(next: T | null) {
    if (next === null) retainedValues.delete(key);
    else retainedValues.set(key, next);
    setValue(next);
  }
  return [value, setRetainedValue];
}

/** Frees the entry of a component that will not be mounted again. */
export const discardRetainedState = (key: string) => retainedValues.delete(key);
