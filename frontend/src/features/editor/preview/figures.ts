// Formula and diagram widgets. Their libraries are large, so each loads on first use.

import { renderFormula } from "../../../components/formula";
import { formatError } from "../../../components/toast";
import { createElement } from "../../../lib/element";
import { Widget } from "./widgets";

const createErrorElement = (error: unknown) => createElement("span", "md-message", formatError(error));

export class Formula extends Widget<[source: string, display: boolean]> {
  toDOM() {
    const [source, displayMode] = this.values;
    const container = createElement("span", displayMode ? "md-formula md-figure" : "md-formula", source);
    renderFormula(container, source, displayMode);
    return container;
  }
}

const diagramCache = new Map<string, Promise<{ url: string; width: number }>>();
let diagramCount = 0;

/** Renders a diagram as an image, which cannot run scripts, handle clicks or fetch resources. */
async function renderDiagram(source: string, dark: boolean) {
  const { default: mermaid } = await import("mermaid");
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    theme: dark ? "dark" : "neutral",
    fontFamily: "sans-serif", // an image cannot use the page's fonts
  });
  const { svg } = await mermaid.render(`diagram-${diagramCount++}`, source);
  const svgElement = new DOMParser().parseFromString(svg, "text/html").querySelector("svg");
  if (!svgElement) throw new Error("This diagram is empty.");
  const url = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svgElement))}`;
  return { url, width: svgElement.viewBox.baseVal.width };
}

export class Diagram extends Widget<[source: string, dark: boolean]> {
  toDOM() {
    const container = createElement("span", "md-diagram md-figure", "Drawing…");
    const key = this.values.join();
    const rendering = diagramCache.get(key) ?? renderDiagram(...this.values);
    diagramCache.set(key, rendering);
    for (const oldest of diagramCache.keys()) if (diagramCache.size > 20) diagramCache.delete(oldest);
    rendering.then(
      ({ url, width }) =>
        container.replaceChildren(
          Object.assign(createElement("img"), { src: url, width, alt: "Diagram", draggable: false }),
        ),
      (error) => container.replaceChildren(createErrorElement(error)),
    );
    return container;
  }
}
