// Dragging a tab to another place in its strip, to another pane, or to the edge of a pane to split it.

import { type DragEvent, useState } from "react";
import { create } from "zustand";
import { moveTab, moveTabToSplit, type TabLocation } from "./paneActions";
import type { SplitDirection } from "./splitTree";
import type { Tab } from "./tabs";

/** The type of a dragged tab's data, which is its resource. */
export const tabDragType = "application/x-sidenote-tab";

const useDraggedTab = create<TabLocation | null>(() => null);

const endDrag = () => useDraggedTab.setState(null, true);

export const getTabDragProps = (source: TabLocation) => ({
  draggable: true,
  onDragStart({ dataTransfer }: DragEvent) {
    dataTransfer.setData(tabDragType, source.tab.resource);
    useDraggedTab.setState(source, true);
  },
  onDragEnd: endDrag,
});

function getDropProps(onDropTab: (source: TabLocation, event: DragEvent) => void) {
  return {
    onDragOver: (event: DragEvent) => useDraggedTab.getState() && event.preventDefault(),
    onDrop(event: DragEvent) {
      const source = useDraggedTab.getState();
      if (!source) return;
      event.preventDefault();
      endDrag(); // the dragged element may be removed, and then it receives no dragend
      onDropTab(source, event);
    },
  };
}

/** For the tab `target` of a pane's strip, or for the rest of the strip. */
export const getStripDropProps = (paneId: number, target: Tab | null) =>
  getDropProps((source) => moveTab(source, paneId, target));

/** Beyond this fraction of a pane's width or height, a drop splits it. */
const splitThreshold = 0.7;

function findDropZone({ currentTarget, clientX, clientY }: DragEvent): SplitDirection | "center" {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  const [x, y] = [(clientX - left) / width, (clientY - top) / height];
  return Math.max(x, y) < splitThreshold ? "center" : x > y ? "right" : "down";
}

/** Covers a pane's content while a tab is dragged, and shows where it would go. */
export function PaneDropTarget({ paneId }: { paneId: number }) {
  const isDragging = useDraggedTab((source) => source !== null);
  const [zone, setZone] = useState<string>();
  if (!isDragging) return null;
  const dropProps = getDropProps((source, event) => {
    const dropZone = findDropZone(event);
    setZone(undefined);
    if (dropZone !== "center") moveTabToSplit(source, paneId, dropZone);
    else if (source.paneId !== paneId) moveTab(source, paneId);
  });
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: commands do the same by keyboard
    <div
      className="pane-drop-target"
      data-zone={zone}
      {...dropProps}
      onDragOverCapture={(event) => setZone(findDropZone(event))}
      onDragLeave={() => setZone(undefined)}
    />
  );
}
