import type { Text } from "@codemirror/state";

const maxFrontmatterLength = 1 << 16;
// Blank lines and comments, then a key, a JSON object or nothing: prose between two rules is not frontmatter.
const frontmatterPattern =
  /^---[ \t]*\n(?:[ \t]*(?:#[^\n]*)?\n)*(?:(?:(?![ \t]*(?:[[\]{}#]|-\s))[^\n:]+:|[ \t]*\{\s*(?:["'}]|[^\n{}:]+:))[^\n]*\n(?:[^\n]*\n)*?)??(?:---|\.\.\.)[ \t]*(?=\n|$)/;

/** Returns the end offset of the frontmatter's closing line, or 0 if the text has no frontmatter. */
export function findFrontmatter(read: (from: number, to: number) => string, length: number): number {
  if (length < 7 || read(0, 3) !== "---") return 0;
  return frontmatterPattern.exec(read(0, Math.min(length, maxFrontmatterLength)))?.[0].length ?? 0;
}

const endOffsetCache = new WeakMap<Text, number>();

export function getFrontmatterEnd(doc: Text): number {
  const end = endOffsetCache.get(doc) ?? findFrontmatter((from, to) => doc.sliceString(from, to), doc.length);
  endOffsetCache.set(doc, end);
  return end;
}

export function getBodyStart(doc: Text): number {
  const end = getFrontmatterEnd(doc);
  return end && Math.min(end + 1, doc.length);
}

export const getFrontmatterText = (doc: Text) => doc.sliceString(0, getBodyStart(doc));
