// Markdown extensions for replies: wikilinks and formulas. Their content is not Markdown (a `|` would end a table cell,
// a line of `=` would make a heading), so each is replaced by a placeholder before parsing.

import type { Parent, PhrasingContent, Root, RootContent } from "mdast";
import { dollarFormulaPattern } from "../../components/formula";

const fencedCode =
  /^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(?<fence>`{3,}(?!.*`)|~{3,})[\s\S]*?(?:\n[ \t>]*\k<fence>|(?![\s\S]))/;
const inlineCode = /(?<!`)(?<ticks>`+)(?!`).*?(?<!`)\k<ticks>(?!`)/;
// remark-math parses this one, also while it is unclosed.
const dollarBlock = /^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?\$\$[^$\n]*\n[\s\S]*?(?:\$\$|(?![\s\S]))/;
const wikilink = /!?\[\[[^[\]\n]+\]\](?!\()/; // `[[1]](url)` is a Markdown link
const latexInline = /\\\((?:[^\\\n`]|\\[^()]|\n(?!\n))+\\\)/;
const latexDisplay = /\\\[(?:[^\\`]|\\[^[\]])+\\\]/;
const escapeOrURL = /\\.|https?:\/\/[^\s|]+/;

const joinPatterns = (...patterns: RegExp[]) => patterns.map(({ source }) => source).join("|");
const spanPattern = new RegExp(
  joinPatterns(
    fencedCode,
    inlineCode,
    new RegExp(`(?<span>${joinPatterns(wikilink, latexInline, latexDisplay, dollarFormulaPattern)})`),
    dollarBlock,
    escapeOrURL,
  ),
  "gm",
);

/** Markdown also writes a literal bracket as `\[`, so a formula must fill its lines, be padded, or contain notation. */
function isEscapedBrackets(span: string, text: string, offset: number): boolean {
  if (!span.startsWith("\\[") || /^\s|[\\^_=+<>{]/.test(span.slice(2, -2))) return false;
  const startsLine = /(^|\n)[ \t>]*$/.test(text.slice(Math.max(0, offset - 40), offset));
  return !startsLine || !/^[ \t]*(\n|$)/.test(text.slice(offset + span.length));
}

/** In a table row, dollar signs on both sides of a padded pipe are prices in two cells. */
const crossesTableCells = (span: string, text: string, offset: number) =>
  /^\$.* \| /.test(span) && /^[\s>]*\|/.test(text.slice(text.lastIndexOf("\n", offset) + 1, offset));

// The delimiters are Unicode noncharacters.
const placeholder = /\uFDD0(\d+)\uFDD1/g;

const createNoteLink = (target: string, label: PhrasingContent): PhrasingContent => ({
  type: "link",
  url: "",
  children: [label],
  data: { hProperties: { dataNote: target } },
});

function parseSpan(span: string, isInLink: boolean): PhrasingContent {
  if (span.startsWith("[") || span.startsWith("!")) {
    if (isInLink) return { type: "text", value: span };
    const [target = "", label = target.replace("#", " › ")] = span.replace(/^!?\[\[|\]\]$/g, "").split(/\\?\|/);
    return createNoteLink(target, { type: "text", value: label });
  }
  const delimiterLength = /^\$[^$]/.test(span) ? 1 : 2;
  const source = span.slice(delimiterLength, -delimiterLength);
  // In a quote, the closing delimiter's line starts with the quote marks, like every line before it.
  const value = /\n[ \t]*>[ \t>]*$/.test(source) ? source.replace(/\n[ \t>]*/g, "\n") : source;
  const className = /^(\$\$|\\\[)/.test(span) ? "math-display" : "math-inline";
  return {
    type: "inlineCode",
    value,
    data: { hProperties: { className: [className] }, hChildren: [{ type: "text", value }] },
  };
}

/**
 * Replaces each wikilink and formula in text with a placeholder. expandSpans is the remark plug-in that turns those
 * into nodes, and that makes links of `paths.md`.
 */
export function maskSpans(text: string) {
  const spans: string[] = [];
  let maskedText = "";
  let copiedLength = 0;
  for (const { groups, index } of text.matchAll(spanPattern)) {
    const span = groups?.span;
    if (!span || isEscapedBrackets(span, text, index) || crossesTableCells(span, text, index)) continue;
    maskedText += `${text.slice(copiedLength, index)}\uFDD0${spans.push(span) - 1}\uFDD1`;
    copiedLength = index + span.length;
  }
  maskedText += text.slice(copiedLength);

  function unmaskFields(object: object, excluded?: object) {
    for (const [name, value] of Object.entries(object)) {
      if (typeof value === "string")
        Object.assign(object, { [name]: value.replace(placeholder, (_, index) => spans[Number(index)] ?? "") });
      else if (value && typeof value === "object" && value !== excluded) unmaskFields(value);
    }
  }

  function expandNode(node: RootContent, isInLink: boolean): RootContent[] {
    if (node.type === "text") {
      return node.value
        .split(placeholder)
        .map((value, index) => (index % 2 ? parseSpan(spans[Number(value)] ?? "", isInLink) : { type: "text", value }));
    }
    // Anywhere else, such as in indented code or a URL, a span is literal text.
    unmaskFields(node, "children" in node ? node.children : undefined);
    if ("children" in node) expandChildren(node, isInLink || node.type === "link");
    if (node.type === "inlineCode" && !isInLink && /^[^*<>|]+\.md$/i.test(node.value))
      return [createNoteLink(node.value, node)];
    return [node];
  }

  function expandChildren(parent: Parent, isInLink: boolean) {
    parent.children = parent.children.flatMap((child) => expandNode(child, isInLink));
  }

  return { maskedText, expandSpans: () => (tree: Root) => expandChildren(tree, false) };
}
