// Line decorations for headings, lists, quotes and code.

import type { Line } from "@codemirror/state";
import type { SyntaxNode } from "@lezer/common";
import { findFootnoteNumber } from "../markdown/footnotes";
import { getHeadingLevel, parseCallout, parseLinePrefix, sliceText } from "../markdown/nodes";
import { CalloutIcon, getCalloutColor } from "./callouts";
import { highlightCode } from "./code";
import { showSource } from "./context";
import type { DecorationCollector, NodeDecorator } from "./decorationCollector";
import { Checkbox, CopyButton, Glyph } from "./widgets";

const decorateHeading: NodeDecorator = (collector, node) => {
  const line = collector.doc.lineAt(node.from);
  const marks = node.getChildren("HeaderMark");
  // A single mark may also begin a tag or a list item, so it is not styled as a heading yet.
  if (node.name.startsWith("ATX") ? marks[0]?.to === line.to : marks.some(({ from, to }) => to - from < 2)) return;
  collector.styleLine(
    line,
    `md-heading md-h${getHeadingLevel(node)}`,
    node.parent?.name === "Document" && "md-foldable",
  );
  // The blank line after a heading has a reduced height, which groups the heading with its text.
  if (/^\n\n./.test(collector.doc.sliceString(node.to, node.to + 3)) && node.to < collector.to) {
    const gap = collector.doc.lineAt(node.to + 1);
    collector.styleLine(gap, !collector.state.facet(showSource) && "md-gap");
  }
  for (const { from, to } of marks)
    collector.addMarkup(from, from === node.from ? to + 1 : to, collector.isRevealed(node));
};

/** Adds `className` to each line of `node`, and marks the first and last lines. */
function styleBlockLines(collector: DecorationCollector, node: { from: number; to: number }, className: string) {
  for (const line of collector.iterateLines(node))
    collector.styleLine(line, className, line.from <= node.from && "md-first", line.to >= node.to && "md-last");
}

const decorateMonospaced: NodeDecorator = (collector, node) => {
  styleBlockLines(collector, node, "md-code");
  collector.addMark(node.from, node.to, "", { spellcheck: "false" });
};

const decorateFencedCode: NodeDecorator = (collector, node) => {
  decorateMonospaced(collector, node);
  const isVisible = collector.isRevealed(node);
  const info = node.getChild("CodeInfo");
  const language = info ? sliceText(collector.doc, info) : "";
  const code = node.getChildren("CodeText");
  const [open, close] = node.getChildren("CodeMark");
  if (open && isVisible) collector.addMarkup(open.from, (info ?? open).to, true);
  else if (open) collector.replace(open.from, (info ?? open).to, new CopyButton(language));
  if (close) collector.addMarkup(close.from, close.to, isVisible);
  highlightCode(collector, language, code);
};

const decorateQuote: NodeDecorator = (collector, node) => {
  for (const line of collector.iterateLines(node)) collector.styleLine(line, "md-quote").quotes++;
  const callout = parseCallout(collector.doc, node);
  if (!callout) return;
  const collapsed = callout.collapsed && !collector.isRevealed(node);
  styleBlockLines(collector, collapsed ? callout.line : node, "md-callout");
  const color = getCalloutColor(callout.kind);
  for (const line of collector.iterateLines(node)) collector.styleLine(line).calloutColors.push(color);
  collector.styleLine(callout.line, "md-callout-title", collapsed && "md-collapsed");
  if (collector.isRevealed(callout.line)) collector.addMarkup(callout.from, callout.to, true);
  else collector.replace(callout.from, callout.to, new CalloutIcon(callout.kind, callout.to === callout.line.to));
};

const decorateQuoteMark: NodeDecorator = (collector, { from, to }) => {
  const hasTrailingSpace = collector.doc.sliceString(to, to + 1) === " ";
  collector.addMarkup(from, hasTrailingSpace ? to + 1 : to, collector.isRevealed(collector.doc.lineAt(from)));
};

