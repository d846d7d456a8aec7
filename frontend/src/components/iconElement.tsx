import type { LucideIcon } from "lucide-react";
import { createRoot } from "react-dom/client";
import { createElement } from "../lib/element";

/** Returns `Icon` as an element, for code outside React. An icon has no effects, so its root needs no unmount. */
export function createIconElement(Icon: LucideIcon) {
  const container = createElement("span", "icon-element");
  createRoot(container).render(<Icon size="100%" aria-hidden />);
  return container;
}
