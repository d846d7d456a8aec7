import { Fragment, useState } from "react";
import type { Hunk, PropertyDifference } from "../../../bridge";
import { Button } from "../../../components/Button";
import { formatCount } from "../../../lib/text";
import { countWords } from "../../../lib/wordCount";
import "../../../components/wordDiff.css";

const maxCollapsedLength = 2400;

/** One hunk: its words in their line, or its properties' old and new values. */
export function HunkText({ hunk: { pieces, properties } }: { hunk: Hunk }) {
  return (
    <div className="word-diff" dir="auto">
      {properties?.map((change) => (
        <PropertyDiff key={change.key} change={change} />
      ))}
      {pieces?.map(({ unchanged, old, new: replacement }, index) => (
        <Fragment key={index}>
          {unchanged}
          <ChangedText Tag="del" text={old} />
          <ChangedText Tag="ins" text={replacement} />
        </Fragment>
      ))}
    </div>
  );
}

export function ChangedText({ Tag, text = "" }: { Tag: "ins" | "del"; text?: string }) {
  const [isExpanded, setExpanded] = useState(false);
  if (!text) return null;
  if (!text.trim()) return <Tag>{text.replaceAll("\n", "↵\n").replace(/[ \t]/g, "·")}</Tag>;
  if (isExpanded || text.length <= maxCollapsedLength) return <Tag>{text}</Tag>;
  const head = text.slice(0, maxCollapsedLength).replace(/\s\S{0,40}$/, " ");
  return (
    <>
      <Tag>{head}</Tag>
      <Button kind="quiet" onClick={() => setExpanded(true)}>
        … and {formatCount(countWords(text.slice(head.length)), "more word")}
      </Button>
    </>
  );
}

function PropertyDiff({ change }: { change: PropertyDifference }) {
  const { key, old_key: oldKey, is_list: isList, is_deleted: isDeleted } = change;
  const [unchanged, removed, added] = [change.unchanged ?? [], change.removed ?? [], change.added ?? []];
  const hasArrow = !isList && !isDeleted && removed.length > 0;
  return (
    <div className="property-diff">
      <span className="property-diff-key">
        {oldKey && <del>{oldKey}</del>}
        {oldKey ? <ins>{key}</ins> : isDeleted ? <del>{key}</del> : key}
      </span>
      <span className="property-diff-values">
        {unchanged.map((value, index) => (
          <span key={index}>{value}</span>
        ))}
        {removed.map((value, index) => (
          <del key={index}>{value}</del>
        ))}
        {hasArrow && <span className="muted">→</span>}
        {added.map((value, index) => (
          <ins key={index}>{value}</ins>
        ))}
        {!isDeleted && unchanged.length + added.length === 0 && <span className="muted">empty</span>}
      </span>
    </div>
  );
}
