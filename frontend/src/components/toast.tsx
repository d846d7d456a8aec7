import { X } from "lucide-react";
import { create } from "zustand";
import { Button, IconButton } from "./Button";

interface ToastOptions {
  action?: { label: string; run(): void };
  /** An error toast stays until it is dismissed. */
  isError?: boolean;
  /** Makes another toast stay too. */
  isPersistent?: boolean;
}

interface Toast extends ToastOptions {
  text: string;
}

const useToasts = create<Toast[]>(() => []);

function dismissToast(entry: Toast) {
  useToasts.setState((toasts) => toasts.filter((other) => other !== entry), true);
}

/** Shows a short message at the bottom of the window. */
export function showToast(text: string, options: ToastOptions = {}) {
  const entry = { text, ...options };
  useToasts.setState((toasts) => [...toasts.filter((other) => other.text !== text).slice(-2), entry], true);
  if (!options.isError && !options.isPersistent) setTimeout(dismissToast, options.action ? 10_000 : 4000, entry);
}

/** Formats `error` as a sentence. Go's messages start in lower case. */
export function formatError(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.replace(/^[a-z](?=[a-z]* )/, (firstLetter) => firstLetter.toUpperCase());
}

/** Displays `error` in a toast: `promise.catch(showError)`. */
export function showError(error: unknown) {
  showToast(formatError(error), { isError: true });
}

export function Toasts() {
  return (
    <div className="toasts" aria-live="polite">
      {useToasts().map((entry) => (
        <div key={entry.text} className={entry.isError ? "toast failed" : "toast"}>
          <span>{entry.text}</span>
          {entry.action && (
            <Button
              onClick={() => {
                dismissToast(entry);
                entry.action?.run();
              }}
            >
              {entry.action.label}
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(entry)} />
        </div>
      ))}
    </div>
  );
}
