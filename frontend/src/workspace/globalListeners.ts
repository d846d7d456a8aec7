// Global listeners that suppress the web view's browser behaviour, and add the desktop behaviour that it lacks.

import { discardStaleInput } from "../components/staleInput";
import { isModPressed, matchesShortcut } from "../lib/keys";
import { dispatchShortcut, runCommand } from "./commands";
import { openHref } from "./links";
import { mayContainFiles } from "./transfer";

const getTargetElement = (event: Event) => (event.target instanceof Element ? event.target : null);
const isTextField = (element: Element | null) => element?.matches("input, textarea") ?? false;

/** The default action of a link navigates the whole window, regardless of the content security policy. */
function interceptLink(event: MouseEvent) {
  const link = getTargetElement(event)?.closest("a");
  const href = link?.getAttribute("href") ?? link?.getAttribute("xlink:href");
  if (href == null || event.defaultPrevented) return;
  event.preventDefault();
  if (event.button <= 1) openHref(href, event.button === 1 || isModPressed(event));
}

/** The keys of the shortcuts that step through a sequence: tabs, history, changes, text size, undo and redo. */
const repeatableKeys = /^(Tab|Arrow\w+|F7|Equal|Minus|KeyZ|[=z-])$/i;

let lastKeyRanCommand = false;

/** Any other held shortcut runs once, since its repeats would act on whatever replaced its first target. */
function handleShortcut(event: KeyboardEvent) {
  if (event.repeat && !repeatableKeys.test(event.key) && !repeatableKeys.test(event.code)) {
    if (lastKeyRanCommand) event.preventDefault();
    return;
  }
  const wasHandled = event.defaultPrevented;
  dispatchShortcut(event);
  lastKeyRanCommand = event.defaultPrevented && !wasHandled;
}

export function installGlobalListeners() {
  discardStaleInput();
  window.addEventListener("click", interceptLink);
  window.addEventListener("auxclick", interceptLink);
  // The web view's own menu would offer to open a link or an image in place of the page.
  window.addEventListener(
    "contextmenu",
    (event) => getTargetElement(event)?.closest("a, img") && event.preventDefault(),
  );

  // A dropped file or URL would also replace the page.
  window.addEventListener("dragover", (event) => {
    if (event.defaultPrevented || getTargetElement(event)?.closest(":read-write")) return;
    event.preventDefault();
    if (event.dataTransfer) event.dataTransfer.dropEffect = "none";
  });
  window.addEventListener("drop", (event) => {
    if (!isTextField(getTargetElement(event)) || (event.dataTransfer && mayContainFiles(event.dataTransfer)))
      event.preventDefault();
  });

  window.addEventListener("keydown", handleShortcut);
  // WebKitGTK binds no key to undo in a plain field.
  window.addEventListener("keydown", (event) => {
    const editCommand = matchesShortcut("Mod+Z", event)
      ? "undo"
      : matchesShortcut("Mod+Shift+Z", event)
        ? "redo"
        : null;
    if (!editCommand || event.defaultPrevented || !isTextField(getTargetElement(event))) return;
    event.preventDefault();
    document.execCommand(editCommand);
  });
  window.addEventListener("mouseup", (event) => {
    if (event.button === 3 || event.button === 4) runCommand(event.button === 3 ? "back" : "forward");
  });
}
