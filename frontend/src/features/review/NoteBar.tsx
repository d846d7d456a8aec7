// The review UI and extensions of the editor. This module loads with the editor.

import type { Extension } from "@codemirror/state";
import { ChevronDown, ChevronUp } from "lucide-react";
import { useStore } from "zustand";
import { api, type Tracked } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { useDocumentView } from "../../documents/documentView";
import { formatCount } from "../../lib/text";
import { type Command, runCommand, useCommands } from "../../workspace/commands";
import { BubbleButtons, bubbleField, shortcuts } from "./bubble";
import { describeMove } from "./labels";
import { findMarkAtCaret } from "./marks";
import { keepChanges, revertChanges } from "./pendingStore";
import { getRewordCommands, useRewording } from "./reword";
import { getTrackerStore, type Tracker, trackChanges } from "./tracker";
import "./tracked.css";

export const createReviewExtensions = (path: string): Extension => [trackChanges(path), bubbleField];

function getReviewCommands(tracker: Tracker, { file }: Tracked): Command[] {
  const isCaretInChange = () => findMarkAtCaret(tracker.view.state) !== undefined;
  const refocusEditorAfter = (operation: Promise<void>) => operation.finally(() => tracker.view.focus());
  return [
    { id: "next-change", title: "Go to the next change", key: "F7", run: () => tracker.goToAdjacentChange(true) },
    {
      id: "previous-change",
      title: "Go to the previous change",
      key: "Shift+F7",
      run: () => tracker.goToAdjacentChange(false),
    },
    {
      id: "keep-change",
      title: "Keep this change",
      key: shortcuts["keep-change"],
      when: isCaretInChange,
      run: () => tracker.resolveChange(false),
    },
    {
      id: "revert-change",
      title: "Revert this change",
      key: shortcuts["revert-change"],
      when: isCaretInChange,
      run: () => tracker.resolveChange(true),
    },
    {
      id: "keep-note",
      title: "Keep the changes in this note",
      key: "Mod+Alt+Y",
      run: () => refocusEditorAfter(keepChanges([file])),
    },
    {
      id: "revert-note",
      title: "Revert the changes in this note",
      key: "Mod+Alt+N",
      run: () => refocusEditorAfter(revertChanges([file])),
    },
  ];
}

function formatSummary({ path, op, from = "", by }: Tracked, markCount: number): string {
  const author = by === "shell" && op !== "moved" ? "a command of the agent" : "the agent";
  const changes = `${formatCount(markCount, "change")} by ${author} in this note`;
  if (op === "created") return `A new note by ${author}`;
  if (op === "moved")
    return markCount ? `${changes}. ${describeMove(from, path)}` : `${describeMove(from, path)} by ${author}`;
  return markCount ? changes : `Changed by ${author}`;
}

export function NoteBar() {
  const { tracker, tracked, markCount } = useStore(getTrackerStore(useDocumentView()));
  const { request } = useRewording();
  const pendingFile = tracked?.file && tracked.op !== "deleted" ? tracked : undefined;
  useCommands(
    tracker ? [...getRewordCommands(tracker), ...(pendingFile ? getReviewCommands(tracker, pendingFile) : [])] : [],
  );
  const getCommandButtonProps = (id: string) => ({ onClick: () => runCommand(id) });
  return (
    <>
      <BubbleButtons />
      {request && request.path === tracker?.path && (
        <div className="note-bar">
          <p className="truncate" role="status">
            Working on the selection: {request.instruction}
          </p>
          <Button onClick={() => api.StopRewording()}>Stop</Button>
        </div>
      )}
      {pendingFile && (
        <section className="note-bar" aria-label="Changes to review">
          <p role="status">{formatSummary(pendingFile, markCount)}</p>
          {markCount > 0 && (
            <>
              <IconButton
                icon={ChevronUp}
                label="Previous change"
                shortcut="Shift+F7"
                {...getCommandButtonProps("previous-change")}
              />
              <IconButton
                icon={ChevronDown}
                label="Next change"
                shortcut="F7"
                {...getCommandButtonProps("next-change")}
              />
            </>
          )}
          <Button disabled={!pendingFile.undoable} {...getCommandButtonProps("revert-note")}>
            Revert
          </Button>
          <Button {...getCommandButtonProps("keep-note")}>Keep</Button>
        </section>
      )}
    </>
  );
}
