// A reply is stored as a list of Markdown blocks, so that new text re-renders only the last one.

/** Above this length a list is split between items, and a streaming block is no longer reparsed for each delta. */
const maxBlockLength = 2000;

const fenceLine = /^[ \t]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}|~{3,}|\$\$|\\\[(?=\s*$))(.*)/;
const formulaClosers: Record<string, string> = { $$: "$$", "\\[": "\\]" };

/** Splits `text` at unambiguous block starts. Appending text can change only the last block. */
function splitIntoBlocks(text: string): string[] {
  const blocks: string[] = [];
  let start = 0;
  let offset = 0;
  let fence = "";
  let isAfterBlankLine = false;
  for (const line of text.match(/[^\n]*\n|[^\n]+/g) ?? []) {
    const startsBlock = isAfterBlankLine
      ? /^\S/.test(line)
      : offset - start > maxBlockLength && /^([-*+]|\d+[.)]) /.test(line);
    if (startsBlock && !fence) {
      blocks.push(text.slice(start, offset));
      start = offset;
    }
    const [, marker = "", rest = ""] = fenceLine.exec(line) ?? [];
    if (!fence && !marker) {
      for (const breakOffset of findSentenceBreaks(line)) {
        blocks.push(text.slice(start, offset + breakOffset));
        start = offset + breakOffset;
      }
    }
    const closingMarker = formulaClosers[fence];
    if (!fence) fence = rest.includes(marker.charAt(0)) ? "" : marker;
    else if (closingMarker ? line.includes(closingMarker) : marker.startsWith(fence) && !rest.trim()) fence = "";
    isAfterBlankLine = !line.trim();
    offset += line.length;
  }
  return [...blocks, text.slice(start)];
}

/** Yields the offsets at which to split a very long paragraph. */
function* findSentenceBreaks(line: string) {
  const sentenceBoundary = /(?<=[.!?] |。)(?=\p{L})/gu;
  for (
    sentenceBoundary.lastIndex = 2 * maxBlockLength;
    sentenceBoundary.test(line);
    sentenceBoundary.lastIndex += 2 * maxBlockLength
  )
    yield sentenceBoundary.lastIndex;
}

export const appendToBlocks = (blocks: string[], text: string) => [
  ...blocks.slice(0, -1),
  ...splitIntoBlocks((blocks.at(-1) ?? "") + text),
];

/** Splits a streaming block into chunks of bounded length, at line ends where possible. */
export function splitIntoChunks(block: string): string[] {
  const chunks: string[] = [];
  let rest = block;
  while (rest.length > maxBlockLength) {
    const head = rest.slice(0, maxBlockLength);
    const end = head.lastIndexOf("\n") + 1 || head.lastIndexOf(" ") + 1 || maxBlockLength;
    chunks.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...chunks, rest];
}
