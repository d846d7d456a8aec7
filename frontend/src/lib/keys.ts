// A shortcut has the form "Mod+Shift+F". Mod is Cmd on macOS and Ctrl elsewhere; the last part is a KeyboardEvent.key.

export const isMac = navigator.platform.startsWith("Mac");

type KeyPress = Pick<
  KeyboardEvent,
  "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey" | "getModifierState"
>;

const punctuationByCode: Record<string, string> = {
  Backquote: "`",
  Backslash: "\\",
  Comma: ",",
  Period: ".",
  Slash: "/",
};

function getKeyName({ key, code }: KeyPress): string {
  if (code === "Tab") return code; // GTK gives Shift+Tab no name
  if (key !== "Dead" && /^[ -~]+$/.test(key)) return key;
  // For a non-Latin layout or a dead key, use the physical key.
  return punctuationByCode[code] ?? code.replace(/^(Key|Digit)/, "");
}

/**
 * Whether `press` types a character with AltGr. Windows reports AltGr as Ctrl+Alt, and treats Ctrl+Alt as AltGr.
 * A letter of a non-Latin script is the key's unmodified value, so that press is a shortcut.
 */
function isAltGraphInput(press: KeyPress): boolean {
  if (press.getModifierState("AltGraph")) return true;
  if (!press.ctrlKey || !press.altKey) return false;
  return press.key === "Dead" || /^(?![ -~])(\p{Script=Latin}|\p{Script=Common})$/u.test(press.key);
}

/** On macOS, Cmd+H hides the application. */
export const getReplaceShortcut = (mac = isMac) => (mac ? "Mod+Alt+F" : "Mod+H");

export function matchesShortcut(shortcut: string, press: KeyPress, mac = isMac): boolean {
  if (!mac && isAltGraphInput(press)) return false;
  const parts = shortcut.split("+");
  const hasModifier = (modifier: string) => parts.includes(modifier);
  return (
    parts.at(-1)?.toLowerCase() === getKeyName(press).toLowerCase() &&
    press.ctrlKey === (hasModifier("Ctrl") || (hasModifier("Mod") && !mac)) &&
    press.metaKey === (hasModifier("Mod") && mac) &&
    press.altKey === hasModifier("Alt") &&
    press.shiftKey === hasModifier("Shift")
  );
}

const keyLabels: Record<string, string> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  ...(isMac ? { Mod: "⌘", Ctrl: "⌃", Alt: "⌥", Shift: "⇧" } : { Mod: "Ctrl" }),
};

/** Formats `shortcut` in this platform's notation. */
export function formatShortcut(shortcut: string): string {
  return shortcut
    .split("+")
    .map((part) => keyLabels[part] ?? part)
    .join(isMac ? "" : " ");
}

/** Whether the platform's Mod key is down. */
export function isModPressed(event: { ctrlKey: boolean; metaKey: boolean }): boolean {
  return isMac ? event.metaKey : event.ctrlKey;
}

/** Whether `event` is part of an input method composition. WebKit ends the composition before its last keydown. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}