/** List items are indented by their depth, whatever their source indentation, which is hidden. */
const decorateListItem: NodeDecorator = (collector, node) => {
  if (collector.state.facet(showSource)) return;
  const first = collector.doc.lineAt(node.from);
  const prefix = parseLinePrefix(first.text);
  if (!prefix.marker) return;
  for (const line of collector.iterateLines(node)) {
    if (line.from === first.from || parseLinePrefix(line.text).indent) collector.styleLine(line).depth++;
  }
  const markerOffset = first.from + prefix.quotes.length + prefix.indent.length;
  if (markerOffset === node.getChild("ListMark")?.from) decorateListMarker(collector, node, first, markerOffset);
  for (let child = node.childAfter(collector.from); child && child.from <= collector.to; child = child.nextSibling) {
    if (child.name.endsWith("List") || child.name === "QuoteMark") continue;
    // Code retains any indentation beyond that of its fence.
    const limit = child.name === "FencedCode" ? child.from - collector.doc.lineAt(child.from).from : Infinity;
    for (const line of collector.iterateLines(child)) if (line.from > first.from) hideIndent(collector, line, limit);
  }
};

function hideIndent(collector: DecorationCollector, line: Line, limit = Infinity) {
  const { quotes, indent } = parseLinePrefix(line.text);
  const from = line.from + quotes.length;
  const to = Math.min(from + indent.length, line.from + limit);
  if (!collector.isRevealed({ from, to: to - 1 })) collector.replace(from, to);
}

function decorateListMarker(collector: DecorationCollector, item: SyntaxNode, line: Line, from: number) {
  const { marker, checkbox, length } = parseLinePrefix(line.text);
  const checkboxOffset = from + marker.length;
  const to = line.from + length;
  const isNumbered = marker.length > 2;
  collector.styleLine(line, "md-item", item.to > line.to && "md-foldable");
  hideIndent(collector, line);
  const isVisible = collector.isRevealed({ from, to: checkbox.length === 3 ? to : to - 1 });
  if (isNumbered || isVisible) collector.addMark(from, checkboxOffset, "md-marker");
  else if (!checkbox) collector.replace(from, checkboxOffset, new Glyph("", "md-marker md-bullet"));
  if (!checkbox) return;
  if (isVisible) collector.addMarkup(checkboxOffset, to, true);
  else collector.replace(isNumbered ? checkboxOffset : from, to, new Checkbox(checkbox.charAt(1)));
  if (/x/i.test(checkbox)) collector.addMark(to, line.to, "md-done");
  else if (checkbox[1] === "-") collector.addMark(to, line.to, "md-done md-strikethrough");
}

export const lineDecorators: Record<string, NodeDecorator> = {
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`ATXHeading${level}`, decorateHeading])),
  SetextHeading1: decorateHeading,
  SetextHeading2: decorateHeading,
  FencedCode: decorateFencedCode,
  CodeBlock: decorateMonospaced,
  Frontmatter: decorateMonospaced,
  MathBlock: decorateMonospaced,
  Blockquote: decorateQuote,
  QuoteMark: decorateQuoteMark,
  ListItem: decorateListItem,
  Table(collector, node) {
    // While a table is edited all its markup is visible, so that its columns stay aligned.
    if (!collector.isRevealed(node)) return;
    styleBlockLines(collector, node, "md-code md-table-source");
    for (const line of collector.iterateLines(node)) {
      if (/^[\s|:-]+$/.test(line.text)) collector.addMarkup(line.from, line.to, true);
      else
        for (const { index } of line.text.matchAll(/(?<!\\)\|/g))
          collector.addMarkup(line.from + index, line.from + index + 1, true);
    }
    return false;
  },
  HorizontalRule(collector, node) {
    const isVisible = collector.isRevealed(node);
    collector.styleLine(collector.doc.lineAt(node.from), !isVisible && "md-rule");
    collector.addMarkup(node.from, node.to, isVisible);
  },
  Footnote: (collector, node) => void collector.styleLine(collector.doc.lineAt(node.from), "md-footnote"),
  FootnoteLabel(collector, { from, to }) {
    if (collector.isRevealed({ from, to })) return void collector.addMarkup(from, to, true);
    const label = collector.doc.sliceString(from + 2, to - 2);
    collector.replace(
      from,
      to,
      new Glyph(`${findFootnoteNumber(collector.doc, label) ?? label}.`, "md-footnote-label"),
    );
  },
  LinkReference: (collector, node) => void collector.styleLine(collector.doc.lineAt(node.from), "md-footnote"),
};
