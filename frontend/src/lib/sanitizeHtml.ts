// The sanitiser for HTML in notes and in formulas. It builds new elements from an allowlist, and copies no attribute
// that holds a script or an address, so its result runs nothing and requests nothing.

import { createElement } from "./element";
import { decodeDestination } from "./links";

const createSet = (names: string) => new Set(names.split(/\s+/));

export const inlineTags = createSet(
  "a abbr b big cite code del em font i ins kbd mark q s samp small span strike strong sub sup u var",
);
export const blockTags = createSet(`article aside blockquote caption center dd details div dl dt figcaption figure h1 h2
  h3 h4 h5 h6 hr li ol p pre section summary table tbody td tfoot th thead tr ul`);
/** The elements that display something other than their children. */
export const replacedTags = createSet("audio iframe img meter progress video");

const otherTags = createSet("br rp rt ruby");
const droppedTags = createSet("noscript script style template textarea title");
const allowedAttributes = ["colspan", "dir", "lang", "open", "rowspan", "start", "title"];

/** None of these takes a URL, or moves content out of its container. */
const allowedStyles = `background-color border-color border-radius border-style border-width color font-size font-style
  font-weight height opacity padding text-align text-decoration-line vertical-align width`.split(/\s+/);

/** The document of a DOMParser has no browsing context, so it runs and loads nothing. */
export const parseHtml = (html: string) => new DOMParser().parseFromString(html, "text/html").body;

/** Returns the allowed declarations of the style of `source`, including its `color` and `align` attributes. */
export function sanitizeStyle(source: HTMLElement): string {
  const { style } = createElement("span");
  style.color = source.getAttribute("color") ?? "";
  style.textAlign = source.getAttribute("align") ?? "";
  for (const name of allowedStyles) {
    const value = source.style.getPropertyValue(name);
    // A video's wrapper has no height, and relies on positioning, which is not allowed.
    if (value && !(name === "height" && Number.parseFloat(value) === 0)) style.setProperty(name, value);
  }
  return style.cssText;
}

/** Returns the address in the attribute `name` of `source`, in the form of a link's target. */
export const getTarget = (source: Element, name: string) =>
  decodeDestination(source.getAttribute(name)?.trim() ?? "").replace(/^\/\//, "https://");

/** Returns a link, which the page follows by its `data-target`. */
export function createLink(target: string, ...children: (Node | string)[]) {
  const link = createElement("span", "md-link", ...children);
  link.dataset.target = target;
  return link;
}

export interface HtmlResource {
  kind: "img" | "audio" | "video";
  target: string;
  alt: string;
  /** In pixels, or 0 for the natural width. */
  width: number;
}

export interface SanitizeOptions {
  /** Returns what stands for an image, a recording or a video. */
  renderResource(resource: HtmlResource): Node | string;
  /** Replaces line breaks with spaces, and block elements other than `div` and `p` with spans. */
  isSingleLine?: boolean;
}

function convertReplacedElement(source: HTMLElement, { renderResource }: SanitizeOptions): Node | string {
  const kind = source.localName;
  if (kind === "progress" || kind === "meter") {
    const progress = createElement("progress");
    for (const name of ["max", "value"]) progress.setAttribute(name, source.getAttribute(name) ?? "");
    return progress;
  }
  const alt = source.getAttribute("alt") ?? "";
  const target = getTarget(source.querySelector("source[src]") ?? source, "src");
  if (!target) return alt;
  if (kind !== "img" && kind !== "audio" && kind !== "video") return createLink(target, target);
  return renderResource({ kind, target, alt, width: Number(source.getAttribute("width")) || 0 });
}

function convertNode(source: Node, options: SanitizeOptions): Node | string {
  if (source.nodeType === Node.TEXT_NODE) return source.textContent ?? "";
  // This also drops comments, SVG and MathML.
  if (!(source instanceof HTMLElement) || droppedTags.has(source.localName)) return "";
  const tag = source.localName;
  if (replacedTags.has(tag)) return convertReplacedElement(source, options);
  if (tag === "br" && options.isSingleLine) return " ";
  const children = [...source.childNodes].map((child) => convertNode(child, options));
  const target = tag === "a" && getTarget(source, "href");
  if (target) return createLink(target, ...children);

  const isAllowedBlock = options.isSingleLine ? tag === "div" || tag === "p" : blockTags.has(tag);
  const isAllowed = isAllowedBlock || otherTags.has(tag) || (inlineTags.has(tag) && tag !== "a");
  const element = document.createElement(isAllowed ? tag : "span");
  for (const name of allowedAttributes) {
    const value = source.getAttribute(name);
    if (value !== null) element.setAttribute(name, value);
  }
  const style = sanitizeStyle(source);
  if (style) element.style.cssText = style;
  element.append(...children);
  return element;
}

export const sanitizeHtml = (html: string, options: SanitizeOptions) =>
  [...parseHtml(html).childNodes].map((node) => convertNode(node, options));
