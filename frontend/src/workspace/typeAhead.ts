import { isComposing } from "../lib/keys";

const bufferTimeoutMs = 3000;

/**
 * Buffers keystrokes while a note loads. The returned function stops that, and returns the text. So that no input
 * is blocked, a shortcut, a click or bufferTimeoutMs also stops it.
 */
export function bufferKeystrokes(): () => string {
  const controller = new AbortController();
  const stopBuffering = () => controller.abort();
  const characters: string[] = [];
  const bufferKey = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.key === "Escape" || isComposing(event)) return stopBuffering();
    if (event.key === "Backspace") characters.pop();
    else if (event.key === "Enter") characters.push(event.repeat ? "" : "\n");
    else if ([...event.key].length === 1) characters.push(event.key);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("keydown", bufferKey, { capture: true, signal: controller.signal });
  addEventListener("pointerdown", stopBuffering, { signal: controller.signal });
  setTimeout(stopBuffering, bufferTimeoutMs);
  return () => {
    stopBuffering();
    return characters.splice(0).join("");
  };
}
