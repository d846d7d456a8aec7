// Markdown as Obsidian writes it: CommonMark with tables, plus the nodes defined here.

import { commonmarkLanguage } from "@codemirror/lang-markdown";
import { Language } from "@codemirror/language";
import { type Input, Parser, TreeFragment } from "@lezer/common";
import {
  Autolink,
  type BlockContext,
  type BlockParser,
  type InlineParser,
  type LeafBlock,
  type Line,
  type MarkdownParser,
  Strikethrough,
  Table,
} from "@lezer/markdown";
import { dollarFormulaPattern } from "../../../components/formula";
import { ChunkedParse, chunkEnd, createBlockParser, getChunkedParse } from "./chunks";
import { cjkEmphasis } from "./cjkEmphasis";
import { findFrontmatter } from "./frontmatter";

/** Returns a parser for a leaf node that starts with one of `firstCharacters` and matches the sticky `pattern`. */
function createTokenParser(name: string, firstCharacters: string, pattern: RegExp, before = "Link"): InlineParser {
  return {
    name,
    before,
    parse(cx, next, pos) {
      if (!firstCharacters.includes(String.fromCharCode(next))) return -1;
      pattern.lastIndex = pos - cx.offset;
      const match = pattern.exec(cx.text);
      return match ? cx.addElement(cx.elt(name, pos, pos + match[0].length)) : -1;
    },
  };
}

const tokenParsers = [
  createTokenParser("WikiLink", "[!", /!?\[\[(?:[^[\]\n]|\[[^[\]\n]*\](?!\](?!\])))+\]\]/y),
  createTokenParser("FootnoteReference", "[^", /\[\^[^\s[\]]+\]|\^\[[^[\]\n]+\]/y),
  createTokenParser(
    "Tag",
    "#",
    /(?<=^|[\s，。、；：！？（])#(?!\d+(?![\p{L}\p{M}\p{N}_/-]))[\p{L}\p{M}\p{N}\p{Extended_Pictographic}_/-]+/uy,
  ),
  createTokenParser("InlineMath", "$", new RegExp(dollarFormulaPattern, "y")),
  createTokenParser("ObsidianComment", "%", /%%[\s\S]*?%%/y),
  createTokenParser("BlockId", "^", /(?<=^|\s)\^[A-Za-z\d-]+$/my),
];

const highlightDelimiter = { resolve: "Highlight", mark: "HighlightMark" };

const highlight: InlineParser = {
  name: "Highlight",
  after: "Emphasis",
  parse(cx, next, pos) {
    if (next !== 61 || cx.char(pos + 1) !== 61 || cx.char(pos + 2) === 61 || cx.char(pos - 1) === 61) return -1;
    const canOpen = /\S/.test(cx.slice(pos + 2, pos + 3));
    const canClose = /\S/.test(cx.slice(pos - 1, pos));
    return cx.addDelimiter(highlightDelimiter, pos, pos + 2, canOpen, canClose);
  },
};

/** Consumes lines while `shouldContinue` returns true, and adds them as one `name` node. */
function consumeLines(cx: BlockContext, line: Line, name: string, shouldContinue: () => boolean): true {
  const from = cx.lineStart + line.pos;
  let to = cx.lineStart + line.text.length;
  while (shouldContinue() && cx.nextLine()) to = cx.lineStart + line.text.length;
  cx.addElement(cx.elt(name, from, to));
  cx.nextLine();
  return true;
}

/** Returns a parser for a block delimited by `mark`. Unless `allowBlankLines`, a blank line ends an unclosed block. */
function createFencedBlockParser(name: string, mark: string, allowBlankLines: boolean): BlockParser {
  const isOpeningLine = (line: Line) => line.text.startsWith(mark, line.pos) && !line.text.includes(mark, line.pos + 2);
  return {
    name,
    before: "FencedCode",
    endLeaf: (_, line) => isOpeningLine(line),
    parse(cx, line) {
      if (!isOpeningLine(line)) return false;
      const firstLineStart = cx.lineStart;
      const isUnclosed = () => cx.lineStart === firstLineStart || !line.text.includes(mark);
      return consumeLines(
        cx,
        line,
        name,
        () => isUnclosed() && ((allowBlankLines && cx.depth === 1) || cx.peekLine().trim() !== ""),
      );
    },
  };
}

const matchFootnoteLabel = (line: Line) => /^\[\^[^\s[\]]+\]:/.exec(line.text.slice(line.pos))?.[0];

const footnote: BlockParser = {
  name: "Footnote",
  before: "LinkReference",
  endLeaf: (_, line) => matchFootnoteLabel(line) !== undefined,
  parse(cx, line) {
    const label = matchFootnoteLabel(line);
    if (!label) return false;
    const from = cx.lineStart + line.pos;
    const text = cx.parser.parseInline(line.text.slice(line.pos + label.length), from + label.length);
    const children = [cx.elt("FootnoteLabel", from, from + label.length), ...text];
    cx.addElement(cx.elt("Footnote", from, cx.lineStart + line.text.length, children));
    cx.nextLine();
    return true;
  },
};

