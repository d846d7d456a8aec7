export const formatCount = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Converts a line of Markdown to plain text: links become their labels, and emphasis markers are removed. */
export function stripMarkdown(markdown: string): string {
  return markdown
    .replace(/^\|(.*)\|$/, (_, cells: string) => cells.trim().replaceAll(" | ", " · "))
    .replace(/!?\[\[(?:[^[\]|]*\|)?([^[\]|]*)\]\]/g, "$1")
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .replace(/(\*\*|==|~~|`)(\S(?:.*?\S)?)\1/g, "$2")
    .replace(/(?<![\w*])([*_])([^\s*_](?:[^*_]*[^\s*_])?)\1(?![\w*])/g, "$2");
}

/** Splits `text` so that every segment with an odd index is one of `matches`. */
export function splitAtMatches(text: string, matches: string[]): string[] {
  const escapedMatches = matches
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((match) => match.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return escapedMatches.length ? text.split(new RegExp(`(${escapedMatches.join("|")})`, "i")) : [text];
}
