import { use, useEffect } from "react";
import { api, type Choice, type OutlineFile } from "../../../bridge";
import { Button } from "../../../components/Button";
import { showError } from "../../../components/toast";
import { saveAllDocuments } from "../../../documents/documentStore";
import { PaneIdContext } from "../../../workspace/paneContext";
import { closeTabs } from "../../../workspace/workspace";
import { formatFileCount } from "../labels";
import { requestReviewRefresh } from "../pendingStore";
import { formatResource, type ReviewAddress, reviewTabKind } from "../reviewTab";
import { toggleExclusion, useExcludedPaths } from "./exclusions";
import { OutlineList, type OutlineTarget } from "./OutlineList";
import { listFiles } from "./outlineRows";
import { useOutline } from "./useOutline";

/** The approval of a call that changes many files. Its tab closes once the request is answered. */
export function ProposalPage({ address }: { address: ReviewAddress }) {
  const { value: outline, errorMessage } = useOutline(address);
  const excludedPaths = useExcludedPaths(address);
  const paneId = use(PaneIdContext);
  const resource = formatResource(address);
  useEffect(() => {
    if (errorMessage && paneId !== undefined)
      closeTabs(paneId, (tab) => tab.kind === reviewTabKind && tab.resource === resource);
  }, [errorMessage, paneId, resource]);
  if (!outline) return null;

  const files = listFiles(outline);
  const isIncluded = ({ path }: OutlineFile) => !excludedPaths.has(path);
  const includedFiles = files.filter(isIncluded);
  const canToggle = ({ row, hunkIndex }: OutlineTarget) => hunkIndex < 0 && !(row.group && outline.is_partial);

  function answerRequest(choice: Choice) {
    const answer = { id: address.askId ?? "", choice, exclude: choice === "allow" ? [...excludedPaths] : undefined };
    saveAllDocuments() // so that the call applies to the text in the editor
      .then(() => api.AnswerRequest(address.conversation, answer))
      .catch(showError)
      .finally(requestReviewRefresh);
  }

  function renderCheckbox(target: OutlineTarget) {
    const members = target.row.files;
    if (!canToggle(target)) return null;
    if (!members.some((file) => file.is_optional)) return <small title="The other changes need it">Required</small>;
    return (
      <label className="outline-actions">
        <input
          type="checkbox"
          tabIndex={-1}
          checked={members.some(isIncluded)}
          ref={(input) => {
            if (input) input.indeterminate = members.some(isIncluded) && !members.every(isIncluded);
          }}
          onChange={() => toggleExclusion(address, members)}
        />
        Include
      </label>
    );
  }

  function handleKey(key: string, target: OutlineTarget) {
    if (key === " " && canToggle({ ...target, hunkIndex: -1 })) toggleExclusion(address, target.row.files);
    return key === " ";
  }

  return (
    <>
      <header className="review-header">
        <div>
          <h1>{outline.is_partial ? "Allow these changes?" : `Allow changes to ${formatFileCount(files)}?`}</h1>
          <p role="status">
            {outline.is_partial ? "Reading the changes…" : "Nothing has changed yet. Untick what should be left out."}
          </p>
        </div>
        <Button onClick={() => answerRequest("deny")}>Deny</Button>
        {!outline.is_partial && (
          <Button kind="primary" disabled={includedFiles.length === 0} onClick={() => answerRequest("allow")}>
            Allow {formatFileCount(includedFiles)}
          </Button>
        )}
      </header>
      <OutlineList address={address} outline={outline} renderControls={renderCheckbox} onKey={handleKey} />
      <footer className="review-keys">
        <kbd>↑ ↓</kbd> move <kbd>Space</kbd> include, leave out <kbd>→ ←</kbd> show, hide <kbd>↵</kbd> open
      </footer>
    </>
  );
}
