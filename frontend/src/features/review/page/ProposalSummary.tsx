import { useEffect } from "react";
import { Button } from "../../../components/Button";
import { getDisplayName } from "../../../lib/paths";
import { formatCount } from "../../../lib/text";
import { useCommand } from "../../../workspace/commands";
import { formatNameList } from "../labels";
import { requestReviewRefresh } from "../pendingStore";
import { openReview } from "../reviewTab";
import { useExcludedPaths } from "./exclusions";
import { GroupTitle } from "./GroupTitle";
import { useOutline } from "./useOutline";
import "./reviewPage.css";

const maxListedCount = 4;

/** Stands in an approval card for the diffs of many files, and leads to their page. */
export function ProposalSummary({ conversation, askId }: { conversation: string; askId: string }) {
  const address = { conversation, number: 0, askId };
  const { value: outline } = useOutline(address);
  const excludedCount = useExcludedPaths(address).size;
  const showPage = () => openReview(address);
  useCommand({ id: "review-proposal", title: "Review the changes that await approval", run: showPage });
  useEffect(() => requestReviewRefresh, []); // the page then finds out whether the request was answered
  const groups = outline?.is_partial ? [] : (outline?.groups ?? []);
  const otherFiles = outline?.is_partial
    ? []
    : [...groups.slice(maxListedCount).flatMap(({ files }) => files ?? []), ...(outline?.files ?? [])];
  const otherNames = otherFiles.map(({ path }) => getDisplayName(path));
  return (
    <div className="proposal-summary">
      {outline?.is_partial !== false && <p className="muted">Reading the changes…</p>}
      {groups.slice(0, maxListedCount).map((group) => (
        <GroupTitle key={group.id} group={group} />
      ))}
      {otherFiles.length > 0 && (
        <p>
          {groups.length > 0 ? "Other changes" : "Changes"} to {formatNameList(otherNames, maxListedCount)}
        </p>
      )}
      {excludedCount > 0 && <p className="muted">{formatCount(excludedCount, "file")} left out</p>}
      <Button onClick={showPage}>Review the files</Button>
    </div>
  );
}