/** Whether the indented line at cx belongs to a footnote above it. */
function continuesFootnote(cx: BlockContext): boolean {
  const precedingText = getChunkedParse(cx)?.input.read(Math.max(0, cx.lineStart - 4096), cx.lineStart) ?? "";
  return /^\[\^[^\s[\]]+\]:/.test(precedingText.split("\n").findLast((text) => /^\S/.test(text)) ?? "");
}

/** As in the index, and unlike in CommonMark, an indented list item or fence is not code: outliners indent those. */
const indentedCode: BlockParser = {
  name: "IndentedCode",
  parse(cx, line) {
    const indent = line.baseIndent + 4;
    if (line.indent < indent || /^(?:(?:[-*+]|\d{1,9}[.)])(?:\s|$)|```|~~~|>)/.test(line.text.slice(line.pos)))
      return false;
    if (continuesFootnote(cx)) return false;
    const from = cx.lineStart + line.pos;
    const quoteMarks = [];
    let to = cx.lineStart + line.text.length;
    while (cx.nextLine() && line.pos < line.text.length && line.indent >= indent) {
      quoteMarks.push(...line.markers);
      to = cx.lineStart + line.text.length;
    }
    cx.addElement(cx.elt("CodeBlock", from, to, quoteMarks));
    return true;
  },
};

const opensStyleElement = (line: Line) => /^<style[\s>]/i.test(line.text.slice(line.pos));

/** CSS has no tags or links, though `#id` looks like one. */
const styleElement: BlockParser = {
  name: "StyleElement",
  before: "FencedCode",
  endLeaf: (_, line) => opensStyleElement(line),
  parse: (cx, line) =>
    opensStyleElement(line) && consumeLines(cx, line, "CodeBlock", () => !/<\/style>/i.test(line.text)),
};

// CommonMark would parse an empty list item as a setext heading underline.
const emptyItem: BlockParser = {
  name: "EmptyItem",
  endLeaf: (_, line) => /^([-*+]|1\.) +$/.test(line.text.slice(line.pos)),
};

const findFrontmatterEnd = (input: Input) => findFrontmatter((from, to) => input.read(from, to), input.length);

const frontmatter: BlockParser = {
  name: "Frontmatter",
  before: "HorizontalRule",
  parse(cx, line) {
    // The closing line is beyond a block parser's lookahead, so read the input directly.
    const input = cx.lineStart === 0 && getChunkedParse(cx)?.input;
    const end = input && findFrontmatterEnd(input);
    return end ? consumeLines(cx, line, "Frontmatter", () => cx.lineStart + line.text.length < end) : false;
  },
};

const markdown = (commonmarkLanguage.parser as MarkdownParser).configure([
  Table,
  Strikethrough,
  Autolink,
  {
    defineNodes: [
      ...tokenParsers.map(({ name }) => name),
      ...["Highlight", "HighlightMark", "FootnoteLabel"],
      ...["Frontmatter", "MathBlock", "ObsidianCommentBlock", "Footnote"].map((name) => ({ name, block: true })),
    ],
    parseInline: [...tokenParsers, highlight, cjkEmphasis],
    parseBlock: [
      chunkEnd,
      frontmatter,
      createFencedBlockParser("MathBlock", "$$", false),
      createFencedBlockParser("ObsidianCommentBlock", "%%", true),
      footnote,
      indentedCode,
      styleElement,
      emptyItem,
    ],
    // Links between HTML tags are parsed. preview/html.ts recognizes the paragraphs that are HTML.
    remove: ["HTMLBlock"],
  },
]);

type EndLeaf = NonNullable<BlockParser["endLeaf"]>;

const continuesHtml = (line: Line, leaf: LeafBlock) =>
  leaf.content.startsWith("<") && line.text.startsWith("<", line.pos) && !opensStyleElement(line);

// Without HTMLBlock, Lezer still ends a paragraph at each block-level tag, which would split an element. The list of
// those predicates is private.
const markdownInternals = markdown as unknown as { endLeafBlock: EndLeaf[] };
markdownInternals.endLeafBlock = markdownInternals.endLeafBlock.map(
  (endsLeaf) => (cx, line, leaf) => endsLeaf(cx, line, leaf) && !continuesHtml(line, leaf),
);

const markdownBlocks = createBlockParser(markdown);

export class NoteParser extends Parser {
  constructor(private chunkSize = 4096) {
    super();
  }

  createParse(input: Input, fragments: readonly TreeFragment[]) {
    // A distant change can create or remove the frontmatter, so no fragment before its end is reused.
    const end = findFrontmatterEnd(input);
    const reusable = fragments
      .filter(({ to }) => to > end + 1)
      .map((fragment) =>
        fragment.from > end
          ? fragment
          : new TreeFragment(end + 1, fragment.to, fragment.tree, fragment.offset, true, fragment.openEnd),
      );
    return new ChunkedParse(markdown, markdownBlocks, input, reusable, this.chunkSize);
  }
}

export const noteLanguage = new Language(commonmarkLanguage.data, new NoteParser(), [], "markdown");
