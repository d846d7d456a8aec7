// Discards a click or a key press that was meant for a control which another has since replaced.

/** The default double-click interval of macOS and Windows, and about the time that it takes to react to a change. */
export const staleInputMs = 500;

const doubleClickRadiusPx = 8;

const controlSelector = `button, a[href], summary, label, select, input:is([type=checkbox], [type=radio]),
  [role=button], [role^=menuitem], [role=option], [role=tab], [role=treeitem]`;

/** React reuses an element for another action, such as Redo for Undo, so the label is part of a control's identity. */
interface ControlIdentity {
  element: Element | null;
  label: string;
}

function identifyControl(target: EventTarget | null): ControlIdentity {
  const canActivate = target instanceof Element && !target.matches("input:read-write, textarea");
  const element = canActivate ? target.closest(controlSelector) : null;
  return { element, label: element?.getAttribute("aria-label") ?? element?.textContent ?? "" };
}

const isSameControl = (a: ControlIdentity, b: ControlIdentity) => a.element === b.element && a.label === b.label;

function discardEvent(event: Event) {
  event.preventDefault();
  event.stopPropagation();
}

/** Returns a function that gives the control which was removed or relabelled under the pointer just before `event`. */
function trackReplacedControl(): (event: PointerEvent) => ControlIdentity | undefined {
  let hovered: (ControlIdentity & { bounds: DOMRect }) | undefined;
  let replaced: typeof hovered;
  let replacedAt = 0;
  const observer = new MutationObserver(() => {
    if (!hovered || (hovered.element?.isConnected && isSameControl(hovered, identifyControl(hovered.element)))) return;
    replaced = hovered;
    replacedAt = performance.now();
    observeControl(hovered.element);
  });

  // Only the control and its ancestors' child lists are observed, so typing and streaming cost nothing.
  function observeControl(target: EventTarget | null) {
    const { element, label } = identifyControl(target);
    observer.disconnect();
    hovered = element?.isConnected ? { element, label, bounds: element.getBoundingClientRect() } : undefined;
    if (!element?.isConnected) return;
    observer.observe(element, { subtree: true, childList: true, characterData: true, attributeFilter: ["aria-label"] });
    for (let parent = element.parentNode; parent; parent = parent.parentNode) {
      observer.observe(parent, { childList: true });
    }
  }
  addEventListener("pointerover", ({ target }) => observeControl(target), true);

  return ({ clientX: x, clientY: y, timeStamp }) => {
    if (!replaced || timeStamp - replacedAt >= staleInputMs) return undefined;
    const { left, right, top, bottom } = replaced.bounds;
    return left <= x && x <= right && top <= y && y <= bottom ? replaced : undefined;
  };
}

/** A press is meant for the control that took the first click of its series, or for one that has just been replaced. */
function discardStaleClicks() {
  const findReplacedControl = trackReplacedControl();
  let lastPress: PointerEvent | undefined;
  let intended = identifyControl(null);
  let isStalePress = false;

  function classifyPress(event: PointerEvent) {
    const pressed = identifyControl(event.target);
    const continuesSeries =
      lastPress?.button === event.button &&
      event.timeStamp - lastPress.timeStamp < staleInputMs &&
      Math.hypot(event.clientX - lastPress.clientX, event.clientY - lastPress.clientY) <= doubleClickRadiusPx;
    if (!continuesSeries) intended = (pressed.element && findReplacedControl(event)) ?? pressed;
    isStalePress = !isSameControl(intended, pressed);
    lastPress = event;
  }
  function classifyClick(event: MouseEvent) {
    const clicked = identifyControl(event.target);
    if (event.detail === 0)
      isStalePress = false; // from a key, a script or assistive technology
    else if (clicked.element === intended.element) isStalePress ||= clicked.label !== intended.label;
  }
  addEventListener("pointerdown", classifyPress, true);
  addEventListener("click", classifyClick, true);
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick"]) {
    addEventListener(type, (event) => isStalePress && discardEvent(event), true);
  }
}

const activationKeys = ["Enter", " ", "Escape", "Delete", "Backspace"];

/** A held activation key repeats only in the text that took its first press. A double press stays with its control. */
function discardStaleKeys() {
  let lastPress: KeyboardEvent | undefined;
  let intended = identifyControl(null);
  let intendedTarget: EventTarget | null = null;

  function isStaleKey(event: KeyboardEvent): boolean {
    const focused = identifyControl(event.target);
    if (event.repeat) {
      const editsText = event.target instanceof Element && event.target.matches(":read-write");
      const scrolls = event.key === " " && !focused.element;
      return event.key === "Escape" || event.target !== intendedTarget || !(editsText || scrolls);
    }
    const continuesSeries = lastPress?.key === event.key && event.timeStamp - lastPress.timeStamp < staleInputMs;
    if (continuesSeries && intended.element && focused.element && !isSameControl(intended, focused)) return true;
    intended = focused;
    intendedTarget = event.target;
    return false;
  }
  function filterKey(event: KeyboardEvent) {
    if (activationKeys.includes(event.key) && isStaleKey(event)) discardEvent(event);
    lastPress = event;
  }
  addEventListener("keydown", filterKey, true);
}

/** Installs the filters for the whole page. They run in the capture phase, ahead of every control's handler. */
export function discardStaleInput() {
  discardStaleClicks();
  discardStaleKeys();
}
