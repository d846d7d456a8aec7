import { Check, CheckCheck, MessagesSquare, Undo2 } from "lucide-react";
import { Fragment, useState } from "react";
import { api, type PendingFile } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { EmptyState } from "../../components/EmptyState";
import { showError } from "../../components/toast";
import { getDisplayName, isNote } from "../../lib/paths";
import { formatCount } from "../../lib/text";
import { useCommands } from "../../workspace/commands";
import { FileIcon } from "../../workspace/icons";
import { showSection } from "../../workspace/layout";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { openFile, useActiveNote, useActivePath } from "../../workspace/workspace";
import { confirmReversal, revertExplanation } from "./confirmReversal";
import { DirectoryName, groupBy, groupByDirectory } from "./directoryGroups";
import { showDeletedNotes, showHistory } from "./History";
import { describeFileChange } from "./labels";
import { keepChanges, revertChanges, usePending, usePendingSubscription } from "./pendingStore";
import { allPending, openReview } from "./reviewTab";
import "./review.css";

/** Opens a file at its first change, or the history of a deleted note. */
function openForReview({ path, op }: PendingFile) {
  if (op !== "deleted") openFile(path, { change: true, focus: true });
  else if (isNote(path)) showHistory(path);
}

async function askToRevertAll() {
  const { total, files } = usePending.getState();
  const onReview = () => openReview(allPending);
  const options = { files, total, explanation: revertExplanation, onReview };
  if (await confirmReversal({ verb: "Revert", ...options })) await revertChanges([]);
}

/** The navigator's list of files with unreviewed changes. */
export function ChangeList() {
  const { files, total, errorMessage } = usePending();
  const activePath = useActivePath();
  const [limit, setLimit] = useState(100);
  return (
    <>
      {errorMessage ? (
        <EmptyState title="The history cannot be read">{errorMessage}</EmptyState>
      ) : total === 0 ? (
        <EmptyState icon={CheckCheck} title="Nothing to review">
          What the agent changes waits here until you keep or revert it.
        </EmptyState>
      ) : (
        <>
          <div className="change-list-actions">
            <Button onClick={() => openReview(allPending)}>Review all</Button>
            <Button onClick={() => keepChanges([]).catch(showError)}>Keep all</Button>
          </div>
          <ul className="navigator-list change-list">
            {groupByConversation(files, limit).map(({ conversation, fileCount, visibleFiles }) => (
              <Fragment key={conversation}>
                <ConversationRow conversation={conversation} fileCount={fileCount} />
                {[...groupByDirectory(visibleFiles)].map(([directory, directoryFiles]) => (
                  <Fragment key={directory}>
                    <DirectoryName directory={directory} />
                    {directoryFiles.map((file) => (
                      <ChangeRow key={file.file} file={file} isActive={file.path === activePath} />
                    ))}
                  </Fragment>
                ))}
              </Fragment>
            ))}
            {files.length > limit && (
              <Button kind="quiet" className="more" onClick={() => setLimit(limit * 4)}>
                Show more of the {formatCount(total, "file")}
              </Button>
            )}
          </ul>
        </>
      )}
      <Button kind="quiet" className="find-deleted" onClick={showDeletedNotes}>
        Find a deleted note…
      </Button>
    </>
  );
}

/** Groups `files` by conversation, the latest first. Every group is listed, with a share of `limit` files. */
function groupByConversation(files: PendingFile[], limit: number) {
  const groups = [...groupBy(files, ({ conversation = "" }) => conversation)];
  const maxVisibleCount = files.length > limit ? Math.ceil(limit / groups.length) : limit;
  return groups
    .sort(([a], [b]) => b.localeCompare(a)) // an id starts with its time
    .map(([conversation, members]) => ({
      conversation,
      fileCount: members.length,
      visibleFiles: members.slice(0, maxVisibleCount),
    }));
}

function ConversationRow({ conversation, fileCount }: { conversation: string; fileCount: number }) {
  const address = { conversation, number: 0 };
  const { value: heading } = useVaultQuery(conversation, () => api.GetReviewHeading(address));
  const title = heading && (heading.title || (conversation ? "A deleted conversation" : "Another MCP client"));
  return (
    <button type="button" className="change-conversation" title="Review these" onClick={() => openReview(address)}>
      <MessagesSquare />
      <bdi className="truncate">{title}</bdi>
      <small>{fileCount.toLocaleString("en")}</small>
    </button>
  );
}

function ChangeRow({ file, isActive }: { file: PendingFile; isActive: boolean }) {
  const name = getDisplayName(file.path);
  return (
    <li aria-current={isActive}>
      <button
        type="button"
        title={file.from ? `${file.from} →\n${file.path}` : file.path}
        onClick={() => openForReview(file)}
      >
        <FileIcon path={file.path} />
        <bdi className="truncate change-name">{name}</bdi>
        <small className="truncate">{describeFileChange(file)}</small>
      </button>
      <IconButton
        icon={Undo2}
        label={file.undoable ? `Revert ${name}` : `No copy of ${name} was kept`}
        disabled={!file.undoable}
        onClick={() => revertChanges([file.file]).catch(showError)}
      />
      <IconButton icon={Check} label={`Keep ${name}`} onClick={() => keepChanges([file.file]).catch(showError)} />
    </li>
  );
}

export function ChangeCount() {
  return usePending(({ total }) => total > 0 && total.toLocaleString("en"));
}

export function ChangeDot({ path }: { path: string }) {
  const isPending = usePending(({ paths }) => paths.has(path));
  return isPending && <span className="change-dot" role="img" aria-label="Has changes to review" />;
}

/** Subscribes to the unreviewed changes, registers the review commands, and shows the first checkpoint's progress. */
export function ReviewStatus() {
  usePendingSubscription();
  const { files, checkpoint_progress: checkpointProgress } = usePending();
  const activePath = useActiveNote();
  const nextFile = files[(files.findIndex(({ path }) => path === activePath) + 1) % files.length];
  const hasPendingFiles = () => files.length > 0;
  useCommands([
    { id: "changes", title: "Show the changes to review", run: () => showSection("changes") },
    {
      id: "review-all",
      title: "Review all changes on one page",
      key: "Mod+Shift+F7",
      run: () => openReview(allPending),
    },
    {
      id: "review-next",
      title: "Review the next file",
      key: "Mod+F7",
      when: hasPendingFiles,
      run: () => nextFile && openForReview(nextFile),
    },
    { id: "keep-all", title: "Keep all changes", when: hasPendingFiles, run: () => keepChanges([]) },
    { id: "revert-all", title: "Revert all changes", when: hasPendingFiles, run: askToRevertAll },
    {
      id: "history",
      title: "Show this note's history",
      when: () => !!activePath,
      run: () => showHistory(activePath ?? ""),
    },
    { id: "deleted-notes", title: "Find a deleted note", run: showDeletedNotes },
  ]);
  return checkpointProgress > 0 && <span>Starting the history: {Math.floor(checkpointProgress * 100)}%</span>;
}
