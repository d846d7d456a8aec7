import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import type { FileDiff, Hunk, OutlineFile } from "../../../bridge";
import { Button, IconButton } from "../../../components/Button";
import { getDirectory, getDisplayName, isNote } from "../../../lib/paths";
import { formatCount } from "../../../lib/text";
import { FileIcon } from "../../../workspace/icons";
import { openFile } from "../../../workspace/workspace";
import { showHistory } from "../History";
import { describeFileChange, formatNameList } from "../labels";
import { GroupTitle } from "./GroupTitle";
import { HunkText } from "./HunkText";
import type { Row } from "./outlineRows";

export interface OutlineRowProps {
  row: Row;
  diff: FileDiff | undefined;
  visibleHunkCount: number;
  /** The cursor's hunkIndex, if it is in this row. */
  cursorIndex: number | undefined;
  cursorId: string;
  /** The buttons of the row, for -1, or of a hunk. */
  renderControls(hunkIndex: number): ReactNode;
  requestDiff(file: OutlineFile): void;
  onSelect(hunkIndex: number): void;
  onToggle(): void;
  onShowMore(): void;
}

/** Opens `file` in a new tab, or its history if it does not exist. */
export function openChangedFile({ path, from, op, status }: OutlineFile, hunk?: Hunk) {
  const isApplied = !["proposed", "undone", "reverted"].includes(status);
  if (op === (isApplied ? "deleted" : "created")) {
    if (isNote(path) && status !== "proposed") showHistory(path);
  } else if (!path.endsWith("/")) {
    const location = hunk && isApplied ? { line: hunk.line } : { change: status === "pending" };
    openFile((!isApplied && from) || path, { ...location, newTab: true, focus: true });
  }
}

const statusLabels: Record<string, string> = {
  kept: "Kept",
  edited: "Reviewed",
  reverted: "Reverted",
  undone: "Undone",
};

function describeStatus(files: OutlineFile[]): string {
  const counts = Object.entries(statusLabels).map(
    ([status, label]) => [label, files.filter((file) => file.status === status).length] as const,
  );
  return counts
    .filter(([, count]) => count > 0)
    .map(([label, count]) => (count === files.length ? label : `${count.toLocaleString("en")} ${label.toLowerCase()}`))
    .join(", ");
}

/** A group's title, or a file with its hunks. */
export function OutlineRow(props: OutlineRowProps) {
  const { row, diff, visibleHunkCount, cursorIndex, cursorId, renderControls, requestDiff, onSelect } = props;
  const { file, group, files, isExpanded } = row;
  useEffect(() => {
    if (file && isExpanded) requestDiff(file);
  }, [file, isExpanded, requestDiff]);
  const hunks = (isExpanded && diff?.hunks) || [];
  const getCursorProps = (hunkIndex: number) => ({
    role: "treeitem",
    id: cursorIndex === hunkIndex ? cursorId : undefined,
    "aria-selected": cursorIndex === hunkIndex,
    onPointerDown: () => onSelect(hunkIndex),
  });
  return (
    <section className="outline-row" data-in-group={(file && row.isInGroup) || undefined} data-group={group && ""}>
      <header {...getCursorProps(-1)}>
        <IconButton
          icon={isExpanded ? ChevronDown : ChevronRight}
          label={`${isExpanded ? "Hide" : "Show"} the ${group ? "files" : "changes"}`}
          aria-expanded={isExpanded}
          tabIndex={-1}
          onClick={props.onToggle}
        />
        <div className="outline-title">
          {group ? <GroupTitle group={group} /> : <FileTitle file={file} />}
          {group && !isExpanded && <small className="truncate">{listNames(files)}</small>}
        </div>
        <small className="outline-status">{describeStatus(files)}</small>
        {renderControls(-1)}
      </header>
      {hunks.slice(0, visibleHunkCount).map((hunk, index) => (
        <div key={`${hunk.from} ${hunk.to}`} className="outline-hunk" {...getCursorProps(index)}>
          <HunkText hunk={hunk} />
          {renderControls(index)}
        </div>
      ))}
      {hunks.length > visibleHunkCount && (
        <Button kind="quiet" onClick={props.onShowMore}>
          Show more of the {formatCount(hunks.length, "change")}
        </Button>
      )}
    </section>
  );
}

const maxListedNames = 12;

const listNames = (files: OutlineFile[]) =>
  formatNameList(
    files.map(({ path }, index) => (index < maxListedNames ? getDisplayName(path) : "")),
    maxListedNames,
  );

function FileTitle({ file }: { file: OutlineFile }) {
  const details = [
    getDirectory(file.path.replace(/\/$/, "")),
    file.status === "proposed" && file.op === "modified" ? "" : describeFileChange(file),
    file.has_other_turns && "with changes from other turns",
    file.status !== "proposed" && !file.undoable && "cannot be undone",
  ];
  return (
    <span className="file-title">
      <FileIcon path={file.path} />
      <button type="button" tabIndex={-1} title={file.path} onClick={() => openChangedFile(file)}>
        <bdi>{getDisplayName(file.path)}</bdi>
      </button>
      <small className="truncate">{details.filter(Boolean).join(" · ")}</small>
    </span>
  );
}
