// The tooltip buttons at the caret: for a tracked change, or for text selected with the pointer.

import { StateField } from "@codemirror/state";
import { showTooltip, type Tooltip } from "@codemirror/view";
import { Check, Undo2 } from "lucide-react";
import type { MouseEvent } from "react";
import { createPortal } from "react-dom";
import { Button, IconButton } from "../../components/Button";
import { type DocumentView, getDocumentView, useDocumentView } from "../../documents/documentView";
import { createElement } from "../../lib/element";
import { formatShortcut } from "../../lib/keys";
import { runCommand } from "../../workspace/commands";
import { findMarkAtCaret } from "./marks";

export const shortcuts = { "revert-change": "Mod+Shift+N", "keep-change": "Mod+Shift+Y", reword: "Mod+Shift+R" };

const portalTargetsByView = new WeakMap<DocumentView, { change: HTMLElement; selection: HTMLElement }>();

/** Returns the tooltip elements of `documentView`, which CodeMirror positions and React fills. */
function getPortalTargets(documentView: DocumentView) {
  const targets = portalTargetsByView.get(documentView) ?? {
    change: createElement("div", "bubble vertical"),
    selection: createElement("div", "bubble"),
  };
  portalTargetsByView.set(documentView, targets);
  return targets;
}

/** Positioned in the margin, so that it covers none of the text under review. */
const createChangeTooltip: Tooltip["create"] = (view) => ({
  dom: getPortalTargets(getDocumentView(view.state)).change,
  getCoords(pos) {
    const top = view.coordsAtPos(pos)?.top ?? -1;
    const left = view.contentDOM.getBoundingClientRect().right - 30;
    return { left, right: left, top, bottom: top };
  },
});

const createSelectionTooltip: Tooltip["create"] = (view) => ({
  dom: getPortalTargets(getDocumentView(view.state)).selection,
  offset: { x: 0, y: 4 },
});

/** The current tooltip. Any document change hides it. */
export const bubbleField = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, transaction) {
    if (transaction.docChanged) return null;
    if (!tooltip && !transaction.selection) return null;
    const { state } = transaction;
    const { from, empty } = state.selection.main;
    const isPointerSelection = transaction.selection
      ? transaction.isUserEvent("select.pointer")
      : tooltip?.create === createSelectionTooltip;
    const create = empty
      ? findMarkAtCaret(state) && createChangeTooltip
      : isPointerSelection && !state.readOnly && createSelectionTooltip;
    if (!create) return null;
    return tooltip?.pos === from && tooltip.create === create ? tooltip : { pos: from, above: !empty, create };
  },
  provide: (field) => showTooltip.from(field),
});

const getCommandButtonProps = (id: keyof typeof shortcuts) => ({
  tabIndex: -1,
  onMouseDown: (event: MouseEvent) => event.preventDefault(), // keeps the focus in the editor
  onClick: () => runCommand(id),
});

export function BubbleButtons() {
  const portalTargets = getPortalTargets(useDocumentView());
  return (
    <>
      {createPortal(
        <>
          <IconButton
            icon={Check}
            label="Keep this change"
            shortcut={shortcuts["keep-change"]}
            {...getCommandButtonProps("keep-change")}
          />
          <IconButton
            icon={Undo2}
            label="Revert this change"
            shortcut={shortcuts["revert-change"]}
            {...getCommandButtonProps("revert-change")}
          />
        </>,
        portalTargets.change,
      )}
      {createPortal(
        <Button kind="quiet" {...getCommandButtonProps("reword")}>
          Rewrite… <kbd>{formatShortcut(shortcuts.reword)}</kbd>
        </Button>,
        portalTargets.selection,
      )}
    </>
  );
}
