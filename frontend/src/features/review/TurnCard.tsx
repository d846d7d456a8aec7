import { GitCompareArrows } from "lucide-react";
import { useState } from "react";
import { api, type BrokenLink, type Changes } from "../../bridge";
import { Button } from "../../components/Button";
import { showError } from "../../components/toast";
import { getDisplayName } from "../../lib/paths";
import { formatCount } from "../../lib/text";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { openFile } from "../../workspace/workspace";
import { formatFileCount, formatNameList } from "./labels";
import { openReview } from "./reviewTab";
import { undoTurn } from "./undo";

interface TurnCardProps {
  conversation: string;
  turn: number;
  changes: Changes;
  /** Sends a message to the agent. */
  send(text: string): Promise<void>;
}

const maxListedCount = 4;

const getPaths = (files: { path: string }[]) => files.map(({ path }) => path);

/** Summarizes one turn's changes, with buttons to review and undo them. */
export function TurnCard({ conversation, turn: number, changes, send: sendMessage }: TurnCardProps) {
  const turn = { conversation: changes.origin ?? conversation, number };
  const { value: undoStatus } = useVaultQuery("", () => api.GetUndoStatus(turn));
  const [isBusy, setBusy] = useState(false);
  const files = changes.files ?? [];
  const agentFiles = files.filter(({ by }) => by !== "outside");
  const externalFiles = files.filter(({ by }) => by === "outside");
  const nonUndoableFiles = agentFiles.filter(({ undoable }) => !undoable);
  const reportedBrokenLinks = changes.broken_links ?? [];
  const { value: links = reportedBrokenLinks } = useVaultQuery(
    "",
    async () => (reportedBrokenLinks.length && (await api.FilterBrokenLinks(reportedBrokenLinks))) || [],
  );
  const { done: appliedCount = 0, undone: undoneCount = 0 } = undoStatus ?? {};
  const allUndone = undoneCount > 0 && appliedCount === 0;

  async function toggleUndo() {
    setBusy(true);
    await undoTurn(turn, allUndone).catch(showError);
    setBusy(false);
  }

  function describeOutcome() {
    if (allUndone) return "undone";
    if (undoneCount > 0) return `${undoneCount.toLocaleString("en")} undone`;
    if (links.length > 0) return `${formatCount(links.length, "link")} broken`;
    return reportedBrokenLinks.length > 0 ? "links mended" : "no links broken";
  }

  return (
    <section className="turn-card" aria-label="Changes">
      {agentFiles.length > 0 && (
        <header>
          <GitCompareArrows />
          <span className="turn-summary">
            <b>{formatFileCount(agentFiles, changes.total - externalFiles.length)} changed</b> · {describeOutcome()}
          </span>
          {appliedCount + undoneCount > 0 && <Button onClick={() => openReview(turn)}>Review</Button>}
          {appliedCount + undoneCount > 0 && (
            <Button aria-disabled={isBusy} onClick={() => isBusy || toggleUndo()}>
              {allUndone ? "Redo" : "Undo"}
            </Button>
          )}
        </header>
      )}
      {links.length > 0 && !allUndone && <BrokenLinks links={links} send={sendMessage} />}
      {nonUndoableFiles.length > 0 && (
        <p>Cannot be undone, since no copy is kept: {formatNameList(getPaths(nonUndoableFiles), maxListedCount)}</p>
      )}
      {undoStatus && appliedCount + undoneCount === 0 && nonUndoableFiles.length < agentFiles.length && (
        <p>The history no longer has this turn.</p>
      )}
      {externalFiles.length > 0 && (
        <p>Changed meanwhile by another program: {formatNameList(getPaths(externalFiles), maxListedCount)}</p>
      )}
    </section>
  );
}

function BrokenLinks({ links, send: sendMessage }: { links: BrokenLink[] } & Pick<TurnCardProps, "send">) {
  const lines = links.map(({ path, target }) => `- ${JSON.stringify(target)} in ${JSON.stringify(path)}`);
  const requestLinkRepair = () =>
    sendMessage(`Your changes broke these links. Mend them.\n\n${lines.join("\n")}`).catch(showError);
  return (
    <div className="broken-links">
      <ul aria-label="Broken links">
        {links.slice(0, maxListedCount).map(({ path, target }, index) => (
          <li key={index}>
            <bdi>{target}</bdi> in{" "}
            <button type="button" title={path} onClick={() => openFile(path)}>
              {getDisplayName(path)}
            </button>
          </li>
        ))}
        {links.length > maxListedCount && <li>and {links.length - maxListedCount} more</li>}
      </ul>
      <Button onClick={requestLinkRepair}>Ask the agent to mend {links.length > 1 ? "them" : "it"}</Button>
    </div>
  );
}
