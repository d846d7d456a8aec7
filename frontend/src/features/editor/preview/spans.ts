// Decorations for inline markup.

import { EditorView } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { isExternalUrl } from "../../../lib/links";
import { noteContext } from "../../../lib/noteContext";
import { findEmbed } from "../../../workspace/noteBlocks";
import { findFootnoteNumber } from "../markdown/footnotes";
import { isReferenceLabel, type Link, parseLinkNode, sliceText } from "../markdown/nodes";
import { showSource } from "./context";
import type { DecorationCollector, NodeDecorator } from "./decorationCollector";
import { Formula } from "./figures";
import { decorateHtmlTag } from "./html";
import { LiveBlock } from "./liveBlock";
import { getResourceKind, ResourceWidget } from "./media";
import { Embed, FootnoteLink, Glyph } from "./widgets";

const noSpellcheck = { spellcheck: "false" };

/** Returns a decorator for text between two identical marks. */
const createDelimitedDecorator =
  (className: string, attributes?: Record<string, string>): NodeDecorator =>
  (collector, node) => {
    collector.addMark(node.from, node.to, className, attributes);
    for (const mark of [node.firstChild, node.lastChild])
      if (mark) collector.addMarkup(mark.from, mark.to, collector.isRevealed(node));
  };

const decorateComment: NodeDecorator = (collector, { from, to }) => void collector.addMark(from, to, "md-comment");

const decorateLink: NodeDecorator = (collector, node) => {
  const link = parseLinkNode(collector.doc, node);
  if (!link) return;
  const isVisible = collector.isRevealed(node);
  if (link.embed && !collector.state.facet(showSource) && decorateEmbed(collector, node, link, isVisible) && !isVisible)
    return false;
  const { from, to } = link.from < link.to ? link : node;
  const kind = node.name === "FootnoteReference" ? "md-footnote-mark" : isExternalUrl(link.target) ? "md-web" : "";
  // A bare URL has no markup that would show that the caret is in it.
  collector.addMark(from, to, `md-link ${kind} ${isVisible ? "md-editing" : ""}`, {
    ...noSpellcheck,
    "data-target": link.target,
  });
  collector.addMarkup(node.from, from, isVisible);
  collector.addMarkup(to, node.to, isVisible);
  if (node.name !== "WikiLink" || isVisible || from > node.from + 3) return;
  const hashIndex = sliceText(collector.doc, link).indexOf("#");
  if (hashIndex >= 0)
    collector.replace(
      from + hashIndex,
      from + hashIndex + 1,
      hashIndex ? new Glyph(" › ", "md-link-separator") : undefined,
    );
};

function createEmbedWidget(target: string, sourcePath: string, label: string) {
  const kind = getResourceKind(target);
  if (kind) return new ResourceWidget(kind, target, label, sourcePath);
  if (isExternalUrl(target)) return null;
  const block = findEmbed(target);
  return block ? new LiveBlock(block, target, sourcePath, false) : new Embed(target, sourcePath);
}

/** Renders an embed instead of its markup, or after it if `isVisible`. An address that is being typed is not loaded. */
function decorateEmbed(collector: DecorationCollector, node: SyntaxNode, link: Link, isVisible: boolean): boolean {
  if ((isVisible && isExternalUrl(link.target)) || isReferenceLabel(link.target)) return false;
  const { path } = collector.state.facet(noteContext);
  const widget = createEmbedWidget(link.target, path, sliceText(collector.doc, link));
  if (!widget) return false;
  if (isVisible) collector.addWidget(node.to, widget);
  else collector.replace(node.from, node.to, widget);
  return true;
}

/** A block id is a link's anchor, so it is hidden in an embed or a preview, where it cannot be edited. */
const decorateBlockId: NodeDecorator = (collector, { from, to }) => {
  if (collector.state.facet(EditorView.editable)) collector.addMark(from, to, "md-block-id", noSpellcheck);
  else collector.replace(from, to);
};

export const spanDecorators: Record<string, NodeDecorator> = {
  Emphasis: createDelimitedDecorator("md-emphasis"),
  StrongEmphasis: createDelimitedDecorator("md-strong"),
  Strikethrough: createDelimitedDecorator("md-strikethrough"),
  Highlight: createDelimitedDecorator("md-highlight"),
  InlineCode: createDelimitedDecorator("md-inline-code", noSpellcheck),
  WikiLink: decorateLink,
  Link: decorateLink,
  Image: decorateLink,
  Autolink: decorateLink,
  URL: decorateLink,
  HTMLTag: decorateHtmlTag,
  ObsidianComment: decorateComment,
  ObsidianCommentBlock: decorateComment,
  Comment: decorateComment,
  BlockId: decorateBlockId,
  Escape: (collector, node) => void collector.addMarkup(node.from, node.from + 1, collector.isRevealed(node)),
  FootnoteReference(collector, node) {
    const link = parseLinkNode(collector.doc, node);
    if (link && collector.isRevealed(node)) return decorateLink(collector, node);
    if (link) {
      const label = sliceText(collector.doc, link);
      return void collector.replace(
        node.from,
        node.to,
        new FootnoteLink(label, findFootnoteNumber(collector.doc, label)),
      );
    }
    collector.addMark(node.from, node.to, "md-inline-footnote");
    collector.addMarkup(node.from, node.from + 1, collector.isRevealed(node));
  },
  Entity(collector, node) {
    if (collector.isRevealed(node)) return;
    const character = new DOMParser().parseFromString(`<p>${sliceText(collector.doc, node)}`, "text/html").body
      .textContent;
    collector.replace(node.from, node.to, new Glyph(character ?? "", ""));
  },
  Tag(collector, node) {
    const tag = collector.doc.sliceString(node.from + 1, node.to);
    collector.addMark(node.from, node.to, `md-tag ${collector.isRevealed(node) ? "md-editing" : ""}`, {
      ...noSpellcheck,
      "data-tag": tag,
    });
  },
  InlineMath(collector, node) {
    const text = sliceText(collector.doc, node);
    const delimiterLength = text.startsWith("$$") ? 2 : 1;
    if (collector.isRevealed(node)) collector.addMark(node.from, node.to, "md-inline-code", noSpellcheck);
    else
      collector.replace(
        node.from,
        node.to,
        new Formula(text.slice(delimiterLength, -delimiterLength), delimiterLength === 2),
      );
  },
};
