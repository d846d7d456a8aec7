import { HistoryIcon } from "lucide-react";
import { type KeyboardEvent, use, useState } from "react";
import { api, type Version } from "../../bridge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { EmptyState } from "../../components/EmptyState";
import { closeModal, showModal } from "../../components/modal";
import { formatError, showError, showToast } from "../../components/toast";
import { WordDiff } from "../../components/WordDiff";
import { saveAllDocuments } from "../../documents/documentStore";
import { getDirectory, getDisplayName } from "../../lib/paths";
import { FileIcon } from "../../workspace/icons";
import { Picker } from "../../workspace/Picker";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { openFile } from "../../workspace/workspace";
import { groupVersionsByEditSession } from "./editSessions";
import { describeAuthorship, formatTimestamp } from "./labels";
import { ShowConversationContext } from "./ShowConversationContext";

/** `file` is the note's ID, for the case that another file now has `path`. */
export const showHistory = (path: string, file?: number) => showModal(<HistoryDialog path={path} file={file} />);

export function showDeletedNotes() {
  const findDeletedNotes = async (query: string) =>
    ((await api.ListDeletedNotes(query)) ?? []).map(({ id, file, path, time }) => ({
      id: String(id),
      label: getDisplayName(path),
      detail: [getDirectory(path), formatTimestamp(time)].filter(Boolean).join(" · "),
      icon: <FileIcon path={path} />,
      run: () => showHistory(path, file),
    }));
  showModal(
    <Picker title="Find a deleted note" findItems={findDeletedNotes} emptyMessage="The history has no such note." />,
  );
}

function HistoryDialog({ path, file }: { path: string; file?: number }) {
  const { value: allVersions, errorMessage } = useVaultQuery(`${file} ${path}`, async () => {
    await saveAllDocuments();
    return (await (file ? api.ListFileVersions(file) : api.ListNoteVersions(path))) ?? [];
  });
  const [showsEverySave, setShowsEverySave] = useState(false);
  const [selectedId, setSelectedId] = useState<number>();
  const [limit, setLimit] = useState(200);
  const sessionVersions = groupVersionsByEditSession(allVersions ?? []);
  const versions = showsEverySave ? (allVersions ?? []) : sessionVersions;
  const index = Math.max(
    versions.findIndex(({ id }) => id === selectedId),
    0,
  );
  const selectedVersion = versions[index];

  function onKeyDown(event: KeyboardEvent) {
    const next = versions[index + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? Number.NaN)];
    if (!next) return;
    event.preventDefault();
    setSelectedId(next.id);
    document.getElementById(`version${next.id}`)?.scrollIntoView({ block: "nearest" });
  }

  return (
    <Dialog title={`History of ${getDisplayName(path)}`} onClose={closeModal} wide>
      {errorMessage && <EmptyState title="The history cannot be read">{errorMessage}</EmptyState>}
      {allVersions?.length === 0 && (
        <EmptyState icon={HistoryIcon} title="No earlier versions">
          This note has not changed in the time that the history covers.
        </EmptyState>
      )}
      <div className="history" hidden={allVersions?.length === 0 || !!errorMessage}>
        <div className="history-side">
          <div
            role="listbox"
            aria-label="Versions"
            aria-activedescendant={selectedVersion && `version${selectedVersion.id}`}
            tabIndex={0}
            data-autofocus
            onKeyDown={onKeyDown}
          >
            {versions.slice(0, Math.max(limit, index + 2)).map((version) => (
              // biome-ignore lint/a11y: the listbox has the focus and handles the keys
              <div
                key={version.id}
                id={`version${version.id}`}
                role="option"
                aria-selected={version === selectedVersion}
                onClick={() => setSelectedId(version.id)}
              >
                {describeAuthorship(version)}
                <small>{formatTimestamp(version.time)}</small>
              </div>
            ))}
          </div>
          {versions.length > limit && (
            <Button kind="quiet" onClick={() => setLimit(limit * 4)}>
              Show older versions
            </Button>
          )}
          {sessionVersions.length !== allVersions?.length && (
            <label>
              <input type="checkbox" checked={showsEverySave} onChange={() => setShowsEverySave(!showsEverySave)} />{" "}
              Show every save
            </label>
          )}
        </div>
        {selectedVersion && (
          <VersionView
            key={selectedVersion.id}
            version={selectedVersion}
            previousVersion={versions[index + 1]}
            isLatest={index === 0}
          />
        )}
      </div>
    </Dialog>
  );
}

function VersionView({
  version,
  previousVersion,
  isLatest,
}: {
  version: Version;
  previousVersion?: Version;
  isLatest: boolean;
}) {
  const { id, op, undoable, conversation, prompt } = version;
  const showConversation = use(ShowConversationContext);
  const { value: texts, errorMessage } = useVaultQuery(`${id} ${previousVersion?.id}`, async () => {
    const after = await api.ReadVersionText(id);
    if (op === "created") return { before: "", after };
    // The first version and a deleted text are shown without a diff.
    return {
      before: previousVersion?.undoable && op !== "deleted" ? await api.ReadVersionText(previousVersion.id) : after,
      after,
    };
  });
  const [showsFullText, setShowsFullText] = useState(false);
  const [restoreError, setRestoreError] = useState("");
  const hasChanges = texts && texts.before !== texts.after;

  async function restoreVersion() {
    await saveAllDocuments();
    const path = await api.RestoreVersion(id);
    closeModal();
    openFile(path, { focus: true });
    showToast(`Restored “${getDisplayName(path)}” as of ${formatTimestamp(version.time)}.`);
  }

  return (
    <section className="version" aria-label="The chosen version">
      {version.from && <p className="muted">Moved from {version.from}</p>}
      {conversation && prompt && showConversation && (
        <p className="version-cause">
          <bdi className="truncate">“{prompt}”</bdi>
          <Button
            onClick={() => {
              closeModal();
              showConversation(conversation).catch(showError);
            }}
          >
            Show the conversation
          </Button>
        </p>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: so that it scrolls by keyboard */}
      <div className="version-text" tabIndex={0}>
        {errorMessage && <EmptyState title="This version cannot be shown">{errorMessage}</EmptyState>}
        {texts && <WordDiff {...texts} context={hasChanges && !showsFullText ? 240 : undefined} />}
      </div>
      {restoreError && (
        <p className="error-message" role="alert">
          {restoreError}
        </p>
      )}
      <div className="dialog-actions">
        {hasChanges && (
          <Button kind="quiet" aria-pressed={showsFullText} onClick={() => setShowsFullText(!showsFullText)}>
            {showsFullText ? "Show the changes only" : "Show the whole note"}
          </Button>
        )}
        <Button
          kind="primary"
          disabled={!undoable || (isLatest && op !== "deleted")}
          onClick={() => restoreVersion().catch((error) => setRestoreError(formatError(error)))}
        >
          Restore
        </Button>
      </div>
    </section>
  );
}
