// The bar above a note that reports its save errors, conflicts and overwritten edits.

import { Lock, TriangleAlert } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { useStore } from "zustand";
import { Button } from "../../components/Button";
import { showPrompt } from "../../components/modal";
import { documentStore } from "../../documents/documentStore";
import { useDocumentView } from "../../documents/documentView";
import type { Conflict, ConflictSide } from "../../documents/saver";
import { computeChanges } from "../../lib/textChanges";
import { useCommands } from "../../workspace/commands";
import { closeTabsWithin } from "../../workspace/workspace";

export function SaveBar() {
  const { document } = useDocumentView();
  const saveState = useStore(document.saveState);
  switch (saveState.kind) {
    case "conflict":
      return <ConflictBar conflict={saveState} />;
    case "read-only":
      return (
        <div className="save-bar quiet" role="status">
          <Lock />
          <p>
            <b>Read-only.</b> {saveState.cause}
          </p>
        </div>
      );
    case "failed":
      return (
        <Alert actions={<Button onClick={() => document.flush()}>Try now</Button>}>
          <b>Not saved.</b> {saveState.cause.replace(/\.$/, "")}. Sidenote keeps trying.
        </Alert>
      );
    case "missing":
      return <MissingBar />;
    default:
      return <OverwriteBar />;
  }
}

const maxExcerptLength = 120;

function OverwriteBar() {
  const editor = useDocumentView();
  const { overwrites } = editor.document;
  const [overwrite] = useStore(overwrites.restorable);
  const restoreEdits = async () => {
    editor.view?.focus();
    if (overwrite) await overwrites.restore(overwrite);
  };
  useCommands(
    overwrite ? [{ id: "editor.restore-overwritten", title: "Restore my overwritten edits", run: restoreEdits }] : [],
  );
  if (!overwrite) return null;
  const characters = [...(overwrite.lost ?? []).join(" … ").slice(0, 4 * maxExcerptLength)];
  const excerpt = characters.slice(0, maxExcerptLength).join("") + (characters.length > maxExcerptLength ? "…" : "");
  return (
    <section key={overwrite.revision} aria-label="Overwritten edits">
      <Alert
        actions={
          <>
            <Button onClick={() => overwrites.dismiss(overwrite)}>Dismiss</Button>
            <Button kind="primary" onClick={restoreEdits}>
              Restore
            </Button>
          </>
        }
      >
        <b>Another program overwrote your edits.</b> {excerpt && <bdi>“{excerpt}”</bdi>}
      </Alert>
    </section>
  );
}

function Alert({ children, actions }: { children: ReactNode; actions?: ReactNode }) {
  return (
    <div className="save-bar" role="alert">
      <TriangleAlert />
      <p>{children}</p>
      {actions}
    </div>
  );
}

function MissingBar() {
  const { document } = useDocumentView();
  const confirmDiscard = () =>
    showPrompt({
      title: "Discard this text?",
      text: "The note's file is gone, and what you typed since it was last saved is nowhere else.",
      action: "Discard",
      run: () => document.saver.discardDrafts(),
      onClosed() {
        documentStore.close(document);
        closeTabsWithin(document.path);
      },
    });
  return (
    <Alert
      actions={
        <>
          <Button onClick={confirmDiscard}>Discard…</Button>
          <Button kind="primary" onClick={() => document.saver.recreateFile()}>
            Save it here again
          </Button>
        </>
      }
    >
      <b>Not saved.</b> This note, or its folder, was deleted or moved. Your text is kept.
    </Alert>
  );
}

const contextLength = 60;

interface ConflictHunk extends Record<ConflictSide, string> {
  offset: number;
  prefix: string;
  suffix: string;
}

/** The ranges in which the two sides differ, each with up to contextLength characters of its line on either side. */
function findConflictHunks({ mine, theirs }: Conflict): ConflictHunk[] {
  const hunks: ConflictHunk[] = [];
  computeChanges(mine, theirs).iterChangedRanges((from, to, theirFrom, theirTo) => {
    const prefix = mine.slice(Math.max(0, from - contextLength), from);
    const suffix = mine.slice(to, to + contextLength);
    hunks.push({
      offset: from,
      prefix: prefix.replace(/^[\s\S]*\n/, "").replace(/^(?=.{60})\S*/, "…"),
      mine: mine.slice(from, to),
      theirs: theirs.slice(theirFrom, theirTo),
      suffix: suffix.replace(/\n[\s\S]*/, "").replace(/(?<=^.{50,})\S*$/, "…"),
    });
  });
  return hunks;
}

function ConflictBar({ conflict }: { conflict: Conflict }) {
  const editor = useDocumentView();
  const hunks = useMemo(() => findConflictHunks(conflict), [conflict]);
  const sides = [
    { side: "mine", title: "Yours", action: "Keep mine" },
    { side: "theirs", title: "In the file", action: "Keep theirs" },
  ] as const;
  const resolveConflict = (side: ConflictSide) => {
    editor.view?.focus();
    return editor.document.saver.resolveConflict(side);
  };
  useCommands(
    sides.map(({ side, action }) => ({
      id: `editor.keep-${side}`,
      title: `Conflict: ${action}`,
      run: () => resolveConflict(side),
    })),
  );
  return (
    <section className="conflict" aria-label="Conflict">
      <Alert>
        <b>Not saved.</b> The file changed in the same words. Choose a side; all other changes stay.
      </Alert>
      <div className="conflict-sides">
        {sides.map(({ side, title, action }) => (
          <div key={side} className={`conflict-side ${side}`}>
            <header>
              <h3>{title}</h3>
              <Button onClick={() => resolveConflict(side)}>{action}</Button>
            </header>
            <div className="conflict-text">
              {hunks.map((hunk) => (
                <p key={hunk.offset} dir="auto">
                  {hunk.prefix}
                  {hunk[side] ? <mark>{hunk[side]}</mark> : <i>(nothing)</i>}
                  {hunk.suffix}
                </p>
              ))}
            </div>
          </div>
        ))}
      </div>
    </section>
  );
}
