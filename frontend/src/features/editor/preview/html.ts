// HTML in a note. A paragraph of block elements is rendered whole. Between inline tags, the text stays Markdown.

import type { EditorState } from "@codemirror/state";
import type { SyntaxNode } from "@lezer/common";
import { createElement } from "../../../lib/element";
import { noteContext } from "../../../lib/noteContext";
import {
  blockTags,
  getTarget,
  inlineTags,
  parseHtml,
  replacedTags,
  sanitizeHtml,
  sanitizeStyle,
} from "../../../lib/sanitizeHtml";
import { parseLinePrefix, sliceText } from "../markdown/nodes";
import type { DecorationCollector, NodeDecorator } from "./decorationCollector";
import { isControlEvent, releaseDetachedPlayers, renderResource } from "./media";
import { Glyph, Widget } from "./widgets";

const maxBlockLength = 100_000;
/** The most nodes that are searched for a closing tag, so that many unclosed tags take linear time. */
const maxSiblingCount = 100;

class HtmlWidget extends Widget<[html: string, notePath: string, className: string]> {
  toDOM() {
    const [html, notePath, className] = this.values;
    const content = sanitizeHtml(html, { renderResource: (resource) => renderResource(resource, notePath) });
    return createElement("span", className, ...content);
  }

  destroy() {
    queueMicrotask(releaseDetachedPlayers);
  }

  ignoreEvent(event: Event) {
    return isControlEvent(event);
  }
}

const getOpeningTagName = (text: string) => /^<([a-z][a-z\d]*)(?=[\s/>]|$)/i.exec(text)?.[1]?.toLowerCase() ?? "";

/** Whether `html` displays anything, and loses nothing, when it is rendered without the paragraphs after it. */
function isSelfContained(html: string) {
  const hasMarkdownLink = /\[\[|\]\(/.test(html);
  const hasUnclosedDetails = /<details/i.test(html) && !/<\/details>/i.test(html);
  return !hasMarkdownLink && !hasUnclosedDetails && /<(audio|hr|iframe|img|progress|video)|>\s*[^\s<]/i.test(html);
}

/** Returns the widget for `paragraph` if it starts with a block element, and null otherwise. */
export function createHtmlBlock(state: EditorState, paragraph: SyntaxNode) {
  const { doc } = state;
  const { from, to } = paragraph;
  const name = getOpeningTagName(doc.sliceString(from, Math.min(to, from + 12)));
  const isBlock = blockTags.has(name) || (replacedTags.has(name) && doc.lineAt(from).to < to);
  if (!isBlock || to - from > maxBlockLength) return null;
  const { quotes, marker } = parseLinePrefix(doc.lineAt(from).text);
  const html = quotes ? sliceText(doc, paragraph).replace(/^[ \t]*(> ?)+/gm, "") : sliceText(doc, paragraph);
  // A block widget would hide the marker of a list item.
  return !marker && isSelfContained(html)
    ? new HtmlWidget(html, state.facet(noteContext).path, "md-html-block md-figure")
    : null;
}

function findClosingTag({ doc }: DecorationCollector, openingTag: SyntaxNode, name: string) {
  let depth = 1;
  let node = openingTag.nextSibling;
  for (let count = 0; node && count < maxSiblingCount; count++, node = node.nextSibling) {
    const text = node.name === "HTMLTag" ? sliceText(doc, node).toLowerCase() : "";
    if (getOpeningTagName(text) === name) depth++;
    else if (text === `</${name}>`) depth--;
    if (depth === 0) return node;
  }
  return null;
}

const attributeCache = new Map<string, Record<string, string>>();

/** Returns the attributes for the text after the opening tag `tag`. They are needed again at each keystroke. */
function getMarkAttributes(tag: string): Record<string, string> {
  const cached = attributeCache.get(tag);
  if (cached) return cached;
  const attributes: Record<string, string> = {};
  const source = parseHtml(tag).firstElementChild;
  if (source instanceof HTMLElement) {
    const target = source.localName === "a" ? getTarget(source, "href") : "";
    const entries = Object.entries({ style: sanitizeStyle(source), title: source.title, "data-target": target });
    for (const [name, value] of entries) if (value) attributes[name] = value;
  }
  if (attributeCache.size > 500) attributeCache.clear();
  attributeCache.set(tag, attributes);
  return attributes;
}

const pairedBlockTags = new Set(["center", "div", "p", "summary"]);

export const decorateHtmlTag: NodeDecorator = (collector, node) => {
  const tag = sliceText(collector.doc, node);
  const name = getOpeningTagName(tag);
  const isPaired = inlineTags.has(name) || pairedBlockTags.has(name);
  const closingTag =
    isPaired || (replacedTags.has(name) && name !== "img") ? findClosingTag(collector, node, name) : null;
  const range = { from: node.from, to: (closingTag ?? node).to };
  const isVisible = collector.isRevealed(range);
  collector.addMark(node.from, node.to, "md-html", { spellcheck: "false" });
  if (name === "br" && !isVisible) {
    collector.replace(node.from, node.to, new Glyph("\n", "md-break"));
  } else if (replacedTags.has(name) && !isVisible) {
    const { path } = collector.state.facet(noteContext);
    collector.replace(range.from, range.to, new HtmlWidget(sliceText(collector.doc, range), path, "md-html-inline"));
  } else if (isPaired && closingTag) {
    const attributes = getMarkAttributes(tag);
    const linkClasses = attributes["data-target"] ? ` md-link${isVisible ? " md-editing" : ""}` : "";
    collector.addMark(node.to, closingTag.from, `md-html-${name}${linkClasses}`, attributes);
    for (const { from, to } of [node, closingTag]) collector.addMarkup(from, to, isVisible);
  }
  return false;
};
