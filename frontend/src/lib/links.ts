export const isExternalUrl = (target: string) => /^([a-z][a-z\d+.-]*:\/\/|\/\/|mailto:|data:)/i.test(target);

/**
 * Splits the text between `[[` and `]]` into its target and the offset of its label. In a table the pipe is escaped.
 */
export function splitWikiLink(inner: string) {
  const pipeIndex = inner.indexOf("|");
  return {
    target: (pipeIndex < 0 ? inner : inner.slice(0, pipeIndex).replace(/\\$/, "")).trim(),
    labelOffset: pipeIndex + 1,
  };
}

/** Decodes a Markdown link's destination into the form of a wikilink target. */
export function decodeDestination(rawDestination: string): string {
  const url = rawDestination.replace(/^<(.*)>$/, "$1");
  return isExternalUrl(url)
    ? url
    : url.replace(/(%[\da-f]{2})+/gi, (encoded) => new URLSearchParams(`x=${encoded}`).get("x") ?? encoded);
}
