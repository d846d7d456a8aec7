// Lezer's Markdown parser reuses an old tree one block at a time, so each keystroke traverses the whole note. This
// parser groups top-level blocks into chunks, and reuses each unchanged chunk as a unit. In text that it has not seen
// before it finds only the blocks, and parses a chunk's inline content when the chunk's nodes are first read.

import { type Input, NodeType, type PartialParse, Tree, TreeFragment } from "@lezer/common";
import type { BlockContext, BlockParser, MarkdownParser } from "@lezer/markdown";

interface ChunkOrigin {
  /** The number of characters that the parser read past the chunk's end. Infinity for a parse's last chunk. */
  lookahead: number;
  /** The Markdown parser's tree. It is absent until getTree is called, if only the blocks were parsed. */
  tree?: Tree;
  getTree(): Tree;
}

const origins = new WeakMap<object, ChunkOrigin>();
const parses = new WeakMap<PartialParse, Pick<ChunkedParse, "input" | "endChunkBefore">>();

/** Returns the chunked parse that `cx` belongs to. */
export const getChunkedParse = (cx: BlockContext) => parses.get(cx);

/** Ends a chunk where a top-level block starts. It must come before every other block parser. */
export const chunkEnd: BlockParser = {
  name: "ChunkEnd",
  before: "LinkReference",
  parse: (cx, line) => cx.depth === 1 && (getChunkedParse(cx)?.endChunkBefore(cx, line.text) ?? false),
};

/** Splits old chunks into `intact` ones, keyed by start offset, and the reusable `parts` of the changed ones. */
function partitionChunks(fragments: readonly TreeFragment[]) {
  const intact = new Map<number, Tree>();
  const parts: TreeFragment[] = [];
  for (const { tree, offset, from, to, openEnd } of fragments) {
    tree.children.forEach((chunk, i) => {
      const origin = origins.get(chunk);
      const start = (tree.positions[i] ?? 0) - offset;
      const end = start + chunk.length;
      if (!origin || end <= from || start >= to) return;
      const isEndUnchanged = end + origin.lookahead <= to;
      if (start >= from && isEndUnchanged) intact.set(start, chunk as Tree);
      // Without the last chunk's parts, a parse of a very long block would start again at each of its time slices.
      else if (origin.tree || origin.lookahead === Infinity) {
        const isOpenEnded = !isEndUnchanged && (openEnd || end < to);
        parts.push(
          new TreeFragment(Math.max(from, start), Math.min(to, end), origin.getTree(), -start, true, isOpenEnded),
        );
      }
    });
  }
  return { intact, parts };
}

/** Returns a copy of `parser` that leaves inline content unparsed. */
export function createBlockParser(parser: MarkdownParser): MarkdownParser {
  return Object.assign(parser.configure({}), { parseInline: () => [] });
}

/** Returns a chunk whose nodes are those of `origin`, which is not asked for them before they are read. */
function createChunk(origin: ChunkOrigin, length: number): Tree {
  const chunk = Object.defineProperties(new Tree(NodeType.none, [], [], length), {
    children: { get: () => origin.getTree().children },
    positions: { get: () => origin.getTree().positions },
  });
  origins.set(chunk, origin);
  return chunk;
}

/** Returns the origin of the chunk from `from` to `to` in `input`, which `parser` parses on demand. */
function createLazyOrigin(parser: MarkdownParser, input: Input, from: number, to: number, lookahead: number) {
  const origin: ChunkOrigin = {
    lookahead,
    getTree() {
      if (origin.tree) return origin.tree;
      // The text after the chunk stays readable, since it decides how the last block ends.
      const parse = parser.createParse(input, [], [{ from, to: input.length }]);
      if (lookahead === Infinity && to < input.length) parse.stopAt(to - 1);
      const endChunkBefore = (cx: BlockContext) => {
        if (cx.lineStart >= to) cx.stopAt(to - 1);
        return cx.lineStart >= to;
      };
      parses.set(parse, { input, endChunkBefore });
      while (!origin.tree) origin.tree = parse.advance() ?? undefined;
      return origin.tree;
    },
  };
  return origin;
}

export class ChunkedParse implements PartialParse {
  stoppedAt: number | null = null;
  private reusable: ReturnType<typeof partitionChunks>;
  private chunks: Tree[] = [];
  private positions: number[] = [];
  private start = 0;
  private inner: PartialParse | null = null;
  /** Infinity until the end of the current chunk is known. */
  private lookahead = Infinity;
  private isBlockOnly = false;

  constructor(
    private parser: MarkdownParser,
    private blockParser: MarkdownParser,
    readonly input: Input,
    fragments: readonly TreeFragment[],
    private chunkSize: number,
  ) {
    this.reusable = partitionChunks(fragments);
  }

  get parsedPos() {
    return this.inner?.parsedPos ?? this.start;
  }

  stopAt(pos: number) {
    this.stoppedAt = pos;
    if (this.lookahead === Infinity) this.inner?.stopAt(pos);
  }

  advance(): Tree | null {
    if (!this.inner) {
      if (this.start > (this.stoppedAt ?? Infinity)) return this.finish();
      const intact = this.reusable.intact.get(this.start);
      if (intact) return this.addChunk(intact);
      this.inner = this.startChunk();
    }
    const parsed = this.inner.advance();
    if (!parsed) return null;
    const { lookahead, start } = this;
    const origin = this.isBlockOnly
      ? createLazyOrigin(this.parser, this.input, start, start + parsed.length, lookahead)
      : { lookahead, tree: parsed, getTree: () => parsed };
    const chunk = createChunk(origin, parsed.length);
    this.inner = null;
    this.lookahead = Infinity;
    this.addChunk(chunk);
    return lookahead === Infinity ? this.finish() : null;
  }

  /** Stops the current chunk's parse if the chunk ends before `line`, and returns whether it did. */
  endChunkBefore(cx: BlockContext, line: string): boolean {
    const lineStart = cx.lineStart;
    if (lineStart === this.start || (lineStart - this.start < this.chunkSize && !this.reusable.intact.has(lineStart)))
      return false;
    this.lookahead = line.length + cx.peekLine().length + 2; // a table is recognized by its second line
    cx.stopAt(Math.min(lineStart - 1, this.stoppedAt ?? Infinity));
    return true;
  }

  private startChunk(): PartialParse {
    const { start, chunkSize } = this;
    const { parts } = this.reusable;
    // The first chunk is about to be drawn, and so is one that has just been edited.
    this.isBlockOnly = start > 0 && !parts.some(({ from, to }) => to >= start && from < start + chunkSize);
    const ranges = [{ from: start, to: this.input.length }];
    const inner = this.isBlockOnly
      ? this.blockParser.createParse(this.input, [], ranges)
      : this.parser.createParse(this.input, parts, ranges);
    if (this.stoppedAt !== null) inner.stopAt(this.stoppedAt);
    parses.set(inner, this);
    return inner;
  }

  private addChunk(chunk: Tree): null {
    this.chunks.push(chunk);
    this.positions.push(this.start);
    this.start += chunk.length;
    return null;
  }

  private finish(): Tree {
    const document = this.parser.nodeSet.types.find(({ isTop }) => isTop) ?? NodeType.none;
    return new Tree(document, this.chunks, this.positions, this.start);
  }
}
