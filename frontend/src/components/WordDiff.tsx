import { useMemo } from "react";
import { diffWords } from "../lib/wordDiff";
import "./wordDiff.css";

interface WordDiffProps {
  before: string;
  after: string;
  /** The number of unchanged characters to display on each side of a change. The default is all. */
  context?: number;
}

/** An inline diff of two texts. */
export function WordDiff({ before, after, context = Number.POSITIVE_INFINITY }: WordDiffProps) {
  const segments = useMemo(() => diffWords(before, after), [before, after]);
  return (
    <div className="word-diff" dir="auto">
      {segments.map(({ text, change }, index) => {
        const headLength = index > 0 ? context : 0;
        const tailLength = index < segments.length - 1 ? context : 0;
        if (!change) return elideMiddle(text, headLength, tailLength, context / 2);
        const ChangeTag = change === "added" ? "ins" : "del";
        return <ChangeTag key={index}>{/^\n+$/.test(text) ? text.replaceAll("\n", "↵\n") : text}</ChangeTag>;
      })}
    </div>
  );
}

/** Replaces the middle of `text` with an ellipsis, if that removes more than `minElidedLength` characters. */
function elideMiddle(text: string, headLength: number, tailLength: number, minElidedLength: number): string {
  if (text.length <= headLength + tailLength + minElidedLength) return text;
  const start = text.slice(0, headLength).replace(/\s+\S{0,20}$/, "");
  const end = text.slice(text.length - tailLength).replace(/^\S{0,20}\s+/, "");
  return `${start && `${start} `}…${end && ` ${end}`}`;
}
