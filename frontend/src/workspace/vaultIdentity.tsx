// Asks which known vault a directory is, when the evidence is inconclusive.

import { Folder } from "lucide-react";
import type { VaultCandidate } from "../bridge";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { closeModal, showModalForResult } from "../components/modal";
import "./vaultIdentity.css";

/** Resolves with the key of the chosen candidate, "new" for none of them, or undefined if the dialog is dismissed. */
export function askVaultIdentity(directory: string, candidates: VaultCandidate[]): Promise<string | undefined> {
  return showModalForResult<string>((answer) => (
    <Dialog title="Have you opened this vault before?" onClose={closeModal}>
      <p className="vault-question">
        <bdi>{directory}</bdi> resembles a vault that Sidenote knows. If it is the same one, its conversations, history
        and drafts continue here. If not, they stay with the other.
      </p>
      {candidates.map((candidate) => (
        <CandidateRow key={candidate.key} candidate={candidate} onChoose={() => answer(candidate.key)} />
      ))}
      <div className="dialog-actions">
        <Button data-autofocus onClick={closeModal}>
          Cancel
        </Button>
        <Button onClick={() => answer("new")}>It is a different vault</Button>
      </div>
    </Dialog>
  ));
}

function CandidateRow({ candidate, onChoose }: { candidate: VaultCandidate; onChoose(): void }) {
  const lastUsed = new Date(candidate.last_used).toLocaleDateString(undefined, { dateStyle: "medium" });
  return (
    <div className="vault-candidate">
      <Folder />
      <div>
        <bdi>{candidate.root ?? "A vault whose path was not recorded"}</bdi>
        <small>
          Last used {lastUsed} · {candidate.identical_count} of {candidate.sample_count} sampled files match
        </small>
      </div>
      <Button onClick={onChoose}>It is this vault</Button>
    </div>
  );
}
