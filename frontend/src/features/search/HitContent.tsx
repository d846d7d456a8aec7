import type { Line } from "../../bridge";
import { getDirectory } from "../../lib/paths";
import { splitAtMatches, stripMarkdown } from "../../lib/text";
import type { HitRow } from "./hitRows";
import "./search.css";

/** The title and directory of a result. It goes, with a Snippet, in an element of the class "hit". */
export function HitHead({ path, title }: { path: string; title: string }) {
  return (
    <span className="hit-head">
      <bdi className="truncate hit-title">{title}</bdi>
      <bdi className="truncate hit-directory">{getDirectory(path)}</bdi>
    </span>
  );
}

interface SnippetProps extends Pick<Line, "text" | "matches"> {
  /** Whether there is room for all the text before the first match. */
  isWide?: boolean;
}

/** A line of Markdown as plain text, with `matches` highlighted. */
export function Snippet({ text, matches = [], isWide }: SnippetProps) {
  const plainText = stripMarkdown(text).replace(/^\[(.)\] /u, (_, mark: string) => (mark === " " ? "☐ " : "☑ "));
  const plainSegments = splitAtMatches(plainText, matches);
  // The match may be in the markup itself, such as a link's address.
  const [first = "", ...rest] =
    plainSegments.length > 1 || matches.length === 0 ? plainSegments : splitAtMatches(text, matches);
  const leadingCharacters = [...first];
  const tail = leadingCharacters.slice(-20).join("");
  const isCut = !isWide && rest.length > 0 && leadingCharacters.length > 24;
  return (
    <span className="hit-snippet" dir="auto">
      {isCut ? `…${tail.replace(/^\S{0,8} /, "")}` : first}
      {rest.map((segment, index) => (index % 2 ? segment : <mark key={index}>{segment}</mark>))}
    </span>
  );
}

export function HitContent({ row, isWide }: { row: HitRow; isWide?: boolean }) {
  if (row.kind === "more") return <span className="hit-more">More lines</span>;
  return (
    <>
      {row.kind === "first" && <HitHead path={row.hit.path} title={row.hit.title} />}
      {row.line.text && <Snippet text={row.line.text} matches={row.line.matches} isWide={isWide} />}
    </>
  );
}

export const getHitClassName = ({ kind, hit }: HitRow) => `hit hit-${kind}-row${hit.excluded ? " hit-excluded" : ""}`;
