import type { KeyboardEvent, PointerEvent } from "react";
import { type Bounds, clampRatio, replaceNode, type Split } from "./splitTree";
import { useWorkspace } from "./workspace";

const ratioStep = 0.04;
const directionByKey: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export const formatPercent = (fraction: number) => `${100 * fraction}%`;

/** The line between the children of `split`, which fills `bounds`. Dragging it, or an arrow key, resizes them. */
export function Divider({ split, bounds: { left, top, width, height } }: { split: Split; bounds: Bounds }) {
  const isVertical = split.direction === "right";
  const style = isVertical
    ? { left: formatPercent(left + width * split.ratio), top: formatPercent(top), height: formatPercent(height) }
    : { left: formatPercent(left), top: formatPercent(top + height * split.ratio), width: formatPercent(width) };

  function setRatio(ratio: number) {
    const resized = { ...split, ratio: clampRatio(ratio) };
    useWorkspace.setState(({ splitTree }) => ({ splitTree: replaceNode(splitTree, split, resized) }));
  }

  function followPointer({ currentTarget, pointerId, clientX, clientY }: PointerEvent) {
    const area = currentTarget.parentElement?.getBoundingClientRect();
    if (!area || !currentTarget.hasPointerCapture(pointerId)) return;
    const [x, y] = [(clientX - area.left) / area.width, (clientY - area.top) / area.height];
    setRatio(isVertical ? (x - left) / width : (y - top) / height);
  }

  function handleKeyDown({ key }: KeyboardEvent) {
    const direction = directionByKey[key];
    if (direction) setRatio(split.ratio + direction * ratioStep);
  }

  return (
    <hr
      className="resizer pane-divider"
      style={style}
      tabIndex={0}
      aria-label="Size of the panes"
      aria-orientation={isVertical ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(100 * split.ratio)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onMouseDown={(event) => event.preventDefault()}
      onPointerMove={followPointer}
      onDoubleClick={() => setRatio(0.5)}
      onKeyDown={handleKeyDown}
    />
  );
}
