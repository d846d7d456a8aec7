import { Fragment } from "react";
import type { DistinctEdit, FileGroup, OutlineFile, PropertyDifference } from "../../../bridge";
import { getDirectory } from "../../../lib/paths";
import { formatCount } from "../../../lib/text";
import { formatFileCount } from "../labels";
import { ChangedText } from "./HunkText";
import "../../../components/wordDiff.css";

/** States a group's change once, as in "`platform: macOS` set in 60 notes". */
export function GroupTitle({ group: { summary, files } }: { group: FileGroup }) {
  const [first] = files ?? [];
  if (!first || !files) return null;
  const edits = summary.edits ?? [];
  const fileCount = <b>{formatFileCount(files)}</b>;
  const editList = edits.map((edit, index) => (
    <Fragment key={index}>
      {index > 0 && ", "}
      <EditPhrase edit={edit} />
    </Fragment>
  ));
  const otherCount = summary.count - edits.length;
  const others = otherCount > 0 && ` and ${formatCount(otherCount, "more change")}`;
  if (first.op === "modified" && edits.length > 0) {
    return (
      <span className="word-diff group-title">
        {editList}
        {others} in {fileCount}
      </span>
    );
  }
  return (
    <span className="word-diff group-title">
      {fileCount} {describeOperation(first)}
      {edits.length > 0 && ", with "}
      {editList}
      {others}
    </span>
  );
}

function describeOperation({ op, path, from = "" }: OutlineFile): string {
  const nameDirectory = (child: string) => getDirectory(child.replace(/\/$/, "")) || "the top of the vault";
  if (op === "moved") return `moved from ${nameDirectory(from)} to ${nameDirectory(path)}`;
  return op === "modified" ? "changed" : op;
}

function EditPhrase({ edit: { old, new: replacement, property } }: { edit: DistinctEdit }) {
  if (property) return <PropertyPhrase change={property} />;
  const toOneLine = (text = "") => (text.trim() ? text.replace(/\s*\n\s*/g, " ↵ ") : text.replaceAll("\n", "↵"));
  return (
    <>
      <ChangedText Tag="del" text={toOneLine(old)} />
      {old && replacement && " → "}
      <ChangedText Tag="ins" text={toOneLine(replacement)} />
      {old && replacement ? "" : old ? " removed" : " added"}
    </>
  );
}

function PropertyPhrase({ change }: { change: PropertyDifference }) {
  const { key, old_key: oldKey, is_list: isList, is_deleted: isDeleted } = change;
  const [removed, added] = [change.removed?.join(", "), change.added?.join(", ")];
  if (isDeleted) {
    return (
      <>
        <del>{key}</del> removed
      </>
    );
  }
  if (oldKey) {
    return (
      <>
        <del>{oldKey}</del> renamed to <ins>{key}</ins>
      </>
    );
  }
  if (isList && (removed || added)) {
    return (
      <>
        {key}: <EditPhrase edit={{ old: removed, new: added }} />
      </>
    );
  }
  return (
    <>
      <ins>{added ? `${key}: ${added}` : key}</ins> {added ? "set" : "emptied"}
    </>
  );
}
