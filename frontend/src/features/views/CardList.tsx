// The layouts "cards" and "list".

import { useId, useLayoutEffect, useState } from "react";
import { Card } from "./Card";
import { isNameColumn } from "./CellValue";
import { LineList, rowHeight } from "./LineList";
import type { RowRange } from "./lines";
import { useView, useViewData } from "./viewContext";
import { getRow } from "./viewStore";

// These match views.css.
const gapPx = 12;
const nameHeightPx = 42;
const fieldHeightPx = 24;

const defaultCardWidthPx = 200;
const minCardWidthPx = 100;

export function Cards() {
  const { settings, columns } = useView().state;
  const id = useId();
  const width = useContentWidth(id);
  const preferredWidth = Math.max(settings.card_size || defaultCardWidthPx, minCardWidthPx);
  const cardsPerLine = Math.max(Math.floor((width + gapPx) / (preferredWidth + gapPx)), 1);
  const cardWidth = (width + gapPx) / cardsPerLine - gapPx;
  const aspectRatio = Math.min(Math.max(settings.image_aspect_ratio || 1, 0.25), 2.5);
  const coverHeight = settings.image ? Math.round(Math.min(cardWidth, 2 * preferredWidth) * aspectRatio) : undefined;
  const fieldCount = columns?.filter((column) => !isNameColumn(column)).length ?? 0;
  const lineHeight = gapPx + (coverHeight ?? 0) + nameHeightPx + fieldCount * fieldHeightPx;
  return (
    <CardLines
      id={id}
      className="view-cards"
      lineHeight={lineHeight}
      rowsPerLine={cardsPerLine}
      coverHeight={coverHeight}
    />
  );
}

export const List = () => <CardLines id={useId()} className="view-list" lineHeight={rowHeight} rowsPerLine={1} />;

interface CardLinesProps {
  id: string;
  className: string;
  lineHeight: number;
  rowsPerLine: number;
  coverHeight?: number;
}

function CardLines({ id, className, lineHeight, rowsPerLine, coverHeight }: CardLinesProps) {
  const pages = useViewData((data) => data.pages);
  const cursor = useViewData((data) => data.cursor);
  const renderCard = (index: number) => {
    const row = getRow(pages, index);
    return (
      row && (
        <Card
          key={row.path}
          id={`${id}-${index}`}
          className="view-card"
          row={row}
          index={index}
          coverHeight={coverHeight}
        />
      )
    );
  };
  const renderLine = ({ offset, count }: RowRange) => (
    <div className="view-line" style={{ gridTemplateColumns: `repeat(${rowsPerLine}, minmax(0, 1fr))` }}>
      {Array.from({ length: count }, (_, position) => renderCard(offset + position))}
    </div>
  );
  return (
    <LineList
      id={id}
      className={`view-layout ${className}`}
      role="listbox"
      aria-multiselectable
      aria-activedescendant={`${id}-${cursor}`}
      lineHeight={lineHeight}
      rowsPerLine={rowsPerLine}
      renderLine={renderLine}
    />
  );
}

/** The width, without padding and scrollbar, of the element with `id`. */
function useContentWidth(id: string): number {
  const [width, setWidth] = useState(3 * defaultCardWidthPx);
  useLayoutEffect(() => {
    const element = document.getElementById(id);
    const observer = new ResizeObserver(([entry]) => entry && setWidth(entry.contentRect.width));
    if (element) observer.observe(element);
    return () => observer.disconnect();
  }, [id]);
  return width;
}
