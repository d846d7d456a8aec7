import { Check, TriangleAlert } from "lucide-react";
import { type Cell, type Column, getImageUrl, type ViewRow } from "../../bridge";
import { stripMarkdown } from "../../lib/text";
import { LinkedText } from "../../workspace/fields/TextField";
import { FileIcon, NamedIcon } from "../../workspace/icons";
import { isWebAddress } from "../../workspace/remoteImages";
import { RemoteImage, SafeHtml } from "./SafeHtml";

/** A cell is one line, so the rest of a longer value is never visible. */
const maxTextLength = 500;
const maxItemCount = 20;

export const isEmptyCell = (cell?: Cell) =>
  !cell || cell.kind === "null" || (cell.kind === "list" ? !cell.items?.length : !cell.text);

export const isNameColumn = ({ id }: Column) => id === "file.name" || id === "file.title";

export function CellValue({ cell }: { cell?: Cell }) {
  const text = cell?.text ?? "";
  switch (cell?.kind) {
    case undefined:
    case "null":
      return null;
    case "boolean":
      return <Checkbox isChecked={text === "true"} />;
    case "list": {
      const items = cell.items ?? [];
      return (
        <>
          {items.slice(0, maxItemCount).map((item, index) => (
            <span key={index} className="view-chip">
              <CellValue cell={item} />
            </span>
          ))}
          {items.length > maxItemCount && "…"}
        </>
      );
    }
    case "link":
      return (
        <span className={cell.path ? "md-link" : "md-link unresolved"} data-target={getLinkTarget(cell)}>
          {text}
        </span>
      );
    case "tag":
      return <span data-tag={text.replace(/^#/, "")}>{text}</span>;
    case "image":
      if (!cell.path && isWebAddress(text)) return <RemoteImage address={text} />;
      return cell.path ? <img src={getImageUrl(cell.path)} alt="" draggable={false} /> : <LinkedText text={text} />;
    case "icon":
      return <NamedIcon name={text} />;
    case "html":
      return <SafeHtml html={text} />;
    case "error":
      return (
        <span className="view-error" title={text}>
          <TriangleAlert /> {text}
        </span>
      );
    case "text":
      return <LinkedText text={text.slice(0, maxTextLength)} />;
    default:
      return text;
  }
}

function getLinkTarget({ path, target = "", text = "" }: Cell) {
  return path ? `/${path}${/#.*/.exec(target)?.[0] ?? ""}` : target || text;
}

export function Checkbox({ isChecked }: { isChecked: boolean }) {
  return (
    <span
      className="view-checkbox"
      role="img"
      aria-label={isChecked ? "Checked" : "Unchecked"}
      data-checked={isChecked}
    >
      {isChecked && <Check />}
    </span>
  );
}

/** The text that a property had before the agent's unreviewed change, or undefined if it has none. */
export const getPreviousText = (row: ViewRow, { key }: Column) =>
  key ? row.change?.previous_texts?.[key.toLowerCase()] : undefined;

/** The value of a row in a column, with the agent's unreviewed change to it. */
export function MarkedValue({ row, column, cell }: { row: ViewRow; column: Column; cell?: Cell }) {
  const previousText = getPreviousText(row, column);
  if (previousText === undefined) return <CellValue cell={cell} />;
  return (
    <span className="view-change" title={`The agent changed this. It was ${previousText || "empty"}.`}>
      {!isEmptyCell(cell) && (
        <ins>
          <CellValue cell={cell} />
        </ins>
      )}
      {previousText && <del>{stripMarkdown(previousText)}</del>}
    </span>
  );
}

/** The row's icon and name, with a dot if its file has unreviewed changes. */
export function RowName({ row, name = row.title }: { row: ViewRow; name?: string }) {
  return (
    <span className="view-name">
      <FileIcon path={row.path} type={row.type} />
      <bdi className="truncate" title={row.path}>
        {name}
      </bdi>
      {row.change && <span className="change-dot" role="img" aria-label="Has unreviewed changes" />}
    </span>
  );
}
