import { useVirtualizer } from "@tanstack/react-virtual";
import {
  type ComponentProps,
  type ReactNode,
  type Ref,
  useCallback,
  useEffect,
  useImperativeHandle,
  useRef,
} from "react";

export interface VirtualListHandle {
  element: HTMLElement | null;
  scrollToIndex(index: number): void;
}

interface VirtualListProps extends Omit<ComponentProps<"div">, "ref" | "children"> {
  ref?: Ref<VirtualListHandle>;
  count: number;
  /** In pixels. Heights are computed again when its identity changes, so keep it stable between renders. */
  getItemHeight(index: number): number;
  renderItem(index: number): ReactNode;
  /** Whether getItemHeight is only an estimate, and each rendered item is measured. */
  isMeasured?: boolean;
  /** Scrolled into view when it changes. */
  activeIndex?: number;
  /** Receives the indexes of the first and the last rendered item. */
  onRangeChange?(first: number, last: number): void;
  /** Rendered before the items. It may be sticky. */
  header?: ReactNode;
  headerHeight?: number;
  /** Rendered after the items. It may be sticky. */
  footer?: ReactNode;
  footerHeight?: number;
}

/** A scrolling element that renders only its visible items. The caller's CSS limits its height. */
export function VirtualList({
  ref,
  count,
  getItemHeight,
  renderItem,
  isMeasured,
  activeIndex = -1,
  onRangeChange,
  header,
  headerHeight = 0,
  footer,
  footerHeight = 0,
  className = "",
  ...props
}: VirtualListProps) {
  const scrollerRef = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scrollerRef.current,
    estimateSize: getItemHeight,
    // The virtualizer recomputes its offsets when the identity of getItemKey changes.
    getItemKey: useCallback((index: number) => index, [isMeasured || getItemHeight]),
    overscan: 4,
    scrollMargin: headerHeight,
    scrollPaddingStart: headerHeight,
    scrollPaddingEnd: footerHeight,
  });
  useImperativeHandle(ref, () => ({
    element: scrollerRef.current,
    scrollToIndex: (index) => virtualizer.scrollToIndex(index),
  }));
  useEffect(() => {
    if (activeIndex >= 0) virtualizer.scrollToIndex(activeIndex);
  }, [activeIndex, virtualizer]);

  const items = virtualizer.getVirtualItems();
  const first = items[0]?.index;
  const last = items.at(-1)?.index;
  useEffect(() => {
    if (first !== undefined && last !== undefined) onRangeChange?.(first, last);
  }, [first, last, onRangeChange]);

  return (
    <div ref={scrollerRef} className={`virtual-list ${className}`} {...props}>
      {header}
      <div className="virtual-items" style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index, start, size }) => (
          <div
            key={index}
            ref={isMeasured ? virtualizer.measureElement : undefined}
            data-index={index}
            style={{ top: start - headerHeight, height: isMeasured ? undefined : size }}
          >
            {renderItem(index)}
          </div>
        ))}
      </div>
      {footer}
    </div>
  );
}
