// The tooltip that previews a link's target on hover.

import type { EditorView } from "@codemirror/view";
import { getImageUrl } from "../../bridge";
import { createElement } from "../../lib/element";
import { isExternalUrl } from "../../lib/links";
import { isImage } from "../../lib/paths";
import { getSourcePath } from "../../workspace/links";
import { findDefinition, isReferenceLabel } from "./markdown/nodes";
import { createNoteContext, createReadOnlyView, renderExcerpt } from "./preview/excerpt";

const showDelayMs = 450;
const hideDelayMs = 200;
const maxWidthPx = 440;
const maxHeightPx = 320;
const marginPx = 6;

/** Renders `target` into `card`, and returns a cleanup function if one is needed. */
function renderTarget(
  card: HTMLElement,
  sourcePath: string,
  target: string,
  view: EditorView,
): (() => void) | undefined {
  if (isReferenceLabel(target)) {
    const definitionView = createReadOnlyView(
      card,
      findDefinition(view.state.doc, target)?.text ?? "Not defined in this note.",
      createNoteContext(sourcePath),
    );
    return () => definitionView.destroy();
  }
  if (isExternalUrl(target)) card.append(createElement("span", "muted", target.slice(0, 300)));
  else if (isImage(target))
    card.append(Object.assign(createElement("img"), { src: getImageUrl(target, sourcePath), alt: target }));
  else return renderExcerpt(card, sourcePath, target);
}

export function installLinkPreviews(root: HTMLElement, view: EditorView, signal: AbortSignal) {
  let hoveredElement: Element | null = null;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let removeCard: (() => void) | undefined;

  function hideCard() {
    clearTimeout(timer);
    removeCard?.();
    removeCard = undefined;
  }
  function showCard(link: HTMLElement) {
    hideCard();
    if (!link.isConnected) return;
    const linkRect = link.getBoundingClientRect();
    const card = createElement("div", "link-preview");
    card.role = "tooltip";
    card.dataset.note = getSourcePath(link);
    Object.assign(card.style, {
      maxWidth: `${maxWidthPx}px`,
      maxHeight: `${maxHeightPx}px`,
      left: `${Math.max(marginPx, Math.min(linkRect.left, innerWidth - maxWidthPx - marginPx))}px`,
    });
    if (linkRect.bottom + maxHeightPx + marginPx < innerHeight || linkRect.top < maxHeightPx)
      card.style.top = `${linkRect.bottom + marginPx}px`;
    else card.style.bottom = `${innerHeight - linkRect.top + marginPx}px`;
    root.append(card);
    const cleanUpTarget = renderTarget(card, getSourcePath(link), link.dataset.target ?? "", view);
    removeCard = () => {
      cleanUpTarget?.();
      card.remove();
    };
  }
  function onPointerMove({ target, buttons, type }: MouseEvent) {
    const eventElement = type === "mouseleave" ? null : (target as Element);
    const hoverTarget =
      eventElement?.closest<HTMLElement>(".link-preview") ??
      eventElement?.closest<HTMLElement>("[data-target]:not(.md-editing, .md-embed-title)") ??
      null;
    if (hoverTarget === hoveredElement) return;
    hoveredElement = hoverTarget;
    clearTimeout(timer);
    if (!hoverTarget) timer = setTimeout(hideCard, hideDelayMs);
    else if (!hoverTarget.matches(".link-preview") && !buttons) timer = setTimeout(showCard, showDelayMs, hoverTarget);
  }

  // Not mouseover, which also fires when typing moves a link under a stationary pointer.
  for (const type of ["mousemove", "mouseleave"] as const) root.addEventListener(type, onPointerMove, { signal });
  for (const type of ["keydown", "click"]) window.addEventListener(type, hideCard, { signal, capture: true });
  view.scrollDOM.addEventListener("scroll", hideCard, { signal });
  signal.addEventListener("abort", hideCard);
}
