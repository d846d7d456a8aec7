import { api } from "../../../bridge";

/** Normalizes `heading` for comparison. Obsidian omits some punctuation from heading links; other tools use slugs. */
const normalizeHeading = (heading: string) =>
  heading
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "") || heading;

/** Returns the 1-based line range of the link fragment `name`: a heading with its section, or a "^block". */
export async function findSection(text: string, name: string): Promise<{ first: number; last: number } | null> {
  const outline = await api.ParseOutline(text);
  const lines = text.split("\n");
  if (name.startsWith("^")) {
    const last = outline.blocks?.find(({ id }) => `^${id}`.toLowerCase() === name.toLowerCase())?.line;
    if (last === undefined) return null;
    let first = lines[last - 1]?.trim() === name && lines[last - 2] === "" ? last - 2 : last;
    while (
      lines[first - 2]?.trim() &&
      !/^\s*([-*+]|\d+[.)]) /.test(lines[first - 1] ?? "") &&
      !/^#+ /.test(lines[first - 2] ?? "")
    )
      first--;
    return { first: Math.max(first, 1), last };
  }
  const headings = outline.headings ?? [];
  const findHeadingIndex = (title: string, afterIndex: number) => {
    const exactIndex = headings.findIndex(({ text }, i) => i > afterIndex && text === title);
    return exactIndex >= 0
      ? exactIndex
      : headings.findIndex(({ text }, i) => i > afterIndex && normalizeHeading(text) === normalizeHeading(title));
  };
  let headingIndex = findHeadingIndex(name, -1);
  // "A#B" is the B under A.
  if (headingIndex < 0)
    headingIndex = name.split("#").reduce((afterIndex, part) => findHeadingIndex(part, afterIndex), -1);
  const heading = headings[headingIndex];
  if (!heading) return null;
  const next = headings.slice(headingIndex + 1).find(({ level }) => level <= heading.level);
  return { first: heading.line, last: next ? next.line - 1 : lines.length };
}
