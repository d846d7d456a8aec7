import { type DragEvent, useRef, useState } from "react";

/** Drag and drop of an `Item` onto the targets of one layout, which are identified by strings. */
export function useCardDrag<Item>(onDrop: (item: Item, targetKey: string) => void) {
  const draggedItem = useRef<Item>(null);
  const [hoveredKey, setHoveredKey] = useState<string>();

  function endDrag() {
    draggedItem.current = null;
    setHoveredKey(undefined);
  }
  const getSourceProps = (item: Item) => ({
    draggable: true,
    onDragStart(event: DragEvent) {
      draggedItem.current = item;
      event.dataTransfer.setData("application/x-sidenote-card", "card");
      event.dataTransfer.effectAllowed = "move";
    },
    onDragEnd: endDrag,
  });
  function getTargetProps(key: string) {
    function acceptDrag(event: DragEvent) {
      if (!draggedItem.current) return;
      event.preventDefault();
      setHoveredKey(key);
    }
    return {
      "data-drop-target": key === hoveredKey || undefined,
      onDragEnter: acceptDrag,
      onDragOver: acceptDrag,
      onDrop() {
        if (draggedItem.current) onDrop(draggedItem.current, key);
        endDrag();
      },
    };
  }
  return { getSourceProps, getTargetProps };
}
