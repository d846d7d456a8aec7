import { CheckCheck } from "lucide-react";
import { use, useRef } from "react";
import { api } from "../../../bridge";
import { Button } from "../../../components/Button";
import { EmptyState } from "../../../components/EmptyState";
import { showError } from "../../../components/toast";
import { formatShortcut } from "../../../lib/keys";
import { useCommands } from "../../../workspace/commands";
import { useVaultQuery } from "../../../workspace/useVaultQuery";
import { formatFileCount } from "../labels";
import { formatResource, type ReviewAddress } from "../reviewTab";
import { ShowConversationContext } from "../ShowConversationContext";
import { OutlineList, type OutlineTarget } from "./OutlineList";
import { listFiles } from "./outlineRows";
import { listFileActions, listHunkActions, type ReviewAction } from "./reviewActions";
import { useOutline } from "./useOutline";

const actionKeys = { Keep: "y", Revert: "n", Undo: "u", Redo: "r" };
const pageShortcuts: Record<string, string> = { Keep: "Mod+Alt+Y", Revert: "Mod+Alt+N" };

/** Reviews changes that are in the files: those of a turn, of a conversation, or all that are pending. */
export function ChangesPage({ address }: { address: ReviewAddress }) {
  const turn = { conversation: address.conversation, number: address.number };
  const { value: outline, errorMessage } = useOutline(address);
  const { value: heading } = useVaultQuery(formatResource(address), () => api.GetReviewHeading(turn));
  const showConversation = use(ShowConversationContext);
  const files = outline ? listFiles(outline) : [];
  const isComplete = outline?.is_partial === false;
  const isRunning = useRef(false);

  async function runAction({ run }: ReviewAction) {
    if (isRunning.current) return;
    isRunning.current = true;
    await run().catch(showError);
    isRunning.current = false;
  }

  function listActions({ row, diff, hunkIndex, dismissRow }: OutlineTarget): ReviewAction[] {
    const hunk = diff?.hunks?.[hunkIndex];
    if (row.file && hunk) return diff.hash ? listHunkActions(row.file, diff.hash, hunk) : [];
    if (row.group && !isComplete) return []; // it would act on only the files that were read so far
    return listFileActions(turn, row.files).map(({ label, run }) => ({
      label,
      run: () => run().then((result) => result !== false && label !== "Redo" && dismissRow()),
    }));
  }

  function handleKey(key: string, target: OutlineTarget) {
    const action = listActions(target).find(({ label }) => actionKeys[label] === key);
    if (action) runAction(action);
    return action !== undefined;
  }

  function renderControls(target: OutlineTarget) {
    const isOnlyHunk = target.hunkIndex >= 0 && target.diff?.hunks?.length === 1 && target.row.file?.op === "modified";
    return (
      <span className="outline-actions">
        {(isOnlyHunk ? [] : listActions(target)).map((action) => (
          <Button
            key={action.label}
            kind={target.hunkIndex < 0 ? "plain" : "quiet"}
            tabIndex={-1}
            title={`${action.label} (${actionKeys[action.label].toUpperCase()})`}
            onClick={() => runAction(action)}
          >
            {action.label}
          </Button>
        ))}
      </span>
    );
  }

  const pageActions = isComplete ? listFileActions(turn, files) : [];
  useCommands(
    pageActions.map((action) => ({
      id: `review-page-${action.label}`,
      title: `${action.label} all on this page`,
      key: pageShortcuts[action.label],
      run: () => runAction(action),
    })),
  );

  const pendingCount = files.filter(({ status }) => status === "pending").length;
  function describeProgress() {
    if (!isComplete) return "Reading the changes…";
    const remainder = pendingCount === 0 ? "all reviewed" : `${pendingCount.toLocaleString("en")} to review`;
    return `${formatFileCount(files)} changed${pendingCount < files.length ? `, ${remainder}` : ""}`;
  }

  return (
    <>
      <header className="review-header">
        <div>
          <h1 dir="auto">{heading?.prompt || heading?.title || (turn.conversation ? "Changes" : "All changes")}</h1>
          <p role="status">
            {describeProgress()}
            {heading?.title && (
              <button type="button" onClick={() => showConversation?.(turn.conversation).catch(showError)}>
                Show the conversation
              </button>
            )}
          </p>
        </div>
        {pageActions.map((action) => (
          <Button
            key={action.label}
            kind={action.label === "Keep" ? "primary" : "plain"}
            title={pageShortcuts[action.label] && formatShortcut(pageShortcuts[action.label] ?? "")}
            onClick={() => runAction(action)}
          >
            {action.label} all
          </Button>
        ))}
      </header>
      {errorMessage && <EmptyState title="The history cannot be read">{errorMessage}</EmptyState>}
      {isComplete && files.length === 0 && (
        <EmptyState icon={CheckCheck} title="Nothing to review">
          {turn.number
            ? "The history no longer has this turn."
            : "What the agent changes waits here until you keep or revert it."}
        </EmptyState>
      )}
      {outline && files.length > 0 && (
        <>
          <OutlineList address={address} outline={outline} renderControls={renderControls} onKey={handleKey} />
          <footer className="review-keys">
            <kbd>↑ ↓</kbd> move <kbd>Y</kbd> keep <kbd>N</kbd> revert <kbd>→ ←</kbd> show, hide <kbd>↵</kbd> open
          </footer>
        </>
      )}
    </>
  );
}
