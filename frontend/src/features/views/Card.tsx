import type { ComponentProps, MouseEvent } from "react";
import { type Cell, getImageUrl, type ViewRow } from "../../bridge";
import { FileIcon } from "../../workspace/icons";
import { isWebAddress } from "../../workspace/remoteImages";
import { getPreviousText, isEmptyCell, isNameColumn, MarkedValue, RowName } from "./CellValue";
import { handleRowClick, isLinkEvent, openRow } from "./rowInput";
import { RemoteImage } from "./SafeHtml";
import { useView, useViewData } from "./viewContext";

interface CardProps extends ComponentProps<"div"> {
  row: ViewRow;
  index: number;
  /** The height of the cover, in pixels. The default is no cover. */
  coverHeight?: number;
  /** The id of a property that the card omits. */
  omittedId?: string;
}

/** A row as its name and its values that are not empty. CSS makes it a card, or a line of a list. */
export function Card({ row, index, coverHeight, omittedId, ...props }: CardProps) {
  const view = useView();
  const hasCursor = useViewData(({ cursor }) => cursor === index);
  const isSelected = useViewData(({ selectedPaths }) => selectedPaths.has(row.path));
  const columns = view.state.columns ?? [];
  const coverAddress = !row.cover?.path && isWebAddress(row.cover?.text ?? "") ? row.cover?.text : undefined;
  const onClick = (event: MouseEvent) => isLinkEvent(event) || handleRowClick(event, view, row, index) || openRow(row);
  return (
    // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: its list has the focus and the keys
    <div
      {...props}
      role="option"
      aria-selected={isSelected}
      data-note={row.path}
      data-cursor={hasCursor || undefined}
      onClick={onClick}
      onAuxClick={(event) => event.button === 1 && !isLinkEvent(event) && openRow(row, true)}
    >
      {coverHeight !== undefined && (
        <div className="view-cover" style={{ height: coverHeight, backgroundColor: getCoverColor(row.cover) }}>
          {coverAddress && <RemoteImage address={coverAddress} />}
          {!row.cover?.path && !coverAddress && !getCoverColor(row.cover) && <FileIcon path={row.path} />}
          {row.cover?.path && (
            <img
              src={getImageUrl(row.cover.path)}
              alt=""
              draggable={false}
              style={{ objectFit: view.state.settings.image_fit === "contain" ? "contain" : "cover" }}
              onError={({ currentTarget }) => currentTarget.setAttribute("hidden", "")}
            />
          )}
        </div>
      )}
      <RowName row={row} name={row.cells?.[columns.findIndex(isNameColumn)]?.text} />
      {columns.map((column, columnIndex) => {
        const cell = row.cells?.[columnIndex];
        const isChanged = getPreviousText(row, column) !== undefined;
        if (isNameColumn(column) || (!isChanged && (column.id === omittedId || isEmptyCell(cell)))) return null;
        return (
          <div key={column.id} className="view-field">
            <bdi className="muted">{column.name}</bdi>
            <span className="truncate">
              <MarkedValue row={row} column={column} cell={cell} />
            </span>
          </div>
        );
      })}
    </div>
  );
}

const getCoverColor = (cover?: Cell) => /^#[\da-f]{3,8}$/i.exec(cover?.text ?? "")?.[0];
