import { diffArrays } from "diff";

export interface DiffSegment {
  text: string;
  change?: "added" | "removed";
}

const diffTimeoutMs = 100;

/** Each character of these scripts is one token. */
const cjkScripts = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}`;
const letterRun = String.raw`(?:(?![${cjkScripts}])[\p{L}\p{N}\p{M}\p{Sc}])+`;
/** As in Go's tracked changes, a number, a date or a hyphenated name is one word. */
const wordSource = `[${cjkScripts}]|${letterRun}(?:[-.,:/'’]${letterRun})*`;
const tokenPattern = new RegExp(String.raw`${wordSource}|[ \t]+|.`, "gsu");

const splitIntoTokens = (text: string) => text.match(tokenPattern) ?? [];

/** Diffs by word, and by character in CJK. If that exceeds diffTimeoutMs, the result is a single replacement. */
export function diffWords(oldText: string, newText: string): DiffSegment[] {
  const parts = diffArrays(splitIntoTokens(oldText), splitIntoTokens(newText), { timeout: diffTimeoutMs });
  const segments: DiffSegment[] = [];
  let removedText = parts ? "" : oldText;
  let addedText = parts ? "" : newText;
  const flushChange = () => {
    if (removedText) segments.push({ text: removedText, change: "removed" });
    if (addedText) segments.push({ text: addedText, change: "added" });
    removedText = "";
    addedText = "";
  };
  parts?.forEach((part, index) => {
    const text = part.value.join("");
    const isUnchanged = !part.added && !part.removed;
    // A single space between two changes joins them, so that a rewritten phrase is one change.
    if (isUnchanged && (text !== " " || index === 0 || index === parts.length - 1)) {
      flushChange();
      segments.push({ text });
      return;
    }
    if (!part.added) removedText += text;
    if (!part.removed) addedText += text;
  });
  flushChange();
  return segments;
}
