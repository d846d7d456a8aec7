// The only module that uses the globals through which Wails connects the page to Go.

import { type Api, serviceByMethod } from "./api.gen";
import { decodeBackendError } from "./errors";

export type * from "./api.gen";
export { BackendError } from "./errors";
export type * from "./events.gen";

declare global {
  interface Window {
    go: { desktop: Record<string, Record<string, (...args: unknown[]) => Promise<unknown>>> };
    runtime: {
      EventsOn<T>(name: string, listener: (payload: T) => void): () => void;
      ClipboardGetText(): Promise<string>;
      ClipboardSetText(text: string): Promise<boolean>;
    };
  }
}

/** The methods of all Go services. Calls run in no fixed order, and a Go error rejects with a BackendError. */
export const api = new Proxy({} as Api, {
  get:
    (_, method: keyof Api) =>
    async (...args: unknown[]) => {
      try {
        return await window.go.desktop[serviceByMethod[method]]?.[method]?.(...args);
      } catch (cause) {
        throw decodeBackendError(cause);
      }
    },
});

/** Listens for a signal from Go, until the returned function is called. */
export function onSignal<T = undefined>(name: string, listener: (payload: T) => void): () => void {
  return window.runtime.EventsOn(name, listener);
}

/** Returns the URL of the vault image that the link `target` resolves to from the note `from`. */
export function getImageUrl(target: string, from = ""): string {
  return `/vault/image?${new URLSearchParams({ target, from })}`;
}

export const readClipboardText = () => window.runtime.ClipboardGetText();

export const copyText = (text: string) => window.runtime.ClipboardSetText(text);
