// Helpers that interpret the nodes of the syntax tree.

import type { Text } from "@codemirror/state";
import type { SyntaxNode, SyntaxNodeRef } from "@lezer/common";
import { decodeDestination, isExternalUrl, splitWikiLink } from "../../../lib/links";

export const sliceText = (doc: Text, { from, to }: { from: number; to: number }) => doc.sliceString(from, to);

/** Returns 1 to 6 for a heading node, and 0 for any other node. */
export const getHeadingLevel = ({ name }: SyntaxNodeRef) => Number(/Heading(\d)$/.exec(name)?.[1] ?? 0);

/** Parses the start of a line: quote marks, indentation, list marker and task checkbox. */
export function parseLinePrefix(text: string) {
  const [prefix = "", quotes = "", indent = "", marker = "", checkbox = ""] =
    /^((?:[ \t]*> ?)*)([ \t]*)(?:((?:[-*+]|\d{1,9}[.)])[ \t])(\[.\](?: |$))?)?/.exec(text) ?? [];
  return { quotes, indent, marker, checkbox, length: prefix.length };
}

export const calloutHeaderPattern = /\[!([^\]\s]+)\]([+-]?) ?/;

/** Parses the `[!kind]` header on the first line of `quote`. Returns null if the quote is not a callout. */
export function parseCallout(doc: Text, quote: SyntaxNodeRef) {
  const line = doc.lineAt(quote.from);
  const match = calloutHeaderPattern.exec(line.text.slice(quote.from - line.from));
  if (!match || match.index > 2) return null;
  const from = quote.from + match.index;
  return { kind: match[1] ?? "", collapsed: match[2] === "-", from, to: from + match[0].length, line };
}

export interface Link {
  /** A name or path with an optional #heading, a URL, or "[label]" for a reference link. */
  target: string;
  embed: boolean;
  /** The range of the visible label. */
  from: number;
  to: number;
}

export const linkNodeNames = ["WikiLink", "Link", "Image", "Autolink", "URL", "FootnoteReference"];

export function parseLinkNode(doc: Text, node: SyntaxNode): Link | null {
  const text = sliceText(doc, node);
  const embed = text.startsWith("!");
  switch (node.name) {
    case "WikiLink": {
      const from = node.from + (embed ? 3 : 2);
      const { target, labelOffset } = splitWikiLink(doc.sliceString(from, node.to - 2));
      return { target, embed, from: from + labelOffset < node.to - 2 ? from + labelOffset : from, to: node.to - 2 };
    }
    case "Link":
    case "Image": {
      const [open, close] = node.getChildren("LinkMark");
      const url = node.getChildren("URL").find(({ from }) => close && from > close.from);
      const label = node.getChild("LinkLabel");
      if (!open || !close || !(url || label)) return null;
      const target = url ? decodeDestination(sliceText(doc, url)) : sliceText(doc, label ?? node);
      return {
        target: target === "[]" ? doc.sliceString(open.to - 1, close.to) : target,
        embed,
        from: open.to,
        to: close.from,
      };
    }
    case "FootnoteReference":
      return text.startsWith("[") ? { target: text, embed, from: node.from + 2, to: node.to - 1 } : null;
    case "Autolink":
    case "URL": {
      if (node.parent && linkNodeNames.includes(node.parent.name))
        return node.name === "URL" ? null : parseLinkNode(doc, node.parent);
      const bracketWidth = node.name === "Autolink" ? 1 : 0;
      const url = text.slice(bracketWidth, text.length - bracketWidth);
      const target = isExternalUrl(url) ? url : `${url.includes("@") ? "mailto:" : "https://"}${url}`;
      return { target, embed, from: node.from + bracketWidth, to: node.to - bracketWidth };
    }
  }
  return null;
}

export const isReferenceLabel = (target: string) => /^\[[^\]]+\]$/.test(target);

/** Finds the definition of a footnote or link `label`, and returns the offset and text after its colon. */
export function findDefinition(doc: Text, label: string): { from: number; text: string } | null {
  const start = `${label}:`.toLowerCase();
  let from = 0;
  for (const line of doc.iterLines()) {
    if (line.slice(0, start.length).toLowerCase() === start)
      return { from: from + start.length, text: line.slice(start.length).trim() };
    from += line.length + 1;
  }
  return null;
}

/** Returns the range of each cell within `row`, excluding padding. */
export function parseCells(row: string): { from: number; to: number }[] {
  const cells = [];
  const start = /^[\s>]*\|?/.exec(row)?.[0].length ?? 0;
  for (const { 0: cell, index } of row.slice(start).matchAll(/(?:\\.|[^|])*(?:\||$)/g)) {
    const isClosed = /(?<!\\)\|$/.test(cell);
    const content = isClosed ? cell.slice(0, -1) : cell;
    if (!isClosed && content.trim() === "") break;
    const from = start + index + (content.trim() ? content.search(/\S/) : Math.min(1, content.length));
    cells.push({ from, to: from + content.trim().length });
  }
  return cells;
}
