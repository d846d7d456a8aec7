/** The scripts that are written without spaces. Hangul is not among them: Korean separates words with spaces. */
const unspacedScripts = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`;

// The lookahead excludes the x of a completed task, "[x] ".
const wordPattern = new RegExp(
  String.raw`[${unspacedScripts}]|(?!(?<=\[)[xX]\] )[\p{L}\p{N}][^\s${unspacedScripts}]*`,
  "gu",
);

/** Counts the words of Markdown text. Each Chinese or Japanese character counts as one; markup alone counts as none. */
export const countWords = (text: string) => text.match(wordPattern)?.length ?? 0;
