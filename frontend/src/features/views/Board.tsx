// The layout "kanban": a column of cards for each group.

import { Plus } from "lucide-react";
import { type ComponentProps, useCallback, useId, useRef, useState } from "react";
import type { Group, ViewRow } from "../../bridge";
import { IconButton } from "../../components/Button";
import { showToast } from "../../components/toast";
import { VirtualList, type VirtualListHandle } from "../../components/VirtualList";
import { isNote } from "../../lib/paths";
import { Card } from "./Card";
import { GroupLabel } from "./LineList";
import { bindCursorMoves, getCursorRow, handleLayoutKey, useCursorReveal } from "./rowInput";
import { useCardDrag } from "./useCardDrag";
import { useView, useViewData } from "./viewContext";
import { getRow } from "./viewStore";

const estimatedCardHeight = 72;
const getCardHeight = () => estimatedCardHeight;

const containsRow = ({ offset, count }: Group, index: number) => index >= offset && index < offset + count;

/** `groups`, and the groups that have since lost their last card, so that a card can be moved back. */
function useRetainedGroups(groups: Group[], retainsEmpty: boolean): Group[] {
  const [previous, setPrevious] = useState({ groups, retained: groups });
  if (previous.groups === groups) return previous.retained;
  const retained = [...groups];
  previous.retained.forEach((group, index) => {
    if (retainsEmpty && !groups.some(({ key }) => key === group.key)) retained.splice(index, 0, { ...group, count: 0 });
  });
  setPrevious({ groups, retained });
  return retained;
}

export function Board({ groups: currentGroups }: { groups: Group[] }) {
  const view = useView();
  const { state, store, actions } = view;
  const cursor = useViewData((data) => data.cursor);
  const groups = useRetainedGroups(currentGroups, !state.settings.has_group_order);
  const id = useId();
  const groupId = state.settings.group?.property ?? "";
  const key = /^note\.(.*)/s.exec(groupId)?.[1];

  async function moveCard(row: ViewRow | undefined, group: Group | undefined) {
    if (!row || !group || row.group === group.key) return;
    if (!key) return showToast(`The columns are computed from ${groupId}, so a card cannot be moved.`);
    if (!isNote(row.path)) return showToast("Only a note has properties, so this card cannot be moved.");
    await actions.setProperties(row.path, { [key]: group.input ?? null });
    await store.revealRow(row.path);
  }
  const drag = useCardDrag<ViewRow>((row, groupKey) =>
    moveCard(
      row,
      groups.find((group) => group.key === groupKey),
    ),
  );

  function getKeyBindings() {
    const groupIndex = groups.findIndex((group) => containsRow(group, cursor));
    const { offset = 0, count = 1 } = groups[groupIndex] ?? {};
    const getRowBeside = (group?: Group) =>
      group ? group.offset + Math.min(cursor - offset, group.count - 1) : cursor;
    const hasCards = (group: Group) => group.count > 0;
    return {
      ...bindCursorMoves(view, {
        ArrowDown: () => Math.min(cursor + 1, offset + count - 1),
        ArrowUp: () => Math.max(cursor - 1, offset),
        Home: () => offset,
        End: () => offset + count - 1,
      }),
      ArrowRight: () => store.moveCursor(getRowBeside(groups.slice(groupIndex + 1).find(hasCards))),
      ArrowLeft: () => store.moveCursor(getRowBeside(groups.slice(0, groupIndex).findLast(hasCards))),
      "Alt+ArrowRight": () => moveCard(getCursorRow(view), groups[groupIndex + 1]),
      "Alt+ArrowLeft": () => moveCard(getCursorRow(view), groups[groupIndex - 1]),
    };
  }

  return (
    <div
      className="view-layout view-board"
      role="listbox"
      tabIndex={0}
      aria-label={state.name}
      aria-multiselectable
      aria-activedescendant={`${id}-${cursor}`}
      onKeyDown={(event) => handleLayoutKey(event, view, getCursorRow(view), getKeyBindings())}
    >
      {groups.map((group) => (
        <section
          key={group.key}
          className="view-lane"
          aria-label={group.value.text || "No value"}
          {...drag.getTargetProps(group.key)}
        >
          <header>
            <GroupLabel group={group} />
            {key && (
              <IconButton
                icon={Plus}
                label="New note in this column"
                onClick={() => actions.promptNewNote({ [key]: group.input })}
              />
            )}
          </header>
          <Lane
            boardId={id}
            group={group}
            getCardProps={(row) => ({ omittedId: groupId, ...drag.getSourceProps(row) })}
          />
        </section>
      ))}
    </div>
  );
}

interface LaneProps {
  boardId: string;
  group: Group;
  getCardProps(row: ViewRow): Partial<ComponentProps<typeof Card>>;
}

function Lane({ boardId, group, getCardProps }: LaneProps) {
  const { store } = useView();
  const pages = useViewData((data) => data.pages);
  const listRef = useRef<VirtualListHandle>(null);
  const onRangeChange = useCallback(
    (first: number, last: number) => store.setVisibleRange(group.key, group.offset + first, group.offset + last),
    [store, group.key, group.offset],
  );
  useCursorReveal(() => {
    const { cursor } = store.data.getState();
    if (!containsRow(group, cursor)) return;
    listRef.current?.element?.parentElement?.scrollIntoView({ block: "nearest", inline: "nearest" });
    listRef.current?.scrollToIndex(cursor - group.offset);
  });
  function renderCard(position: number) {
    const index = group.offset + position;
    const row = getRow(pages, index);
    if (!row) return <div style={{ height: estimatedCardHeight }} />;
    return (
      <Card
        key={row.path}
        {...getCardProps(row)}
        id={`${boardId}-${index}`}
        className="view-card"
        row={row}
        index={index}
      />
    );
  }
  return (
    <VirtualList
      ref={listRef}
      count={group.count}
      getItemHeight={getCardHeight}
      isMeasured
      renderItem={renderCard}
      onRangeChange={onRangeChange}
    />
  );
}
